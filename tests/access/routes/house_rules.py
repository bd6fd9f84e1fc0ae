from tests.access.roles import GM, MEMBERS, Split

ROUTES = {"house_rules": Split(get=MEMBERS, post=GM), "try_house_rules": GM, "apply_preset": GM}


def arguments(table, character):
    return {}
