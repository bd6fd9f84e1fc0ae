from django.http import Http404, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns import batch
from campaigns.refusal import Code, Refusal
from campaigns.web.pages import Request, done, page, posted, refusals_on
from characters.sheet.character import Character
from characters.sheet.game import game_of
from characters.sheet.holdings import stats_of
from characters.sheet.loading import gms_character, managed_character
from characters.sheet.story import INTRODUCTION, Story
from characters.teachers.acquaintance import teachers_met
from characters.teachers.forms import AnswerForm, SearchForm
from characters.teachers.models import SEARCH_CHANGED, TeacherSearch


@require_safe
def teacher(request: Request, character_id: int, teacher_id: int) -> HttpResponse:
    """A GM sees what the student does."""
    character, member = managed_character(request, character_id)
    if not (met := next((each for each in teachers_met(character) if each.teacher.pk == teacher_id), None)):
        raise Http404
    return page(
        request,
        "characters/teachers/teacher.html",
        member=member,
        character=character,
        teacher=met.teacher,
        teaches=met.teaches and character.is_active,
        introduction=Story(met.teacher, member)[INTRODUCTION.key],
        tuition=game_of(member.campaign).tuition(character, met.teacher),
        home=character.training_url,
    )


def seek_teacher(request: Request, character_id: int) -> HttpResponse:
    character, member = managed_character(request, character_id)
    character.require_active()
    search, home = TeacherSearch.objects.filter(character=character).first(), character.training_url
    form = SearchForm(posted(request), initial={"wish": search.wish if search else request.GET.get("wish", "")})
    if form.is_valid():
        with refusals_on(form):
            TeacherSearch.objects.begin(character, form.cleaned_data["wish"], by=request.user)
            return done(request, f"{character} is looking for a teacher. The GM will answer.", home)
    shown = {"form": form, "search": search, "home": home}
    return page(request, "characters/teachers/seek.html", member=member, character=character, **shown)


@require_POST
def withdraw_search(request: Request, character_id: int) -> HttpResponse:
    character, _ = managed_character(request, character_id)
    TeacherSearch.objects.withdraw(character, by=request.user)
    return done(request, f"{character} has stopped looking for a teacher.", character.training_url)


def answer_search(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    search = TeacherSearch.objects.waiting_for(member).filter(character=character).first()
    form = AnswerForm(posted(request), student=character)
    if form.is_valid():
        with refusals_on(form):
            data, inbox = form.cleaned_data, reverse("inbox", args=[member.campaign_id])
            if not search or data["seen"] != str(search.pk):
                raise Refusal(SEARCH_CHANGED, code=Code.STALE)
            if form.declines:
                search.decline(by=request.user, note=data["note"])
                return done(request, f"{character} finds nobody for now.", inbox)
            bond = search.answer(data["teacher"], by=request.user, note=data["note"])
            asked = f"{bond.teacher}'s player is asked to agree."
            return done(request, f"{character} has found {bond.teacher}." if bond.state == "active" else asked, inbox)
    cast = form.cast.prefetch_related("portrait")
    known = [met.teacher for met in teachers_met(character) if met.teaches]
    shown = {"form": form, "search": search, "cast": cast, "known": known}
    with batch.collect():
        stats_of([each.pk for each in cast])
        return page(request, "characters/teachers/answer.html", member=member, character=character, **shown)


def found(request: Request, search: TeacherSearch, teacher: Character) -> HttpResponse:
    """Answer with a teacher who has just been made, and lead to their page, for a few words and a portrait."""
    search.answer(teacher, by=request.user)
    onward = reverse("teacher", args=[search.character_id, teacher.pk])
    return done(request, f"{search.character} has found {teacher}.", onward)
