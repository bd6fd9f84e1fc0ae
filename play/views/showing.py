"""What play's views share: who may make a move, and how its result is shown."""

from urllib.parse import urlsplit

from django.http import HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render

from campaigns.models import Member
from campaigns.web.pages import Request, back
from characters.models import Character
from characters.sheet.loading import managed_character
from play.acting import require_in_play
from play.models import Move, Roll
from play.panel import Panel, Result


def panel_for(request: Request, character_id: int) -> Panel:
    character, member = managed_character(request, character_id)
    require_in_play(character)
    return Panel(character, member)


def shown(move: Move | None, url: str) -> HttpResponse:
    """Go to a page, with the move's result in its tray."""
    parts = urlsplit(url)
    query = QueryDict(parts.query, mutable=True)
    query.pop("move", None)
    if move:
        query["move"] = str(move.pk)
    return HttpResponseRedirect(parts._replace(query=query.urlencode()).geturl())


def shown_in_place(request: Request, character: Character, move: Move | None) -> HttpResponse:
    return shown(move, back(request, character.get_absolute_url()))


def roll_shown(request: Request, character: Character, member: Member, roll: Roll) -> HttpResponse:
    """Most rolls change nothing on the sheet, and htmx is then sent the result alone, with no second request."""
    move = roll.move
    assert move
    whole_page = shown_in_place(request, character, move)
    if not request.htmx or move.entry or move.outcome or move.before != move.after:
        return whole_page
    panel = Panel(character, member)
    panel.state, panel.in_fight = character.state, roll.round is not None  # as the roll found and left them
    result = Result(
        move.pk, move.summary, move.outcome, [roll], taken_back=False, is_last=panel.state.last_move_id == move.pk
    )
    if result.is_last:
        panel.state.last_move = move
    context = {"character": character, "member": member, "play": panel, "result": result}
    response = render(request, "play/parts/rolled.html", context)
    response["Content-Location"] = whole_page["Location"]  # where the same tap, sent twice, is pointed
    return response
