"""Pasting or dropping anything, and the list of what was found in it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.refusal import Refusal
from campaigns.web.pages import Request, done, gm_membership, membership, page, posted, refusals_on
from campaigns.web.sizes import takes_up_to
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook_for
from d6.words import counted
from exchange.archive.document import Archive
from exchange.archive.views import receive
from exchange.downloads import download
from exchange.formats.cells import write_csv, write_xlsx
from exchange.importing import batches
from exchange.importing.forms.paste import MOST_MEGABYTES, PasteForm
from exchange.importing.forms.review import TakingForm
from exchange.importing.forms.sheet import WHOSE
from exchange.importing.models import Import
from exchange.importing.spreadsheets.comparing import Outcome
from exchange.importing.spreadsheets.writing import power_rows
from exchange.importing.staging import stage

PAGE = 100  # and so the most that one request saves, holding the campaign's lock


@login_required
@takes_up_to(megabytes=MOST_MEGABYTES)
def bring_in(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    again = request.GET.get("again", "")
    earlier = member.imports.filter(pk=again).first() if again.isdecimal() else None
    form = PasteForm(posted(request), request.FILES or None, initial={"text": earlier.text if earlier else ""})
    if form.is_valid():
        with refusals_on(form):
            whose = request.GET.get("whose", earlier.whose if earlier else "")
            batch = stage(form.sources(), member, whose=whose if whose in WHOSE else "")
            if isinstance(batch, Archive):
                return receive(request, batch, member.campaign)
            if earlier and not earlier.items.exclude(saved_as="", typed={}).exists():
                earlier.delete()
            return redirect(batch)
    return page(
        request, "exchange/importing/bring_in.html", member=member, form=form, unfinished=member.imports.unfinished()
    )


@login_required
def review_import(request: Request, import_id: int) -> HttpResponse:
    batch = own_import(request, import_id)
    if batch.of_powers and batch.finished:
        return redirect("campaign_powers", batch.member.campaign_id)
    if not batch.of_powers and batch.items.count() == 1:
        return redirect(batch.items.get())
    form = TakingForm(posted(request), batch=batch)
    if form.is_valid():
        batches.tick(batch, form.offered, form.ticked)
        if form.opened:
            return redirect("review_item", batch.pk, form.opened)
        with refusals_on(form):
            return _take_powers(request, batch) if batch.of_powers else _take_sheets(request, batch, form)
    return (_powers if batch.of_powers else _sheets)(request, batch, form)


def _sheets(request: Request, batch: Import, form: TakingForm) -> HttpResponse:
    shown = Paginator(batch.items.filter(saved_as="").defer("source"), PAGE).get_page(request.GET.get("page"))
    return page(
        request,
        "exchange/importing/list.html",
        member=batch.member,
        batch=batch,
        form=form,
        shown=shown,
        reviews=batches.reviews_of(batch, shown),
        saved=batch.items.exclude(saved_as="").defer("source"),
    )


def _take_sheets(request: Request, batch: Import, form: TakingForm) -> HttpResponse:
    items = list(batch.items.filter(saved_as="", number__in=form.ticked).defer("source"))
    if not items:
        raise Refusal("Tick at least one to take.")
    if whose := form.cleaned_data.get("whose"):
        batch.give_to(whose)
    if saved := batches.save_sheets(batch, items):
        waiting = "" if batch.member.is_gm else " A character waits for the GM to accept it."
        messages.success(request, f"Saved {counted(saved, 'sheet')}.{waiting}")
    if saved < len(items):
        messages.error(request, f"Not saved: {counted(len(items) - saved, 'sheet')}. The list says why.")
    return redirect(batch)


def _take_powers(request: Request, batch: Import) -> HttpResponse:
    rows = batches.save_powers(batch)
    new = sum(row.outcome == Outcome.NEW for row in rows)
    powers = reverse("campaign_powers", args=[batch.member.campaign_id])
    return done(request, f"Added {counted(new, 'power')}, and changed {len(rows) - new}.", powers)


def _powers(request: Request, batch: Import, form: TakingForm) -> HttpResponse:
    by_row = batches.rows_of(batch).items()
    groups = {outcome: [(item, row) for item, row in by_row if row.outcome == outcome] for outcome in Outcome}
    return page(request, "exchange/importing/powers.html", member=batch.member, batch=batch, form=form, groups=groups)


@login_required
@require_POST
def keep_ticks(request: Request, import_id: int) -> HttpResponse:
    batch = own_import(request, import_id)
    form = TakingForm(request.POST, batch=batch)
    batches.tick(batch, form.offered, form.ticked)
    return HttpResponse(status=204)


@login_required
@require_POST
def discard_import(request: Request, import_id: int) -> HttpResponse:
    batch = own_import(request, import_id, to_discard=True)
    batch.delete()
    return done(request, "What wasn't saved is discarded.", reverse("bring_in", args=[batch.member.campaign_id]))


def own_import(request: Request, import_id: int, *, to_discard: bool = False) -> Import:
    at_their_tables = Import.objects.filter(member__campaign__members__user=request.user)
    batch = get_object_or_404(at_their_tables.select_related("member__campaign", "member__user"), pk=import_id)
    if batch.member.user != request.user:
        raise PermissionDenied("Until it is saved, an import is only for whoever began it.")
    if batch.of_powers and not to_discard:
        batch.member.require_gm()
    return batch


@login_required
@require_safe
@never_cache
def export_powers(request: Request, campaign_id: int, ending: str) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    rows = power_rows(lore(member.campaign).amended, rulebook_for(member))
    content = write_xlsx(rows, "Powers") if ending == "xlsx" else write_csv(rows)
    return download(content, member.campaign.name, f"-powers.{ending}", "campaign")
