from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from campaigns.web.pages import Request, page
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
    almanac = Almanac(member.campaign)
    return page(
        request,
        "characters/history/page.html",
        member=member,
        character=character,
        chart=Chart(Timeline(character, almanac)),
        adventures=adventures_of(character, almanac),
        lineage=Lineage(character, member, almanac),
    )


def past_sheet(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not character.is_accepted:
        return redirect(character)
    adventures = adventures_of(character, Almanac(member.campaign))
    number = request.GET.get("adventure")
    adventure = next((adventure for adventure in adventures if str(adventure.number) == number), None)
    if number and not adventure:
        raise Http404
    past = PastSheet(character, adventure, rulebook(member.campaign), secrets_from(member, character))
    return page(
        request,
        "characters/history/past_sheet.html",
        member=member,
        character=character,
        adventures=adventures,
        past=past,
        layout=Layout(past.sheet, past.book),
    )
