from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.web.pages import Request, back, done, gm_seat, local_url, page, posted, refusals_on, seat
from characters.forms.teachers import ApprenticeshipForm, TeacherForm
from characters.models import Apprenticeship, Character, Opening
from characters.rules.rulebook import rulebook_for
from d6.stats import Kind
from d6.words import listed


@login_required
def teachers(request: Request, campaign_id: int) -> HttpResponse:
    member = (gm_seat if request.method == "POST" else seat)(request, campaign_id)
    campaign = member.campaign
    form = ApprenticeshipForm(posted(request), campaign=campaign)
    if form.is_valid():
        with refusals_on(form):
            bond = Apprenticeship.objects.arrange(by=request.user, **form.cleaned_data)
            asked = f"{bond.teacher}'s player is asked to agree."
            onward = local_url(request, request.GET.get("next"), request.path)
            return done(request, f"{bond.student} can study with {bond.teacher}." if bond.began_on else asked, onward)

    bonds = Apprenticeship.objects.unended().select_related("student")
    if not member.is_gm:
        bonds = bonds.filter(Q(student__owner=member) | Q(teacher__owner=member))
    shown = Q(pk__in=bonds.values("teacher"))
    if member.is_gm:
        shown |= ~Q(kind=Character.Kind.PLAYER)
    cast = campaign.characters.filter(shown).order_by("status", Lower("name"))
    return page(
        request,
        "characters/teachers.html",
        member=member,
        teachers=cast.prefetch_related("stat_rows", Prefetch("mentorships", bonds, to_attr="bonds")),
        book=rulebook_for(member),
        form=form,
    )


@login_required
def new_teacher(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_seat(request, campaign_id)
    students = request.GET.getlist("student")
    form = TeacherForm(posted(request), member=member, initial={"students": students})
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            teacher = Opening.objects.enter(
                member.campaign,
                form.numbers,
                form.details,
                by=request.user,
                kind=data["kind"],
                students=data["students"],
            )
            onward = local_url(request, request.GET.get("next"), reverse("teachers", args=[campaign_id]))
            who = f"is ready to teach {listed(map(str, data['students']))}" if data["students"] else "is added"
            return done(request, f"{teacher} {who}.", onward)
    student = next((each for each in member.campaign.characters.party() if str(each.pk) in students), None)
    at_hand = teachers_at_hand(student) if student else []
    return page(request, "characters/new_teacher.html", member=member, form=form, student=student, at_hand=at_hand)


def teachers_at_hand(student: Character) -> QuerySet[Character]:
    """The GM's characters who have something of the Force to teach, and don't yet teach this one."""
    cast = student.campaign.characters.active().exclude(kind=Character.Kind.PLAYER)
    others = cast.exclude(pk__in=student.apprenticeships.unended().values("teacher"))
    return others.filter(stat_rows__kind__in=[Kind.FORCE, Kind.POWER]).distinct()


@login_required
@require_POST
def consent(request: Request, apprenticeship_id: int) -> HttpResponse:
    bond = visible_bond(request, apprenticeship_id)
    bond.consent(by=request.user)
    return done(request, f"{bond.student} can now study with {bond.teacher}.", back(request))


@login_required
@require_POST
def end_apprenticeship(request: Request, apprenticeship_id: int) -> HttpResponse:
    bond = visible_bond(request, apprenticeship_id)
    bond.end(by=request.user)
    return done(request, f"{bond.student} does not study with {bond.teacher} now.", back(request))


def visible_bond(request: Request, apprenticeship_id: int) -> Apprenticeship:
    visible = Q(student__in=Character.objects.visible_to(request.user)) | Q(teacher__owner__user=request.user)
    return get_object_or_404(Apprenticeship.objects.filter(visible), pk=apprenticeship_id)
