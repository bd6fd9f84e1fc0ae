"""Every skill, trained or not, and the ticks on those used in the last adventure."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.http import require_POST, require_safe

from campaigns.web.pages import Request, page
from characters.sheet.loading import managed_character, visible_character
from characters.training import used_skills
from characters.training.reading import SheetReading

LONGEST_QUERY = 120


@login_required
@require_safe
def skills(request: Request, character_id: int) -> HttpResponse:
    return _search(request, character_id, "characters/skills.html", blank_finds_all=True)


@login_required
@require_safe
def find_skills(request: Request, character_id: int) -> HttpResponse:
    """The answer to the search box on the sheet."""
    return _search(request, character_id, "characters/parts/found_skills.html", blank_finds_all=False)


def _search(request: Request, character_id: int, template: str, *, blank_finds_all: bool) -> HttpResponse:
    character, member = visible_character(request, character_id)
    character.require_accepted()
    layout, query = SheetReading(character, member).layout, request.GET.get("q", "")[:LONGEST_QUERY].strip()
    found = layout.find_skills(query) if query or blank_finds_all else []
    return page(request, template, member=member, character=character, layout=layout, query=query, found=found)


@login_required
@require_POST
def tick_used(request: Request, character_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    used_skills.tick_used(character, request.GET.get("skill", ""), used="used" in request.POST, by=request.user)
    return HttpResponse(status=204)
