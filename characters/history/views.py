from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from campaigns.models import Adventure
from campaigns.web.pages import Request, number_in, page
from characters.history.almanac import Almanac
from characters.history.chart import Chart
from characters.history.lineage import Lineage
from characters.history.past_sheet import PastSheet, adventures_of
from characters.history.timeline import Timeline
from characters.rules.layout import Layout
from characters.rules.lore import secrets_from
from characters.rules.rulebook import rulebook
from characters.sheet.loading import visible_character


def history(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not character.is_accepted:
        return redirect(character)
    almanac, adventures = Almanac(member.campaign), adventures_of(character)
    return page(
        request,
        "characters/history/page.html",
        member=member,
        character=character,
        chart=Chart(Timeline(character, almanac)),
        adventures=Adventure.choices(adventures, "number"),
        latest=adventures.last(),
        lineage=Lineage(character, member, almanac),
    )


def past_sheet(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not character.is_accepted:
        return redirect(character)
    adventures, number = adventures_of(character), request.GET.get("adventure")
    adventure = adventures.filter(number=number_in(number) or 0).first() if number else None
    if number and not adventure:
        raise Http404
    past = PastSheet(character, adventure, rulebook(member.campaign), secrets_from(member, character))
    return page(
        request,
        "characters/history/past_sheet.html",
        member=member,
        character=character,
        adventures=Adventure.choices(adventures, "number"),
        past=past,
        layout=Layout(past.sheet, past.book),
    )
