from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.web.pages import Request, back, done, page, posted, refusals_on
from characters.sheet.fields import ReasonField
from characters.sheet.ledger import Entry
from characters.sheet.loading import gms_character
from characters.undo import undoing
from characters.undo.undoing import preview


class UndoForm(forms.Form):
    reason = ReasonField(required=False, help_text="Optional. It goes on the ledger.")
    award_again = forms.BooleanField(label="Then award the right amount", required=False)
    expected = forms.RegexField(r"^[0-9]{1,18}( [0-9]{1,18})*$", widget=forms.HiddenInput)

    def clean_expected(self) -> set[int]:
        return set(map(int, self.cleaned_data["expected"].split()))


def gms_entry(request: Request, entry_id: int) -> tuple[Entry, Member]:
    entry = get_object_or_404(Entry, pk=entry_id)
    entry.character, member = gms_character(request, entry.character_id)
    return entry, member


@require_POST
def take_from_next_award(request: Request, entry_id: int) -> HttpResponse:
    award, _ = gms_entry(request, entry_id)
    award.take_from_next_award(by=request.user)
    news = f"{award.points_awarded} CP will come out of {award.character}'s next award."
    return done(request, news, back(request, reverse("ledger", args=[award.character_id])))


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
            undoing.undo(entry, by=request.user, reason=data["reason"], expected=data["expected"])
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
