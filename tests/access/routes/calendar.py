from tests.access.roles import GM

ROUTES = dict.fromkeys(
    [
        "start_adventure",
        "end_adventure",
        "correct_adventure",
        "call_off_adventure",
        "reopen_adventure",
        "award",
        "downtime",
    ],
    GM,
)


def arguments(table, character):
    table.adventure()
    return {"adventure_id": table.campaign.latest_adventure().pk}
