from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_safe

from campaigns.models import Member
from campaigns.web.pages import Request, number_in, page
from characters.creation.views.opening import opening_page
from characters.models import Character
from characters.sheet.loading import accepted_character, visible_character
from characters.training.views.skills import LONGEST_QUERY
from play.panel import Panel


def sheet(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not character.is_accepted:
        return opening_page(request, character, member)
    if _is_as_drawn(character, member, request.headers.get("X-Drawn", "")):
        return _frame_only(request, character, member, "sheet")
    return page(request, "play/sheet/page.html", member=member, character=character, play=Panel(character, member))


@require_safe
def force(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not character.is_accepted:
        return HttpResponseRedirect(character.get_absolute_url())
    if _is_as_drawn(character, member, request.headers.get("X-Drawn", "")):
        return _frame_only(request, character, member, "force")
    return page(request, "play/sheet/force.html", member=member, character=character, play=Panel(character, member))


@require_safe
def find_skills(request: Request, character_id: int) -> HttpResponse:
    """The answer to the search box on the sheet."""
    character, member = accepted_character(request, character_id)
    play, query = Panel(character, member), request.GET.get("q", "")[:LONGEST_QUERY].strip()
    found = play.layout.find_skills(query) if query or "all" in request.GET else []
    return page(
        request, "play/sheet/found.html", member=member, character=character, play=play, query=query, found=found
    )


def _frame_only(request: Request, character: Character, member: Member, tab: str) -> HttpResponse:
    plays = Panel(character, member).plays
    return page(request, "base.html", member=member, character=character, tab=tab, frame_only=True, has_prompts=plays)


def _is_as_drawn(character: Character, member: Member, drawn: str) -> bool:
    """An open page that fetches itself names the revision at which it was last drawn. Only players' are tracked."""
    role, _, revision = drawn.partition("-")
    if member.is_gm or role != member.role or number_in(revision) is None:
        return False
    return character.revision <= int(revision) <= member.campaign.revision
