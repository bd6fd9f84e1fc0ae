from tests.access.roles import MEMBERS

ROUTES = {"history": MEMBERS, "past_sheet": MEMBERS}


def arguments(table, character):
    return {}
