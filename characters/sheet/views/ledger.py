from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.urls import reverse

from campaigns.web.pages import Request, done, page, posted, refusals_on
from characters.sheet.forms import AdjustmentForm, LedgerFilter
from characters.sheet.game import game_of
from characters.sheet.ledger import Entry
from characters.sheet.loading import gms_character, visible_character

ENTRIES_A_PAGE = 50


def ledger(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    form = LedgerFilter(request.GET, campaign=member.campaign)
    secrets = game_of(member.campaign).secrets(character, member)
    entries = character.entries.order_by("-sequence")
    # Entries are numbered from 1, so a whole ledger needs no counting, and a search reads it only once.
    found = form.narrow(entries, secrets).values_list("sequence", flat=True)
    numbers = list(found) if form.has_changed() else range(character.ledger_version(), 0, -1)
    shown: Page[Any] = Paginator(numbers, ENTRIES_A_PAGE).get_page(request.GET.get("page"))
    entries = entries.filter(sequence__in=list(shown)).select_related("actor", "undone_by").prefetch_related("lines")
    shown.object_list = list(map(secrets.redact, entries))
    return page(
        request,
        "characters/ledger.html",
        member=member,
        character=character,
        balances=character.balances(),
        form=form,
        entries=shown,
    )


def adjust(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    form = AdjustmentForm(posted(request), campaign=member.campaign)
    if form.is_valid():
        with refusals_on(form):
            Entry.objects.adjust(character, form.amounts, by=request.user, reason=form.cleaned_data["reason"])
            return done(request, "Adjusted.", reverse("ledger", args=[character.pk]))
    balances = character.balances()
    return page(request, "characters/adjust.html", member=member, character=character, balances=balances, form=form)
