"""A sheet's way in: entered by its player, then accepted or sent back by the GM."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.refusal import Code, Refusal
from campaigns.web.edits import editing
from campaigns.web.pages import DAMAGED, Request, done, membership, page, posted, refusals_on, sent
from characters.creation.forms.opening import OpeningForm
from characters.creation.opening import Opening
from characters.rules.power_picker import PowerPicker
from characters.rules.rulebook import rulebook_for
from characters.sheet.character import Character
from characters.sheet.fields import ReasonForm
from characters.sheet.game import game_of
from characters.sheet.loading import gms_character, managed_character
from characters.training.forms import ApprovalForm


def enter_character(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    form = OpeningForm(posted(request), member=member, initial={"whose": request.GET.get("whose", "kept")})
    if form.is_valid():
        with refusals_on(form):
            character = Opening.objects.enter(
                member.campaign,
                form.numbers,
                form.details,
                by=request.user,
                kind=form.kind,
                kept=form.kept,
                under_way=form.training_under_way,
            )
            return entered(request, character)
    return page(request, "characters/enter.html", member=member, form=form)


def edit_opening(request: Request, character_id: int) -> HttpResponse:
    character, member = unaccepted_character(request, character_id)
    opening = character.opening
    if hasattr(opening, "draft"):
        # Only the creator knows how the dice were spent, and so which limits a change breaks.
        return redirect(opening.draft)
    form = editing(OpeningForm(posted(request), member=member, opening=opening))
    if form.is_valid():
        with refusals_on(form):
            opening.submit(form.numbers, form.details, by=request.user, under_way=form.training_under_way)
            return entered(request, character)
    return page(request, "characters/enter.html", member=member, form=form)


def unaccepted_character(request: Request, character_id: int) -> tuple[Character, Member]:
    """A form that is sent too late is let through, to be refused with what was typed still in it."""
    character, member = managed_character(request, character_id)
    if character.is_accepted and request.method != "POST":
        raise Refusal(f"{character}'s sheet is accepted already. From here, a GM corrects it.", code=Code.ALREADY_DONE)
    return character, member


def entered(request: Request, character: Character) -> HttpResponse:
    news = f"{character} is in the campaign." if character.is_accepted else f"{character}'s sheet is with the GM."
    if character.is_accepted and character.lacks_gear() and not character.player:
        news += " Their weapons and equipment go on the Gear tab."
    return done(request, news, character.get_absolute_url())


def opening_page(
    request: Request, character: Character, member: Member, form: ReasonForm | None = None
) -> HttpResponse:
    campaign, opening = member.campaign, character.opening
    shown = {"member": member, "character": character, "opening": opening, "form": form or ReasonForm()}
    return page(request, f"{campaign.game}/opening.html", **shown, **game_of(campaign).review(character, member))


@require_POST
def accept_opening(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    character.opening.accept(by=request.user, revision=sent(ApprovalForm(request.POST), DAMAGED)["revision"])
    if following := member.campaign.characters.filter(status=Character.Status.SUBMITTED).first():
        return done(request, f"{character} is in the campaign. {following} is next.", following.get_absolute_url())
    return entered(request, character)


@require_POST
def send_opening_back(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    form = ReasonForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            character.opening.send_back(by=request.user, **form.cleaned_data)
            return done(request, f"{character}'s sheet is sent back.", reverse("inbox", args=[member.campaign_id]))
    return opening_page(request, character, member, form)


@require_POST
def discard_opening(request: Request, character_id: int) -> HttpResponse:
    character, member = managed_character(request, character_id)
    character.opening.discard(by=request.user)
    return done(request, f"{character} is discarded.", member.campaign.get_absolute_url())


def power_picker(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    picker = PowerPicker(rulebook_for(member).powers, frozenset(request.GET.getlist("powers")))
    picker = picker.after(request.GET.get("tick"))
    return page(request, "characters/parts/power_picker.html", member=member, picker=picker)
