from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.urls import reverse

from campaigns.web.pages import Request, done, gm_membership, local_url, page, posted, refusals_on
from characters.creation.forms.force import TeacherForm
from characters.creation.opening import Opening
from characters.sheet.character import TEACHERS, Character
from characters.sheet.holdings import StatValue
from characters.teachers.models import TeacherSearch
from characters.teachers.views import found
from d6.stats import Kind
from d6.words import listed


def new_teacher(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    students = request.GET.getlist("student")
    form = TeacherForm(posted(request), member=member, initial={"students": students})
    search = TeacherSearch.objects.named(request.GET.get("search", ""), member)
    if form.is_valid():
        with refusals_on(form), member.campaign.locked():
            data = form.cleaned_data
            teacher = Opening.objects.enter(
                member.campaign,
                form.numbers,
                form.details,
                by=request.user,
                kind=data["kind"],
                students=data["students"],
            )
            teacher.set_tags([TEACHERS], by=request.user)
            if search and search.character in data["students"]:
                return found(request, search, teacher)
            onward = local_url(request, request.GET.get("next"), reverse("teachers", args=[campaign_id]))
            who = f"is ready to teach {listed(map(str, data['students']))}" if data["students"] else "is added"
            return done(request, f"{teacher} {who}.", onward)
    student = next((each for each in member.campaign.characters.party() if str(each.pk) in students), None)
    at_hand = teachers_at_hand(student) if student and not search else []
    shown = {"student": student, "at_hand": at_hand, "search": search}
    return page(request, "characters/new_teacher.html", member=member, form=form, **shown)


def teachers_at_hand(student: Character) -> QuerySet[Character]:
    """The GM's characters who have something of the Force to teach, and don't yet teach this one."""
    cast = student.campaign.characters.active().exclude(kind=Character.Kind.PLAYER)
    others = cast.exclude(pk__in=student.apprenticeships.unended().values("teacher"))
    return others.filter(Exists(StatValue.objects.filter(character=OuterRef("pk"), kind__in=[Kind.FORCE, Kind.POWER])))
