import pytest
from django.urls import reverse

from characters.history.almanac import Almanac
from characters.history.lineage import Lesson, Lineage
from characters.models import Apprenticeship, Entry
from characters.undo import undoing
from tests.cast import pip, power


@pytest.fixture
def lineage(table):
    return lambda character, user: Lineage(character, table.campaign.member(user), Almanac(table.campaign))


def names(generations):
    return [[f"{tie.teacher.name} > {tie.student.name}" for tie in ties] for ties in generations]


def bind(table, teacher, student):
    bond = Apprenticeship.objects.arrange(teacher=teacher, student=student, by=table.gm)
    if teacher.player:
        bond.consent(by=teacher.player.user)
    return bond


def test_each_teacher_is_credited_with_their_pips_and_powers_and_the_day(table, ana, master, lineage):
    table.house_rules(pick_per_skill=True)
    table.approved(ana, pip("control", "Lightsaber Combat"), master)
    table.approved(ana, pip("sense"))
    table.downtime(7)
    table.approved(ana, power("Lightsaber Combat"), table.teacher(ana, name="Yara"))
    table.downtime(2)
    oren, yara = lineage(ana, table.player).teachers[0]
    assert oren.lessons == [Lesson(4, "control 3D+1 → 3D+2", "Lightsaber Combat", whole=False)]
    assert yara.lessons == [Lesson(9, "", "Lightsaber Combat", whole=True)]


def test_a_lesson_that_is_undone_or_unfinished_is_not_listed(table, ana, master, lineage):
    table.downtime(1)
    undoing.undo(table.approved(ana, power("Concentration"), master).entries.get(kind=Entry.Kind.GAIN), by=table.gm)
    table.approved(ana, pip("control"), master)
    ((tie,),) = lineage(ana, table.gm).teachers
    assert (tie.lessons, tie.goes_on) == ([], True)


def test_it_reaches_teachers_teachers_and_students_students(table, ana, master, lineage):
    master.describe({"past_teachers": "Old Maru"})
    bo, cy = table.character("Bo", by=table.other), table.character("Cy", by=table.other)
    bind(table, ana, bo).end(by=table.gm)
    bind(table, bo, cy)
    Apprenticeship.objects.arrange(teacher=ana, student=cy, by=table.gm)  # offered, and never agreed to
    found = lineage(ana, table.gm)
    assert names(found.teachers) == [["Master Oren > Ana"], ["Old Maru > Master Oren"]]
    assert names(found.students) == [["Ana > Bo"], ["Bo > Cy"]]
    assert [ties[0].goes_on for ties in found.students] == [False, True]


def test_a_circle_of_teachers_shows_each_tie_once(table, ana, lineage):
    bo, cy = table.character("Bo", by=table.other), table.character("Cy", by=table.other)
    for teacher, student in [(ana, bo), (bo, cy), (cy, ana), (cy, bo)]:
        bind(table, teacher, student)
    found = lineage(ana, table.player)
    assert names(found.teachers) == [["Cy > Ana"], ["Bo > Cy"], ["Cy > Bo"]]
    assert names(found.students) == [["Ana > Bo"]]


def test_powers_that_no_teacher_gave_are_set_apart(table, lineage):
    bo = table.character(control="2D", powers=["Control Pain"], cp=5)
    table.approved(bo, power("Concentration"), table.teacher(bo))
    table.downtime(1)
    assert lineage(bo, table.player).other_powers == ["Control Pain"]


def test_a_player_learns_only_the_name_and_lessons_of_a_gm_character_who_taught_the_party(
    table, ana, master, signed_in
):
    table.approved(ana, power("Concentration"), master)
    table.downtime(1)
    client, address = signed_in(table.other), reverse("history", args=[ana.pk])

    def shown():
        return client.get(address).text.partition('id="lineage"')[2]

    before = shown()
    assert "Master Oren" in before
    assert "Concentration" in before
    assert f"/characters/{master.pk}/" not in before

    master.describe({"past_teachers": "Secret Elder"})
    table.teacher(master, name="Secret Master")
    table.teacher(ana, name="Secret Stranger")
    pupil = table.teacher(name="Secret Pupil", control="1D", cp=5)
    bind(table, ana, pupil)
    table.ask(pupil, pip("control"), ana)
    table.downtime(1)
    master.retire(by=table.gm)
    assert shown() == before
    told = signed_in(table.gm).get(address).text
    assert all(f"Secret {who}" in told for who in ("Elder", "Master", "Stranger", "Pupil"))
