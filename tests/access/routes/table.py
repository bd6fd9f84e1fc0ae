from tests.access.roles import GM, MEMBERS

ROUTES = {
    "frame": MEMBERS,
    **dict.fromkeys(["discord", "disconnect_discord"], GM),
}


def arguments(table, character):
    return {}
