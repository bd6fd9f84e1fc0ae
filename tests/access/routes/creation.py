from tests.access.roles import MEMBERS

ROUTES = {"new_character": MEMBERS}


def arguments(table, character):
    return {}
