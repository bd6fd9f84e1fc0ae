"""One step's page, and what can be done there. Each action is one call of a `Training` method, and returns its news."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.refusal import Code, Refusal
from campaigns.web.games import View
from campaigns.web.pages import Request, back, done, local_url, page, refusals_on
from characters.rules.lore import secrets_from
from characters.rules.rulebook import rulebook_for
from characters.sheet.loading import managed_character
from characters.training import forms
from characters.training.forms import STEP_FORMS, AgreementForm
from characters.training.loading import gms_step, managed_step, visible_step
from characters.training.models import Queue, Training
from characters.training.waiting import QueuedStep
from d6.words import counted


def step(request: Request, training_id: int) -> HttpResponse:
    return step_page(request, *visible_step(request, training_id))


def step_page(request: Request, training: Training, member: Member, sent: Form | None = None) -> HttpResponse:
    """`sent` is the one form that came back with errors. Each form's prefix is its name."""
    character, queued = training.character, None
    if sent:  # a refusal may have left its changes on the instance
        training.refresh_from_db()
    forms: dict[str | None, Form] = {}
    if training.is_open and character.is_active:
        queue = Queue(character, rulebook_for(member))
        queued = QueuedStep(queue, queue.place_of(training))
        forms = {form.prefix: form(None, training) for form in STEP_FORMS}
    if sent:
        forms[sent.prefix] = sent
    manages, secrets = character.is_managed_by(member), secrets_from(member, character)
    entries = training.entries.filter(character=character).prefetch_related("lines") if manages else ()
    training.redact(secrets)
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
        entries=list(map(secrets.redact, entries)),
    )


F = TypeVar("F", bound=forms.StepForm)
Loader = Callable[[Request, int], tuple[Training, Member]]


def answers(form_class: type[F], load: Loader) -> Callable[[Callable[[Request, Training, F], str]], View]:
    """The view of a form on the step's page. A refusal brings that page back, with what was typed."""

    def as_view(act: Callable[[Request, Training, F], str]) -> View:
        @wraps(act)
        def view(request: Request, training_id: int) -> HttpResponse:
            training, member = load(request, training_id)
            form = form_class(request.POST, training)
            if form.is_valid():
                with refusals_on(form):
                    return done(request, act(request, training, form), onward(request, training, member))
            return step_page(request, training, member, form)

        return require_POST(view)

    return as_view


def button(act: Callable[[Request, Training], str]) -> View:
    """The view of a lone button. It goes back to the page that it was on, unless the step is over."""

    @wraps(act)
    def view(request: Request, training_id: int) -> HttpResponse:
        training, member = visible_step(request, training_id)
        news = act(request, training)
        return done(request, news, back(request) if training.is_open else onward(request, training, member))

    return require_POST(view)


def onward(request: Request, training: Training, member: Member) -> str:
    student = training.character
    usual = student.training_url if student.is_managed_by(member) else training.get_absolute_url()
    return local_url(request, request.GET.get("next"), usual)


@answers(forms.OverrideForm, gms_step)
def override(request: Request, training: Training, form: forms.OverrideForm) -> str:
    training.approve(by=request.user, **form.terms)
    return f"Approved {training}, for {training.price}."


@answers(forms.DeclineForm, gms_step)
def decline(request: Request, training: Training, form: forms.DeclineForm) -> str:
    training.decline(by=request.user, **form.cleaned_data)
    return f"Declined {training}."


@answers(forms.GoOnForm, gms_step)
def let_go_on(request: Request, training: Training, form: forms.GoOnForm) -> str:
    training.let_go_on(by=request.user, **form.cleaned_data)
    return "The training goes on."


@answers(forms.PickForm, visible_step)
def choose_power(request: Request, training: Training, form: forms.PickForm) -> str:
    training.choose_power(form.cleaned_data["power"], by=request.user, override_reason=form.cleaned_data["reason"])
    return f"The pick is {training.power}." if training.power else "It will bring no power."


@answers(forms.ChangeTeacherForm, managed_step)
def change_teacher(request: Request, training: Training, form: forms.ChangeTeacherForm) -> str:
    training.change_teacher(form.cleaned_data["teacher"], by=request.user)
    return f"It is now {training}, for {training.price}."


@answers(forms.LogDaysForm, managed_step)
def log_days(request: Request, training: Training, form: forms.LogDaysForm) -> str:
    training.log_days(by=request.user, **form.cleaned_data)
    return f"Logged: day {training.days_done} of {training.days}."


@answers(forms.RushForm, managed_step)
def rush(request: Request, training: Training, form: forms.RushForm) -> str:
    training.rush_by(form.cleaned_data["rush"], by=request.user)
    return f"Rushed: day {training.days_done} of {training.days}."


@answers(forms.RollForm, gms_step)
def enter_roll(request: Request, training: Training, form: forms.RollForm) -> str:
    return training.roll_for_it(by=request.user, totals=list(form.cleaned_data.values()))


@button
def roll(request: Request, training: Training) -> str:
    return training.roll_for_it(by=request.user)


@button
def cancel(request: Request, training: Training) -> str:
    training.cancel(by=request.user)
    return f"Cancelled {training}."


@button
def ask_again(request: Request, training: Training) -> str:
    training.ask_again(by=request.user, price=request.POST.get("price"))
    return f"Asked again, at {training.price}."


@button
def pause(request: Request, training: Training) -> str:
    training.pause(by=request.user)
    return "Paused. Days go to the next step, or wait for you to log them."


@button
def resume(request: Request, training: Training) -> str:
    training.resume(by=request.user)
    return "Resumed."


@button
def move_earlier(request: Request, training: Training) -> str:
    training.move_earlier(by=request.user)
    return f"Moved up: {training.title}."


@require_POST
def agree_to_all(request: Request, character_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    form = AgreementForm(request.POST, character=character)
    if not form.is_valid() or not form.prices:
        raise Refusal("None of those steps waits for your agreement any more.", code=Code.STALE)
    asked, refused = Training.objects.agree_to_prices(character, form.prices, by=request.user)
    if asked:
        messages.success(request, f"Asked again for {counted(len(asked), 'step')}.")
    for why in refused[:1]:
        messages.error(request, f"Not asked again: {why}")
    return HttpResponseRedirect(back(request, character.training_url))
