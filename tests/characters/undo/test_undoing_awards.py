"""Undoing an award leaves everyone as if it had never been given."""

import re
from contextlib import suppress
from importlib import import_module
from random import Random

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from campaigns.refusal import Refusal
from characters.models import Currency, Entry, Training
from characters.undo import undoing
from play.moves import dark_side
from tests.cast import cp, days, fresh, pip, power, rating, skill
from tests.fuzz import FUZZ


@pytest.fixture
def kira(table):
    return table.character("Kira", by=table.other)


@pytest.fixture
def oren(table):
    return table.character("Oren", control="3D", sense="1D")


@pytest.fixture
def sage(table, oren):
    return table.teacher(oren, name="A Sage")


@pytest.fixture
def slip(table, kira, oren):
    """Kira got 3 CP, and Oren 13, of which he has spent 12."""
    award = table.award({kira: 3, oren: 13})
    for name in ("dodge", "blaster", "search", "con"):
        table.approved(oren, skill(name, used=True))
    return award


def owed(character):
    return character.balances()[Currency.OWED]


def offers(client, award):
    page = client.get(reverse("undo", args=[award.entries.first().pk]), {"from": "chronicle"}).text
    return re.findall(r"<strong>(\w+)</strong> got (\d+) CP", page)


def test_the_way_out_names_everyone_who_spent_with_their_own_amount(table, kira, slip, signed_in):
    client = signed_in(table.gm)
    assert offers(client, slip) == [("Oren", "13")]
    table.approved(kira, skill("dodge", used=True))
    assert offers(client, slip) == [("Kira", "3"), ("Oren", "13")]


def test_the_way_out_is_taken_once(table, kira, oren, slip, signed_in):
    client, entry = signed_in(table.gm), slip.entries.get(character=oren)
    for _ in range(2):
        client.post(reverse("take_from_next_award", args=[entry.pk]))
    assert owed(oren) == 13
    assert owed(kira) == 0
    assert offers(client, slip) == []


@pytest.mark.parametrize("next_award", [0, 5, 13, 20])
def test_an_award_that_was_taken_from_the_next_is_not_lost_twice(table, oren, slip, next_award):
    entry = slip.entries.get(character=oren)
    entry.take_from_next_award(by=table.gm)
    if next_award:
        table.award({oren: next_award})
    undoing.undo(entry, by=table.gm)
    assert owed(oren) == 0
    assert worth(oren) == next_award


def test_a_debt_from_the_first_release_is_linked_to_its_award(table, oren, slip):
    entry = slip.entries.get(character=oren)
    Entry.objects.adjust(oren, {Currency.OWED: 13}, by=table.gm, reason=f"Corrects award #{entry.sequence}")
    import_module("characters.migrations.0003_debts_name_their_award").link_debts(apps, connection.schema_editor())
    undoing.undo(entry, by=table.gm)
    assert owed(oren) == 0


def test_what_was_given_back_goes_with_the_award_that_it_came_from(table, oren, slip):
    entry = slip.entries.get(character=oren)
    entry.take_from_next_award(by=table.gm)
    second = table.award({oren: 20})
    undoing.undo(entry, by=table.gm)
    undoing.undo(second.entries.get(), by=table.gm)
    assert owed(oren) == 0
    assert worth(oren) == 0


def test_an_award_that_paid_for_a_rush_takes_only_the_rush(table, oren):
    table.award({oren: 6})
    step = table.approved(oren, pip("control"))
    table.downtime(4)
    award = table.award({oren: 3})
    step.rush_by(3, by=table.player)
    undoing.undo(award.entries.get(), by=table.gm)
    assert fresh(step).state == "approved"
    assert step.price == "6 CP, 12 days"
    assert step.days_done == 4
    assert step.rush == 0


@pytest.mark.parametrize(
    ("downtime", "lapses", "control", "days_left"),
    [(9, False, "3D", 0), (20, False, "3D+1", 8), (20, True, "3D+1", 0), (10, True, "3D", 0)],
)
def test_a_rushed_step_stays_finished_if_it_would_have_finished_anyway(
    table, oren, downtime, lapses, control, days_left
):
    table.award({oren: 6})
    step = table.approved(oren, pip("control"))
    award = table.award({oren: 3})
    step.rush_by(3, by=table.player)
    table.downtime(downtime)
    if lapses:
        table.adventure()
    undoing.undo(award.entries.get(), by=table.gm)
    assert rating(oren, "control") == control
    assert days(oren) == days_left
    assert cp(oren) == 0


