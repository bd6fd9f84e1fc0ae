from dataclasses import replace

import pytest

from characters.rules.rulebook import default_rulebook
from d6.dice import code
from d6.house_rules import HouseRules
from d6.skills import parse_needs, write_needs
from d6.training import Advance, Rule, Step, gain, quote
from powers import tables
from tests.cast import sheet, skill, skill_stat

BOOK = default_rulebook()
EXPERT = sheet("Expert", dexterity="9D", knowledge="9D", technical="9D", move=20, skills={"medicine": "9D"})
KNOWLEDGE, MOVE = Step(Advance.ATTRIBUTE, "knowledge"), Step(Advance.MOVE)
DOCTOR = sheet(skills={"first aid": "5D", "medicine": "2D+2"})


def rules_against(step, student, teacher=None, book=BOOK):
    return [reason.rule for reason in quote(step, student, teacher, book).reasons]


@pytest.mark.parametrize(
    ("step", "student", "teacher", "character_points", "days", "result"),
    [
        (skill("search", used=True), sheet(skills={"search": "4D"}), None, 4, 0, "4D+1"),
        (skill("space transports", used=True), sheet(skills={"space transports": "4D+2"}), None, 4, 0, "5D"),
        (skill("blaster: rifle", used=True), sheet(skills={"blaster: rifle": "5D+2"}), None, 3, 0, "6D"),
        (skill("blaster"), sheet(skills={"blaster": "5D"}), EXPERT, 5, 5, "5D+1"),
        (skill("blaster"), sheet(skills={"blaster": "5D"}), None, 5, 10, "5D+1"),
        (skill("medicine"), DOCTOR, EXPERT, 4, 4 * 7, "3D"),
        (skill("medicine", used=True), DOCTOR, None, 4, 8 * 7, "3D"),
        (skill("medicine"), sheet(skills={"first aid": "5D"}), EXPERT, 2, 2 * 7, "1D"),
        (skill("medicine"), sheet(skills={"first aid": "5D"}), None, 2, 4 * 7, "1D"),
        (KNOWLEDGE, sheet(knowledge="2D+2"), EXPERT, 20, 20 * 7, "3D"),
        (MOVE, sheet(move=11), EXPERT, 11, 11 * 7, "12"),
        (Step(Advance.SENSITIVITY), sheet(sensitive=False), None, 20, 0, "yes"),
        (skill("dodge"), sheet(dexterity="3D+2"), None, 3, 6, "4D"),
        (skill("blaster: rifle"), sheet(skills={"blaster": "5D"}), None, 3, 6, "5D+1"),
    ],
)
def test_the_printed_examples_and_their_like(step, student, teacher, character_points, days, result):
    quoted = quote(step, student, teacher, BOOK)
    assert (quoted.reasons, quoted.character_points, quoted.days) == ((), character_points, days)
    assert step.stat.show(quoted.end) == step.stat.show(gain(step, student, BOOK)[step.stat]) == result


def test_what_is_counted_in_weeks_can_be_rushed_down_to_one_week():
    assert quote(replace(MOVE, rush=70), sheet(move=11), EXPERT, BOOK).price == "81 CP, 7 days"
    assert rules_against(replace(MOVE, rush=71), sheet(move=11), EXPERT) == [Rule.RUSH]


def test_a_teacher_needs_the_code_that_the_student_will_reach():
    student = sheet(skills={"blaster": "5D"})
    assert rules_against(skill("blaster"), student, sheet(skills={"blaster": "5D"})) == [Rule.TEACHER_RATING]
    assert rules_against(skill("blaster"), student, sheet(skills={"blaster": "5D+1"})) == []


@pytest.mark.parametrize("skills", [{"blaster: rifle": "5D+1"}, {"blaster": "5D+1", "blaster: rifle": "4D"}])
def test_a_specialization_is_taught_from_itself_or_from_its_skill(skills):
    assert rules_against(skill("blaster: rifle"), sheet(skills={"blaster: rifle": "5D"}), sheet(skills=skills)) == []


def test_a_skill_and_its_specialization_rise_separately():
    student = sheet(skills={"blaster": "4D", "blaster: rifle": "5D"})
    assert gain(skill("blaster"), student, BOOK).keys() == {skill_stat("blaster")}


def test_an_attribute_raises_its_skills_and_specializations_but_not_advanced_skills():
    student = sheet(skills={"first aid": "5D", "first aid: humans": "6D", "medicine": "1D", "blaster": "4D"})
    raised = gain(Step(Advance.ATTRIBUTE, "technical"), student, BOOK)
    assert {stat.name: code(value) for stat, value in raised.items()} == {
        "technical": "3D+1",
        "first aid": "5D+1",
        "first aid: humans": "6D+1",
    }


@pytest.mark.parametrize(
    ("name", "enough", "too_little"),
    [
        ("medicine", {"first aid": "5D"}, {"first aid": "4D+2"}),
        ("droid engineering", {"droid programming": "5D"}, {"droid repair": "4D", "droid programming": "4D"}),
        ("weapon engineering", {"blaster repair": "5D", "demolitions": "5D"}, {"blaster repair": "9D"}),
    ],
)
def test_an_advanced_skill_needs_its_prerequisites(name, enough, too_little):
    assert rules_against(skill(name), sheet(skills=enough)) == []
    assert rules_against(skill(name), sheet(skills=too_little)) == [Rule.PREREQUISITE]


def test_all_115_skills_need_only_skills_that_exist():
    skills = tables.skills()
    needed = {name for one in skills.values() for need in one.needs for name, _ in need.options}
    assert len(skills) == 115
    assert needed <= skills.keys()


def test_every_skills_needs_can_be_written_and_read_back():
    for needs in (*(one.needs for one in tables.skills().values()), parse_needs("a 1D or b 2D or c 3D")):
        assert parse_needs(write_needs(needs)) == needs


def test_a_prerequisite_without_a_code_is_refused():
    with pytest.raises(ValueError, match="like “first aid 5D”"):
        parse_needs("surgery")


def test_move_stops_at_the_species_limit():
    assert rules_against(MOVE, sheet(move=12)) == [Rule.SPECIES_LIMIT]
    assert rules_against(MOVE, sheet(species="wookiee", move=12)) == []


def test_an_attribute_may_try_past_its_maximum_only_where_a_roll_decides():
    free = replace(BOOK, rules=HouseRules(attribute_roll=False))
    assert rules_against(KNOWLEDGE, sheet(knowledge="4D")) == []
    assert rules_against(KNOWLEDGE, sheet(knowledge="4D"), book=free) == [Rule.SPECIES_LIMIT]
    assert rules_against(KNOWLEDGE, sheet(knowledge="3D+2"), book=free) == []


@pytest.mark.parametrize(
    "step",
    [
        Step(Advance.SKILL, "juggling"),
        Step(Advance.SKILL, "medicine"),
        Step(Advance.SKILL, "blaster: rifle"),
        Step(Advance.SPECIALIZATION, "blaster"),
        Step(Advance.ADVANCED, "blaster"),
        Step(Advance.ATTRIBUTE, "luck"),
    ],
)
def test_a_step_cannot_be_passed_off_as_a_cheaper_kind(step):
    assert rules_against(step, DOCTOR) == [Rule.NO_SUCH_STEP]
