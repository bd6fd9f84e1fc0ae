from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.refusal import Refusal
from campaigns.web.edits import editing
from campaigns.web.pages import Request, done, page, posted, refusals_on, sent
from characters.journal import ranks
from characters.journal.forms import NotesForm, PageForm, RankForm
from characters.journal.models import LONGEST_NOTE, LessonNote, address_of, ending_of, voices_of
from characters.journal.reading import Journal
from characters.sheet.character import Character
from characters.sheet.loading import gms_character, visible_character
from characters.training.apprenticeship import Apprenticeship

RECORDS_A_PAGE = 20


@require_safe
def journal(request: Request, character_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    if not character.is_accepted:
        return redirect(character)
    span = sent(PageForm(request.GET), "In a journal's address, “before” and “after” take a whole number.")
    bonds = _bonds(character) if character.is_managed_by(member) else []
    students = dict.fromkeys(bond.student for bond in bonds if bond.teacher_id == character.pk)
    return page(
        request,
        "characters/journal/page.html",
        member=member,
        character=character,
        shown=Journal(character, member).page(RECORDS_A_PAGE, **span),
        rank=ranks.rank_of(character),
        met={bond.teacher_id for bond in bonds if bond.student_id == character.pk},
        students=[student for student in students if student.is_visible_to(member)],
        **span,
    )


def _bonds(character: Character) -> list[Apprenticeship]:
    """Those that began, as teacher or as student."""
    bonds = Apprenticeship.objects.filter(Q(teacher=character) | Q(student=character))
    return list(bonds.exclude(began_on=None).select_related("student"))


def lesson_notes(request: Request, character_id: int, lesson_id: int) -> HttpResponse:
    character, member = visible_character(request, character_id)
    lesson = get_object_or_404(character.trainings, pk=lesson_id)
    if not (voices := voices_of(member, lesson)):
        raise PermissionDenied("Only the student, the teacher and the GM write on a lesson.")
    ending = ending_of(lesson)
    if not ending and request.method != "POST":  # a form that was open when it was undone keeps what was typed
        raise Http404
    home, onward = reverse("journal", args=[character.pk]), request.GET.get("next", "")
    if not onward.startswith(home):
        onward = address_of(ending) if ending else home
    form = editing(NotesForm(posted(request), lesson=lesson, voices=voices))
    if form.is_valid():
        with refusals_on(form):
            LessonNote.objects.write(lesson, form.texts, by=request.user)
            return done(request, "Saved in the journal.", onward)
    records = Journal(character, member).page(1, before=ending.pk + 1).records if ending else []
    shown = {"form": form, "records": records, "onward": onward, "longest": LONGEST_NOTE}
    return page(request, "characters/journal/notes.html", member=member, character=character, **shown)


def confer_rank(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    character.require_accepted()
    form, held = RankForm(posted(request)), ranks.rank_of(character)
    if form.is_valid():
        with refusals_on(form):
            rank = "" if "remove" in request.POST else form.cleaned_data["rank"]
            if not rank and "remove" not in request.POST:
                raise Refusal("Name the rank.", field="rank")
            entry = ranks.confer(character, rank, by=request.user)
            return done(request, f"{entry}.", reverse("journal", args=[character.pk]))
    return page(request, "characters/journal/rank.html", member=member, character=character, form=form, held=held)
