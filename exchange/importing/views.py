"""Pasting or dropping anything, the list of what was found in it, and each item beside its source."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.refusal import Code, Refusal
from campaigns.web.pages import Request, done, gm_membership, membership, number_in, page, posted, refusals_on
from campaigns.web.sizes import takes_up_to
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook, rulebook_for
from d6.words import counted
from exchange.archive.document import Archive
from exchange.archive.views import receive
from exchange.downloads import download
from exchange.formats.cells import write_csv, write_xlsx
from exchange.importing import batches
from exchange.importing.forms import MOST_MEGABYTES, MOST_SHOWN, WHOSE, PasteForm, QuestionsForm, RowForm, SelectionForm
from exchange.importing.models import Import, ImportedItem
from exchange.importing.reviews import CharacterReview
from exchange.importing.sending import SendForm
from exchange.importing.spreadsheets.comparing import Outcome, PowerRow
from exchange.importing.spreadsheets.writing import power_rows
from exchange.importing.staging import stage

PAGE = 100  # and so the most that one request saves, holding the campaign's lock


@takes_up_to(megabytes=MOST_MEGABYTES)
def bring_in(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    again = number_in(request.GET.get("again", ""))
    earlier = member.imports.filter(pk=again).first() if again else None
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
        request,
        "exchange/importing/bring_in.html",
        member=member,
        form=form,
        unfinished=list(member.imports.unfinished()),
    )


def review_import(request: Request, import_id: int) -> HttpResponse:
    batch = _own_import(request, import_id)
    if batch.of_powers and batch.finished:
        return redirect("campaign_powers", batch.member.campaign_id)
    if not batch.of_powers and batch.items.count() == 1:
        return redirect(batch.items.get())
    form = SelectionForm(posted(request), batch=batch)
    if form.is_valid():
        batches.tick(batch, form.offered, form.ticked)
        if form.opened:
            return redirect("review_item", batch.pk, form.opened)
        with refusals_on(form):
            return _save_powers(request, batch) if batch.of_powers else _save_sheets(request, batch, form)
    return (_powers if batch.of_powers else _sheets)(request, batch, form)


def _sheets(request: Request, batch: Import, form: SelectionForm) -> HttpResponse:
    shown = Paginator(batch.items.filter(saved_as="").defer("source"), PAGE).get_page(request.GET.get("page"))
    return page(
        request,
        "exchange/importing/list.html",
        member=batch.member,
        batch=batch,
        form=form,
        shown=shown,
        reviews=batches.reviews_of(batch, shown),
        saved=list(batch.items.exclude(saved_as="").defer("source")),
    )


def _save_sheets(request: Request, batch: Import, form: SelectionForm) -> HttpResponse:
    items = list(batch.items.filter(saved_as="", number__in=form.ticked).defer("source"))
    if not items:
        raise Refusal("Tick at least one to take.", code=Code.INVALID)
    if whose := form.cleaned_data.get("whose"):
        batch.give_to(whose)
    if saved := batches.save_sheets(batch, items):
        waiting = "" if batch.member.is_gm else " A character waits for the GM to accept it."
        messages.success(request, f"Saved {counted(saved, 'sheet')}.{waiting}")
    if saved < len(items):
        messages.error(request, f"Not saved: {counted(len(items) - saved, 'sheet')}. The list says why.")
    return redirect(batch)


def _save_powers(request: Request, batch: Import) -> HttpResponse:
    rows = batches.save_powers(batch)
    new = sum(row.outcome == Outcome.NEW for row in rows)
    powers = reverse("campaign_powers", args=[batch.member.campaign_id])
    return done(request, f"Added {counted(new, 'power')}, and changed {len(rows) - new}.", powers)


def _powers(request: Request, batch: Import, form: SelectionForm) -> HttpResponse:
    by_row = batches.rows_of(batch).items()
    groups = {outcome: [(item, row) for item, row in by_row if row.outcome == outcome] for outcome in Outcome}
    return page(request, "exchange/importing/powers.html", member=batch.member, batch=batch, form=form, groups=groups)


@require_POST
def keep_ticks(request: Request, import_id: int) -> HttpResponse:
    batch = _own_import(request, import_id)
    form = SelectionForm(request.POST, batch=batch)
    batches.tick(batch, form.offered, form.ticked)
    return HttpResponse(status=204)


@require_POST
def discard_import(request: Request, import_id: int) -> HttpResponse:
    batch = _own_import(request, import_id, to_discard=True)
    batch.delete()
    return done(request, "What wasn't saved is discarded.", reverse("bring_in", args=[batch.member.campaign_id]))


def _own_import(request: Request, import_id: int, *, to_discard: bool = False) -> Import:
    in_their_campaigns = Import.objects.filter(member__campaign__members__user=request.user)
    batch = get_object_or_404(in_their_campaigns.select_related("member__campaign", "member__user"), pk=import_id)
    if batch.member.user != request.user:
        raise PermissionDenied("Until it is saved, an import is only for whoever began it.")
    if batch.of_powers and not to_discard:
        batch.member.require_gm()
    return batch


@require_safe
@never_cache
def export_powers(request: Request, campaign_id: int, ending: str) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    rows = power_rows(lore(member.campaign).amended, rulebook_for(member))
    content = write_xlsx(rows, "Powers") if ending == "xlsx" else write_csv(rows)
    return download(content, member.campaign.name, f"-powers.{ending}", "campaign")


def review_item(request: Request, import_id: int, item_number: int) -> HttpResponse:
    item = _own_item(request, import_id, item_number)
    if item.batch.of_powers:
        return _row(request, item)
    if item.saved_as and request.method != "POST":
        return HttpResponseRedirect(item.saved_as)
    [review] = batches.reviews_of(item.batch, [item])
    context = {"member": review.member, "item": item, "review": review, "alone": item.batch.items.count() == 1}
    if review.questions:
        questions = QuestionsForm(posted(request), questions=review.questions)
        if questions.is_valid():
            item.keep(answers=item.answers | questions.answers, typed={}, refusal="")
            return redirect(item)
        return page(request, "exchange/importing/questions.html", form=questions, **context)

    if request.method == "POST":
        review.keep(request.POST)
        if "unmatch" in request.POST and isinstance(review, CharacterReview):
            review.unmatch(request.POST["unmatch"])
            return redirect(item)
    form, sending = review.form(), SendForm(request.POST if "send" in request.POST else None, review.member)
    if form.is_valid() and request.method == "POST" and not sending.errors:
        if sending.is_bound:
            review.member.require_gm()
            form.cleaned_data |= {} if isinstance(review, CharacterReview) else {"is_gms": True}
        with refusals_on(form):
            with item.batch.saving(request.user):
                [made] = batches.save_all(item.batch, [review.checked(form)])
                sent = sending.send(made) if sending.is_bound else None
            if sent:
                return done(request, sent[0], sent[1] if item.batch.finished else item.batch.get_absolute_url())
            waits = isinstance(review, CharacterReview) and not review.member.is_gm
            news = f"{item}'s sheet is with the GM." if waits else f"{item} is in the campaign."
            return done(request, news, item.saved_as if item.batch.finished else item.batch.get_absolute_url())
    template = f"exchange/importing/{item.kind}.html"
    return page(request, template, form=form, sending=sending, most_shown=MOST_SHOWN, **context)


def _row(request: Request, item: ImportedItem) -> HttpResponse:
    batch = item.batch
    row = batches.rows_of(batch)[item]
    form = _row_form(request, item, row)
    if form.is_valid():
        item.keep(typed=form.cells, ticked=None)
        if batches.rows_of(batch)[item].faults:
            return redirect(item)
        return HttpResponseRedirect(f"{batch.get_absolute_url()}#item-{item.number}")
    return page(request, "exchange/importing/row.html", member=batch.member, item=item, row=row, form=form)


def _row_form(request: Request, item: ImportedItem, row: PowerRow) -> RowForm:
    return RowForm(posted(request), row=row, force_skills=rulebook(item.batch.member.campaign).force_skills)


@require_POST
def keep_item(request: Request, import_id: int, item_number: int) -> HttpResponse:
    """The form saves itself here as it is typed in, so that a reload loses nothing."""
    item = _own_item(request, import_id, item_number)
    if item.batch.of_powers:
        form = _row_form(request, item, batches.rows_of(item.batch)[item])
        if form.is_valid():
            item.keep(typed=form.cells)
    else:
        batches.reviews_of(item.batch, [item])[0].keep(request.POST)
    return HttpResponse(status=204)


@require_POST
def reset_item(request: Request, import_id: int, item_number: int) -> HttpResponse:
    item = _own_item(request, import_id, item_number)
    item.keep(answers={}, typed={}, unmatched=[], refusal="")
    return done(request, "It is as it was read again.", item.get_absolute_url())


def _own_item(request: Request, import_id: int, number: int) -> ImportedItem:
    return get_object_or_404(_own_import(request, import_id).items, number=number)
