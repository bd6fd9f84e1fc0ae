"""The pages on which a whole sheet is filled in."""

from itertools import chain
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.web.edits import editing
from campaigns.web.pages import Request, done, gm_membership, membership, page, posted, refusals_on
from characters.creation.corrections import StaleSheet
from characters.creation.views.opening import entered, unaccepted_character
from characters.sheet.loading import gms_character
from characters.teachers.models import TeacherSearch
from characters.teachers.views import found
from mettle import creation, octoid
from mettle.forms.sheet import CastForm, CorrectionForm, KeptSheetForm, SheetForm
from mettle.limits import budgets
from mettle.sheet import Sheet


def new_character(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    may_keep = member.is_gm and not member.campaign.solo
    form = KeptSheetForm(_typed(request), whose="kept") if may_keep else SheetForm(_typed(request))
    if request.method == "POST" and form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            whose = {"kept": data["whose"] == "kept", "player_name": data["player_name"]} if may_keep else {}
            return entered(request, creation.create(member.campaign, form.sheet, by=request.user, **whose))
    return _within_budgets(request, member, form, title="Add a character")


def edit_opening(request: Request, character_id: int) -> HttpResponse:
    character, member = unaccepted_character(request, character_id)
    form = SheetForm(_typed(request), Sheet.of(character))
    editing(form, rows=chain(*form.skills, *form.spells))
    if request.method == "POST" and form.is_valid():
        with refusals_on(form):
            creation.send_again(character, form.sheet, by=request.user)
            return entered(request, character)
    return _within_budgets(request, member, form, title=f"Change {character}", note=character.opening.note)


def _typed(request: Request) -> QueryDict | None:
    """As it is filled in, the page sends itself by GET to have its points counted."""
    return request.GET if request.method == "GET" and request.htmx else posted(request)


def _within_budgets(request: Request, member: Member, form: SheetForm, **context: Any) -> HttpResponse:
    return page(request, "mettle/new.html", member=member, form=form, budgets=budgets(form.sheet), **context)


def new_gm_character(request: Request, campaign_id: int, kind: str = "gm") -> HttpResponse:
    member = gm_membership(request, campaign_id)
    form = CastForm(posted(request), member.campaign, kind=kind, students=request.GET.getlist("student"))
    search = TeacherSearch.objects.named(request.GET.get("search", ""), member)
    if form.is_valid():
        with refusals_on(form), member.campaign.locked():
            data, students = form.cleaned_data, form.cleaned_data.get("students", ())
            made = creation.create(member.campaign, form.sheet, by=request.user, kind=data["kind"], students=students)
            return found(request, search, made) if search and search.character in students else entered(request, made)
    return page(request, "mettle/new_gm_character.html", member=member, form=form, search=search)


@require_POST
def add_octoid(request: Request, campaign_id: int) -> HttpResponse:
    return entered(request, octoid.add_octoid(gm_membership(request, campaign_id).campaign, by=request.user))


def correct(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    if not character.is_accepted:
        return redirect("edit_opening", character.pk)
    version = character.ledger_version()
    form = CorrectionForm(posted(request), Sheet.of(character), version=version, opened=version)
    editing(form, [form["name"]])  # the ledger tells which numbers have changed
    seen = form["seen"].value()
    if form.is_valid():
        with refusals_on(form):
            try:
                creation.correct(character, form.sheet, by=request.user, **form.terms)
            except StaleSheet:
                seen = character.ledger_version()  # the GM is told what changed, so the next save may go ahead
                raise
            return done(request, f"{character}'s sheet is saved.", character.get_absolute_url())
    return page(request, "mettle/correct.html", member=member, character=character, form=form, seen=seen)
