from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.web.pages import Request, back, done, page, posted, refusals_on
from characters.forms.ledger import AdjustmentForm, LedgerFilter, UndoForm
from characters.ledger.undo import preview
from characters.models import Character, Entry
from characters.views.loading import gms_character, visible_character

ENTRIES_A_PAGE = 50


@login_required
def ledger(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    form = LedgerFilter(request.GET, campaign=member.campaign)
    entries = form.narrow(character.entries.order_by("-sequence"))
    entries = entries.select_related("actor", "undone_by").prefetch_related("lines")
    return page(
        request,
        "characters/ledger.html",
        member=member,
        character=character,
        balances=character.balances(),
        form=form,
        entries=Paginator(entries, ENTRIES_A_PAGE).get_page(request.GET.get("page")),
    )


@login_required
def adjust(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    form = AdjustmentForm(posted(request), campaign=member.campaign)
    if form.is_valid():
        with refusals_on(form):
            character.adjust(form.amounts, by=request.user, reason=form.cleaned_data["reason"])
            return done(request, "Adjusted.", reverse("ledger", args=[character.pk]))
    balances = character.balances()
    return page(request, "characters/adjust.html", member=member, character=character, balances=balances, form=form)


def gms_entry(request: Request, entry_id: int) -> tuple[Entry, Member]:
    entry = get_object_or_404(Entry, pk=entry_id, character__in=Character.objects.visible_to(request.user))
    entry.character, member = gms_character(request, entry.character_id)
    return entry, member


@login_required
@require_POST
def take_from_next_award(request: Request, entry_id: int) -> HttpResponse:
    award, _ = gms_entry(request, entry_id)
    award.take_from_next_award(by=request.user)
    news = f"{award.points_awarded} CP will come out of {award.character}'s next award."
    return done(request, news, back(request, reverse("ledger", args=[award.character_id])))


@login_required
def undo(request: Request, entry_id: int) -> HttpResponse:
    entry, member = gms_entry(request, entry_id)
    character = entry.character
    form = UndoForm(posted(request))
    from_chronicle = request.GET.get("from") == "chronicle"
    origin = (
        reverse("chronicle", args=[member.campaign_id]) if from_chronicle else reverse("ledger", args=[character.pk])
    )
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            entry.undo(by=request.user, reason=data["reason"], expected=data["expected"])
            onward = reverse("award", args=[member.campaign_id]) if data["award_again"] else origin
            return done(request, f"Undone: {entry}.", onward)
    return page(
        request,
        "characters/undo.html",
        member=member,
        character=character,
        entry=entry,
        origin=origin,
        from_chronicle=from_chronicle,
        plan=preview(entry, by=request.user),
        form=form,
    )
