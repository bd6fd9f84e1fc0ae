from django.contrib.auth.decorators import login_required
from django.db.models import prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.pages import Request, done, page, posted, refusals_on
from characters.calendar import Calendar
from characters.forms.calendar import SessionForm
from characters.forms.sheet import CorrectionForm
from characters.models import Character
from characters.sheets.layout import Layout
from characters.sheets.story import Story
from characters.training.queue import Queue
from characters.views.loading import gms_character, visible_character
from characters.views.opening import opening_page


@login_required
def sheet(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not character.is_accepted:
        return opening_page(request, character, member)
    return sheet_page(request, character, member, SessionForm())


def sheet_page(request: Request, character: Character, member: Member, session_form: SessionForm) -> HttpResponse:
    prefetch_related_objects([character], "stat_rows", "balance_rows")
    queue = Queue(character)
    teachers = [*queue.teachers, *(step.teacher for step in queue.steps if step.teacher)]
    prefetch_related_objects(teachers, "stat_rows")
    layout = layout_for(member, queue)
    return page(
        request,
        "characters/sheet.html",
        member=member,
        character=character,
        manages=character.is_managed_by(member),
        trains=layout.queue is not None,
        queue=queue,
        balances=queue.balances,
        layout=layout,
        story=Story(character, member),
        session_form=session_form,
    )


def layout_for(member: Member, queue: Queue) -> Layout:
    """With prices, for a member who can ask for training."""
    character = queue.character
    trains = character.is_managed_by(member) and character.is_active and character.is_living
    return Layout(queue.sheet, queue.book, queue if trains else None)


@login_required
@require_POST
def note_session(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    character.require_active()
    form = SessionForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            Calendar(member.campaign).note_session(character, by=request.user, **form.cleaned_data)
            return done(request, "Noted on the ledger.", character.get_absolute_url())
    return sheet_page(request, character, member, form)


@login_required
def correct(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    if not character.is_accepted:
        return redirect("edit_opening", character.pk)
    form = CorrectionForm(posted(request), member=member, character=character)
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            character.correct(
                form.numbers, form.details, by=request.user, reason=data["reason"], version=data["version"]
            )
            return done(request, f"{character}'s sheet is saved.", character.get_absolute_url())
        # The GM has now been told what changed, so the next save may go ahead.
        version = character.ledger_version()
    else:
        version = form["version"].value()
    return page(request, "characters/correct.html", member=member, character=character, form=form, version=version)
