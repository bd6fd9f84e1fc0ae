from tests.access.roles import MANAGERS

ROUTES = {"bring_notes": MANAGERS}


def arguments(table, character):
    return {}
