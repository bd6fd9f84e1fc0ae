"""Weapons, armor, equipment and credits."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import Member
from campaigns.web.edits import editing
from campaigns.web.pages import Request, back, done, page, posted, refusals_on
from characters.gear.forms import GEAR_FORMS, CreditsForm, GearForm
from characters.gear.models import Armor
from characters.rules.layout import Layout
from characters.rules.rulebook import rulebook
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
from characters.sheet.loading import managed_character, visible_character

LATEST_DEALINGS = 5


@require_safe
def gear(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    return gear_page(request, character, member, CreditsForm())


def gear_page(request: Request, character: Character, member: Member, form: CreditsForm) -> HttpResponse:
    dealings = character.entries.filter(kind=Entry.Kind.CREDITS).order_by("-sequence")
    sheet = character.sheet() if character.is_accepted else character.opening.sheet()
    return page(
        request,
        "characters/gear.html",
        member=member,
        character=character,
        manages=character.is_managed_by(member),
        layout=Layout(sheet, rulebook(character.campaign)),
        credits=character.balances()[Currency.CREDITS],
        dealings=dealings.select_related("actor", "undone_by").prefetch_related("lines")[:LATEST_DEALINGS],
        form=form,
    )


@require_POST
def move_credits(request: Request, character_id: int) -> HttpResponse:
    character, member = managed_character(request, character_id)
    form = CreditsForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            Entry.objects.move_credits(character, data["way"] * data["credits"], by=request.user, note=data["note"])
            verb = "received" if data["way"] > 0 else "spent"
            return to_gear(request, character, f"{character} {verb} {Currency.CREDITS.amount(data['credits'])}.")
    return gear_page(request, character, member, form)


def add_gear(request: Request, character_id: int, gear_kind: str) -> HttpResponse:
    character, member = managed_character(request, character_id)
    form = form_for(gear_kind)(posted(request), character=character, listed=request.GET.get("listed", ""))
    if form.is_valid():
        with refusals_on(form):
            piece = form.model(character=character, **form.values)
            piece.add(by=request.user, pay=form.cleaned_data.get("pay", False))
            return to_gear(request, character, f"{'Bought' if piece.purchase else 'Added'} {piece}.")
    credits = character.balances()[Currency.CREDITS]
    table = [] if form.is_bound or "listed" in request.GET else [form.model(**row) for row in form.table().values()]
    return page(
        request, "characters/add_gear.html", member=member, character=character, form=form, credits=credits, table=table
    )


def edit_gear(request: Request, character_id: int, gear_kind: str, gear_id: int) -> HttpResponse:
    character, member = managed_character(request, character_id)
    piece = get_object_or_404(form_for(gear_kind).model.objects, character=character, pk=gear_id)
    form = editing(form_for(gear_kind)(posted(request), character=character, piece=piece))
    if form.is_valid():
        with refusals_on(form):
            piece.change(form.changes, by=request.user)
            return to_gear(request, character, f"Saved {piece}.")
    return page(request, "characters/edit_gear.html", member=member, character=character, piece=piece, form=form)


@require_POST
def remove_gear(request: Request, character_id: int, gear_kind: str, gear_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    piece = get_object_or_404(form_for(gear_kind).model.objects, character=character, pk=gear_id)
    piece.remove(by=request.user)
    return to_gear(request, character, f"Removed {piece}.")


@require_POST
def wear(request: Request, character_id: int, armor_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    armor = get_object_or_404(Armor.objects, character=character, pk=armor_id)
    armor.change({"worn": request.POST.get("worn") == "yes"}, by=request.user)
    news = f"{character} {'put on' if armor.worn else 'took off'} {armor}."
    return done(request, news, f"{back(request, character.get_absolute_url())}#armor")


def form_for(gear_kind: str) -> type[GearForm]:
    if gear_kind not in GEAR_FORMS:
        raise Http404
    return GEAR_FORMS[gear_kind]


def to_gear(request: Request, character: Character, news: str) -> HttpResponse:
    return done(request, news, reverse("gear", args=[character.pk]))
