from django.urls import reverse

from characters.models import TeacherSearch
from characters.undo import undoing
from mettle.learning import Tuition
from mettle.sheet import TRAITS, skill, spell
from tests.mettle.cast import TRAPS

LOCKS = skill("Locks", "Subterfuge")


def test_a_teachers_page_offers_their_skills_and_hides_their_spells(table, signed_in):
    bill = table.character(xp=5)
    marta = table.teacher(bill, ranks={TRAPS: 2, LOCKS: 1, spell("Xyzzy"): 1})
    lesson = table.approved(bill, TRAPS, marta)
    undoing.undo(table.approved(bill, LOCKS, marta).entry, by=table.gm)
    tuition = Tuition(bill, marta)
    assert tuition.skills == [LOCKS]
    assert list(tuition.lessons) == [lesson]
    page = signed_in(table.player).get(reverse("teacher", args=[bill.pk, marta.pk])).text
    assert "Locks" in page
    assert "Xyzzy" not in page


def test_a_new_teacher_answers_a_search(table, signed_in):
    bill, gm = table.character(), signed_in(table.gm)
    search = TeacherSearch.objects.begin(bill, "A tracker", by=table.player)
    url = reverse("new_teacher", args=[table.campaign.pk], query={"student": bill.pk, "search": search.pk})
    traits = dict.fromkeys(TRAITS, 8)
    answer = gm.post(url, {"name": "Marta", "kind": "gm", "students": bill.pk} | traits)
    assert answer.url == reverse("teacher", args=[bill.pk, bill.apprenticeships.get().teacher_id])
    assert not TeacherSearch.objects.exists()
