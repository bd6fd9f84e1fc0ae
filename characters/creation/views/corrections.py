from django.http import HttpResponse
from django.shortcuts import redirect

from campaigns.web.edits import editing
from campaigns.web.pages import Request, done, page, posted, refusals_on
from characters.creation import corrections
from characters.creation.forms.sheet import CorrectionForm
from characters.sheet.character import DETAILS
from characters.sheet.loading import gms_character


def correct(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    if not character.is_accepted:
        return redirect("edit_opening", character.pk)
    form = CorrectionForm(posted(request), member=member, character=character)
    editing(form, [bound for bound in form if bound.name in DETAILS])  # the ledger tells which numbers have changed
    seen = form["seen"].value()
    if form.is_valid():
        with refusals_on(form):
            corrections.correct(character, form.numbers, form.details, by=request.user, **form.terms)
            return done(request, f"{character}'s sheet is saved.", character.get_absolute_url())
        # The GM has now been told what changed, so the next save may go ahead.
        seen = character.ledger_version()
    return page(request, "characters/correct.html", member=member, character=character, form=form, seen=seen)
