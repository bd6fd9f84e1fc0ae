from characters.models import Currency, Entry
from tests.access.roles import GM, MANAGERS, MEMBERS
from tests.cast import skill

ROUTES = {"journal": MEMBERS, "lesson_notes": MANAGERS, "confer_rank": GM}


def arguments(table, character):
    Entry.objects.adjust(character, {Currency.CP: 3}, by=table.gm, reason="For a lesson")
    return {"lesson_id": table.approved(character, skill("swimming", used=True)).pk}
