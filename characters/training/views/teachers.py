from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Prefetch, Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from campaigns.models import Campaign
from campaigns.web.pages import (
    Request,
    back,
    done,
    gm_membership,
    local_url,
    membership,
    number_in,
    page,
    posted,
    refusals_on,
)
from characters.rules.rulebook import rulebook_for
from characters.sheet.character import TEACHERS, Character
from characters.training.apprenticeship import Apprenticeship


class ApprenticeshipForm(forms.Form):
    def __init__(self, *args: Any, campaign: Campaign) -> None:
        super().__init__(*args)
        cast = campaign.characters.active()
        self.fields["student"] = forms.ModelChoiceField(cast.living(), empty_label="Choose…")
        self.fields["teacher"] = forms.ModelChoiceField(cast, label="Can study with", empty_label="Choose…")

    def offer(self, characters: list[Character]) -> None:
        """Only these are listed, though any in the campaign is accepted."""
        for name, field in self.fields.items():
            able = (each for each in characters if each.is_active and (each.is_living or name == "teacher"))
            field.widget.choices = [("", "Choose…"), *((each.pk, each.name) for each in able)]


def teachers(request: Request, campaign_id: int) -> HttpResponse:
    member = (gm_membership if request.method == "POST" else membership)(request, campaign_id)
    campaign = member.campaign
    form = ApprenticeshipForm(posted(request), campaign=campaign)
    if form.is_valid():
        with refusals_on(form):
            bond = Apprenticeship.objects.arrange(by=request.user, **form.cleaned_data)
            asked = f"{bond.teacher}'s player is asked to agree."
            onward = local_url(request, request.GET.get("next"), request.path)
            return done(request, f"{bond.student} can study with {bond.teacher}." if bond.began_on else asked, onward)

    bonds = Apprenticeship.objects.unended().filter(student__campaign=campaign).select_related("student")
    if not member.is_gm:
        bonds = bonds.filter(Q(student__owner=member) | Q(teacher__owner=member))
    shown = Q(pk__in=bonds.values("teacher"))
    if member.is_gm:
        has_taught = Q(pk__in=Apprenticeship.objects.filter(student__campaign=campaign).values("teacher"))
        only_teaches = Q(kind__in=[Character.Kind.HOLOCRON, Character.Kind.TEXT])
        from_the_cast = Q(pk=number_in(request.GET.get("cast", "")))
        teaches = has_taught | only_teaches | Q(tags__contains=[TEACHERS]) | from_the_cast
        shown |= ~Q(kind=Character.Kind.PLAYER) & teaches
    cast = campaign.characters.filter(shown).order_by("status", Lower("name"))
    cast = cast.annotate(was_met=Exists(Apprenticeship.objects.filter(teacher=OuterRef("pk")).exclude(began_on=None)))
    listed = list(cast.prefetch_related("stat_rows", Prefetch("mentorships", bonds, to_attr="bonds")))
    party = list(campaign.characters.party()) if member.is_gm else []
    form.offer(list(dict.fromkeys([*party, *listed])))
    return page(
        request,
        "characters/teachers.html",
        member=member,
        teachers=listed,
        party=party,
        book=rulebook_for(member),
        form=form,
    )


@require_POST
def consent(request: Request, apprenticeship_id: int) -> HttpResponse:
    bond = visible_bond(request, apprenticeship_id)
    bond.consent(by=request.user)
    return done(request, f"{bond.student} can now study with {bond.teacher}.", back(request))


@require_POST
def end_apprenticeship(request: Request, apprenticeship_id: int) -> HttpResponse:
    bond = visible_bond(request, apprenticeship_id)
    bond.end(by=request.user)
    return done(request, f"{bond.student} does not study with {bond.teacher} now.", back(request))


def visible_bond(request: Request, apprenticeship_id: int) -> Apprenticeship:
    visible = Q(student__in=Character.objects.visible_to(request.user)) | Q(teacher__owner__user=request.user)
    return get_object_or_404(Apprenticeship.objects.filter(visible), pk=apprenticeship_id)
