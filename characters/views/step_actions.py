"""What can be done to a step. Each view is one call of a `Training` method, which checks the actor."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.pages import Request, back, done, local_url, refusals_on
from campaigns.refusal import Refusal
from characters.forms.training import (
    AgreementForm,
    AttributeRollForm,
    ChangeTeacherForm,
    LogDaysForm,
    OverrideForm,
    PickForm,
    ReasonForm,
    RushForm,
)
from characters.models import Training
from characters.training.queue import Queue
from characters.views.loading import managed_character
from characters.views.steps import gms_step, managed_step, step_page, visible_step
from d6.words import counted


def finished(request: Request, training: Training, member: Member, news: str) -> HttpResponse:
    usual = training.character if training.character.is_managed_by(member) else training
    return done(request, news, local_url(request, request.GET.get("next"), usual.get_absolute_url()))


@login_required
@require_POST
def override(request: Request, training_id: int) -> HttpResponse:
    training, member = gms_step(request, training_id)
    form = OverrideForm(request.POST, prefix="override")
    if form.is_valid():
        with refusals_on(form):
            training.approve(by=request.user, **form.terms)
            return finished(request, training, member, f"Approved {training}, for {training.price}.")
    return step_page(request, training, member, form)


@login_required
@require_POST
def decline(request: Request, training_id: int) -> HttpResponse:
    training, member = gms_step(request, training_id)
    form = ReasonForm(request.POST, prefix="decline")
    if form.is_valid():
        with refusals_on(form):
            training.decline(by=request.user, **form.cleaned_data)
            return finished(request, training, member, f"Declined {training}.")
    return step_page(request, training, member, form)


@login_required
@require_POST
def let_go_on(request: Request, training_id: int) -> HttpResponse:
    training, member = gms_step(request, training_id)
    form = ReasonForm(request.POST, prefix="go_on")
    if form.is_valid():
        with refusals_on(form):
            training.let_go_on(by=request.user, **form.cleaned_data)
            return finished(request, training, member, "The training goes on.")
    return step_page(request, training, member, form)


@login_required
@require_POST
def choose_power(request: Request, training_id: int) -> HttpResponse:
    training, member = visible_step(request, training_id)
    form = PickForm(request.POST, prefix="pick")
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            training.choose_power(data["power"], by=request.user, override_reason=data["reason"])
            return finished(request, training, member, f"It will bring {training.power or 'no power'}.")
    return step_page(request, training, member, form)


@login_required
@require_POST
def change_teacher(request: Request, training_id: int) -> HttpResponse:
    training, member = managed_step(request, training_id)
    form = ChangeTeacherForm(request.POST, prefix="teacher", teachers=Queue(training.character).teachers)
    if form.is_valid():
        with refusals_on(form):
            training.change_teacher(form.cleaned_data["teacher"], by=request.user)
            return finished(request, training, member, f"It is now {training}, for {training.price}.")
    return step_page(request, training, member, form)


@login_required
@require_POST
def log_days(request: Request, training_id: int) -> HttpResponse:
    training, member = managed_step(request, training_id)
    form = LogDaysForm(request.POST, prefix="log")
    if form.is_valid():
        with refusals_on(form):
            training.log_days(by=request.user, **form.cleaned_data)
            return finished(request, training, member, f"Logged: day {training.days_done} of {training.days}.")
    return step_page(request, training, member, form)


@login_required
@require_POST
def rush(request: Request, training_id: int) -> HttpResponse:
    training, member = managed_step(request, training_id)
    form = RushForm(request.POST, prefix="rush")
    if form.is_valid():
        with refusals_on(form):
            training.rush_by(form.cleaned_data["rush"], by=request.user)
            return finished(request, training, member, f"Rushed: day {training.days_done} of {training.days}.")
    return step_page(request, training, member, form)


@login_required
@require_POST
def enter_roll(request: Request, training_id: int) -> HttpResponse:
    training, member = gms_step(request, training_id)
    form = AttributeRollForm(request.POST, prefix="roll")
    if form.is_valid():
        with refusals_on(form):
            totals = form.cleaned_data["players_total"], form.cleaned_data["gms_total"]
            return finished(request, training, member, training.roll_for_attribute(by=request.user, totals=totals))
    return step_page(request, training, member, form)


@login_required
@require_POST
def roll(request: Request, training_id: int) -> HttpResponse:
    training, member = visible_step(request, training_id)
    return finished(request, training, member, training.roll_for_attribute(by=request.user))


@login_required
@require_POST
def cancel(request: Request, training_id: int) -> HttpResponse:
    training, member = visible_step(request, training_id)
    training.cancel(by=request.user)
    return finished(request, training, member, f"Cancelled {training}.")


@login_required
@require_POST
def ask_again(request: Request, training_id: int) -> HttpResponse:
    training, _ = visible_step(request, training_id)
    training.ask_again(by=request.user, price=request.POST.get("price"))
    return done(request, f"Asked again, at {training.price}.", back(request))


@login_required
@require_POST
def agree_to_all(request: Request, character_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    form = AgreementForm(request.POST, character=character)
    if not form.is_valid() or not form.prices:
        raise Refusal("None of those steps waits for your agreement any more.")
    asked, refused = character.agree_to_prices(form.prices, by=request.user)
    if asked:
        messages.success(request, f"Asked again for {counted(len(asked), 'step')}.")
    for why in refused[:1]:
        messages.error(request, f"Not asked again: {why}")
    return HttpResponseRedirect(back(request, character.get_absolute_url()))


@login_required
@require_POST
def pause(request: Request, training_id: int) -> HttpResponse:
    training, _ = visible_step(request, training_id)
    training.pause(by=request.user)
    return done(request, "Paused. Days go to the next step, or wait for you to log them.", back(request))


@login_required
@require_POST
def resume(request: Request, training_id: int) -> HttpResponse:
    training, _ = visible_step(request, training_id)
    training.resume(by=request.user)
    return done(request, "Resumed.", back(request))


@login_required
@require_POST
def move_earlier(request: Request, training_id: int) -> HttpResponse:
    training, _ = visible_step(request, training_id)
    training.move_earlier(by=request.user)
    return done(request, f"Moved up: {training.title}.", back(request))
