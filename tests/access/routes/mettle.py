"""These are Mettle's own, so in the D6 campaign of this scene nobody finds them. tests/mettle tries them in theirs."""

from tests.access.roles import ABSENT, ANYONE

ROUTES = dict.fromkeys(
    ["new_creature", "add_octoid", "contest", "mettle_test", "decline_purchase", "withdraw_purchase"], ABSENT
) | {"mettle_odds": ANYONE}


def arguments(table, character):
    return {}
