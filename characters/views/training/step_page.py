"""One step's page. Its forms are answered in `step_actions`."""

from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.models import Member
from campaigns.web.pages import Request, page, seat
from characters.forms.step import STEP_FORMS
from characters.models import Training
from characters.rules.rulebook import rulebook_for
from characters.training.queue import Queue
from characters.training.waiting import QueuedStep


def visible_step(request: Request, training_id: int) -> tuple[Training, Member]:
    steps = Training.objects.visible_to(request.user).select_related("character__campaign", "teacher")
    training = get_object_or_404(steps, pk=training_id)
    return training, seat(request, training.character.campaign_id)


def managed_step(request: Request, training_id: int) -> tuple[Training, Member]:
    training, member = visible_step(request, training_id)
    training.character.require_manager(member)
    return training, member


def gms_step(request: Request, training_id: int) -> tuple[Training, Member]:
    training, member = visible_step(request, training_id)
    member.require_gm()
    return training, member


@login_required
def step(request: Request, training_id: int) -> HttpResponse:
    return step_page(request, *visible_step(request, training_id))


def step_page(request: Request, training: Training, member: Member, sent: Form | None = None) -> HttpResponse:
    """`sent` is the one form that came back with errors. Each form's prefix is its name."""
    training.refresh_from_db()
    character, queued = training.character, None
    forms: dict[str | None, Form] = {}
    if training.is_open and character.is_active:
        queue = Queue(character, rulebook_for(member))
        queued = QueuedStep(queue, queue.place_of(training))
        forms = {form.prefix: form(None, training, queue) for form in STEP_FORMS}
    if sent:
        forms[sent.prefix] = sent
    manages = character.is_managed_by(member)
    return page(
        request,
        "characters/step.html",
        member=member,
        character=character,
        training=training,
        queued=queued,
        manages=manages,
        forms=forms,
        sent=sent,
        entries=training.entries.filter(character=character).prefetch_related("lines") if manages else [],
    )
