from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.web.pages import Request, done, page, refusals_on
from characters.calendar.calendar import Calendar
from characters.calendar.forms import SessionForm
from characters.creation.views.opening import opening_page
from characters.models import Character
from characters.sheet.loading import gms_character, visible_character
from characters.training.reading import SheetReading


@login_required
def sheet(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not character.is_accepted:
        return opening_page(request, character, member)
    if _is_as_drawn(character, member, request.headers.get("X-Drawn", "")):
        return page(request, "base.html", member=member, character=character, frame_only=True)
    return sheet_page(request, character, member)


def _is_as_drawn(character: Character, member: Member, drawn: str) -> bool:
    """An open page that fetches itself names the revision at which it was last drawn. Only players' are tracked."""
    role, _, revision = drawn.partition("-")
    if member.is_gm or role != member.role or not (revision.isascii() and revision.isdecimal() and len(revision) < 19):
        return False
    return character.revision <= int(revision) <= member.campaign.revision


def sheet_page(request: Request, character: Character, member: Member, form: SessionForm | None = None) -> HttpResponse:
    """Only a lone player's sheet has the form, unless it comes back with errors."""
    reading = SheetReading(character, member)
    if not form and member.campaign.solo and member.is_gm and reading.trains and character.kind == "player":
        form = SessionForm(campaign=member.campaign)
    return page(
        request, "characters/sheet.html", member=member, character=character, reading=reading, session_form=form
    )


@login_required
@require_POST
def note_session(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    character.require_active()
    form = SessionForm(request.POST, campaign=member.campaign)
    if form.is_valid():
        with refusals_on(form):
            Calendar(member.campaign).note_session(character, by=request.user, **form.cleaned_data)
            return done(request, "Noted on the ledger.", character.get_absolute_url())
    return sheet_page(request, character, member, form)
