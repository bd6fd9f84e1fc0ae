from characters.models import Draft
from tests.access.roles import GM, MANAGERS, MEMBERS

DRAFT_ROUTES = ["draft", "choose_for_draft", "specialize_draft", "describe_draft", "discard_draft"]
ROUTES = {
    "new_character": MEMBERS,
    **dict.fromkeys(DRAFT_ROUTES, MANAGERS),
    **dict.fromkeys(["campaign_tables", "campaign_species", "campaign_template", "campaign_skill"], GM),
    "remove_own_row": GM,
}


def arguments(table, character):
    draft = Draft.objects.start(table.campaign, by=table.player, template="Young Jedi")
    draft.send({"name": "Dara"}, by=table.player)
    return {"draft_id": draft.pk}
