from tests.access.roles import ANYONE, GM, MANAGERS

ROUTES = {
    **dict.fromkeys(["plan_calculator", "plan_path"], ANYONE),
    **dict.fromkeys(["plan", "pin_plan", "unpin_plan", "send_plan", "plan_again"], MANAGERS),
    "quest_hooks": GM,
}


def arguments(table, character):
    return {}
