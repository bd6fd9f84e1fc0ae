"""One character, ship or row of an import, to be corrected beside its source."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from campaigns.web.pages import Request, done, page, posted, refusals_on
from characters.rules.rulebook import rulebook
from exchange.importing import batches
from exchange.importing.characters import CharacterReview
from exchange.importing.forms.parts import MOST_SHOWN
from exchange.importing.forms.review import QuestionsForm, RowForm
from exchange.importing.models import ImportedItem
from exchange.importing.spreadsheets.comparing import Row
from exchange.importing.views import own_import


@login_required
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
    form = review.form()
    if form.is_valid() and request.method == "POST":
        with refusals_on(form):
            saved_as = review.save(form)  # type: ignore[arg-type]
            waits = isinstance(review, CharacterReview) and not review.member.is_gm
            news = f"{item}'s sheet is with the GM." if waits else f"{item} is in the campaign."
            return done(request, news, saved_as if item.batch.finished else item.batch.get_absolute_url())
    return page(request, f"exchange/importing/{item.kind}.html", form=form, most_shown=MOST_SHOWN, **context)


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


def _row_form(request: Request, item: ImportedItem, row: Row) -> RowForm:
    return RowForm(posted(request), row=row, force_skills=rulebook(item.batch.member.campaign).force_skills)


@login_required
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


@login_required
@require_POST
def reset_item(request: Request, import_id: int, item_number: int) -> HttpResponse:
    item = _own_item(request, import_id, item_number)
    item.keep(answers={}, typed={}, unmatched=[], refusal="")
    return done(request, "It is as it was read again.", item.get_absolute_url())


def _own_item(request: Request, import_id: int, number: int) -> ImportedItem:
    return get_object_or_404(own_import(request, import_id).items, number=number)
