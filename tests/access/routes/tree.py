from tests.access.roles import ANYONE, GM, MEMBERS

ROUTES = {
    "power_tree": ANYONE,
    **dict.fromkeys(["character_tree", "campaign_tree", "campaign_powers", "campaign_power"], MEMBERS),
    **dict.fromkeys(["new_power", "edit_power", "rule_on_power"], GM),
}


def arguments(table, character):
    return {}