def test_a_later_step_that_their_own_points_covered_stays(table, oren, sage):
    table.award({oren: 2})
    table.downtime(10)
    award = table.award({oren: 5})
    bought = table.approved(oren, power("Concentration"), sage)
    own = table.approved(oren, pip("sense"))
    undoing.undo(award.entries.get(), by=table.gm)
    assert fresh(bought).state == "undone"
    assert fresh(own).state == "done"


def test_a_step_that_has_come_to_rest_on_a_later_award_goes_with_that(table, oren):
    first = table.award({oren: 3})
    step = table.approved(oren, skill("dodge", used=True))
    second = table.award({oren: 3})
    undoing.undo(first.entries.get(), by=table.gm)
    assert fresh(step).state == "done"
    undoing.undo(second.entries.get(), by=table.gm)
    assert fresh(step).state == "undone"


def test_the_player_is_told_what_went_with_it(table, oren, slip):
    undoing.undo(slip.entries.first(), by=table.gm, reason="A slip.")
    news = table.news(table.player)[0]
    assert news.startswith(
        "The GM undid “Awarded 13 CP” on Oren's ledger. With it went dodge 3D → 3D+1 (3 CP refunded)"
    )
    assert news.endswith("and con 3D → 3D+1 (3 CP refunded). A slip.")


def test_an_award_that_a_redemption_took_is_not_taken_again(table, oren):
    award = table.award({oren: 5})
    dark_side.declare_fallen(oren, by=table.gm)
    dark_side.redeem(oren, by=table.gm)
    table.award({oren: 10})
    undoing.undo(award.entries.get(), by=table.gm)
    assert cp(oren) == 10
    assert not oren.sheet().fallen


def worth(character):
    """CP at hand and in steps, less what is owed."""
    steps = character.trainings.filter(state__in=[Training.State.APPROVED, Training.State.DONE])
    return cp(character) + sum(step.character_points for step in steps) - owed(character)


def learned(character):
    return set(character.trainings.filter(state__in=["approved", "done"]).values_list("subject", flat=True))


@pytest.mark.parametrize("seed", range(6 * FUZZ))
def test_undoing_an_award_never_leaves_anyone_with_less_than_if_it_had_not_been_given(table, seed):
    """Bo gets no such award, and tries whatever Ana manages to do."""
    random = Random(seed)
    skills = {
        name: f"{random.randint(3, 6)}D" for name in ("dodge", "blaster", "search", "con", "sneak", "hide", "value")
    }
    points = random.randint(0, 8)
    ana, bo = (table.character(name, cp=points, skills=skills) for name in ("Ana", "Bo"))
    slip = table.award({ana: random.randint(1, 15)}).entries.get()

    def both(act):
        with suppress(Refusal):
            act(ana)
            act(bo)

    def step_of(character, name):
        if not (step := character.trainings.open().filter(subject=name).first()):
            raise Refusal("There is none.")
        return step

    untrained, is_corrected = list(skills), False
    for _ in range(12):
        name, number = random.choice(list(skills)), random.randint(1, 4)
        match random.choice(["buy", "buy", "buy", "rush", "rush", "cancel", "award", "downtime", "correct"]):
            case "buy" if untrained:
                step = skill(untrained.pop(), used=random.random() < 0.5)
                both(lambda who, step=step: table.approved(who, step))
            case "rush":
                both(lambda who, name=name, number=number: step_of(who, name).rush_by(number, by=table.gm))
            case "cancel":
                both(lambda who, name=name: step_of(who, name).cancel(by=table.gm))
            case "award":
                table.award({ana: number, bo: number})
            case "downtime":
                table.downtime(number * 3)
            case "correct" if not is_corrected:
                is_corrected = slip.take_from_next_award(by=table.gm)

    both_learned = learned(ana) & learned(bo)
    undoing.undo(slip, by=table.gm)
    assert worth(ana) == worth(bo)
    assert both_learned <= learned(ana)
    assert not Entry.objects.standing().filter(cause=slip)
