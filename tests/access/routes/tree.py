from tests.access.roles import ANYONE, MEMBERS

ROUTES = {
    "power_tree": ANYONE,
    **dict.fromkeys(["character_tree", "campaign_tree", "campaign_powers", "campaign_power"], MEMBERS),
}


def arguments(table, character):
    return {}
