from exchange.archive.exporting import export_character
from exchange.archive.models import Arrival
from tests.access.roles import ACCOUNTS, GM, MANAGERS, MEMBERS

ROUTES = {
    **dict.fromkeys(["export_campaign", "moved"], GM),
    **dict.fromkeys(["export_character", "arrival"], MANAGERS),
    "decline_arrival": GM,
    "discard_arrival": frozenset({"player"}),
    "import_character": MEMBERS,
    "import_campaign": ACCOUNTS,
}


def arguments(table, character):
    arrival = Arrival.objects.receive(
        export_character(character, by=table.player), by=table.player, campaign=table.campaign
    )
    arrival.ask(by=table.player)
    return {"arrival_id": arrival.pk}
