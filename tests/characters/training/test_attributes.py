from dataclasses import replace
from random import Random

import pytest
from django.core.exceptions import PermissionDenied

from campaigns.refusal import Code
from characters.training.models import Queue
from characters.undo.undoing import undo
from d6.dice import code
from d6.training import Advance, Step
from tests.cast import cp, fresh, rating, skill
from tests.d6.loaded_dice import Loaded
from tests.refusals import refused

DEXTERITY = Step(Advance.ATTRIBUTE, "dexterity")
LONG_ENOUGH = 600


@pytest.fixture
def ana(table):
    return table.character(dexterity="4D", skills={"blaster": "4D+2"}, cp=60)


def test_17_against_15_pays_40_and_gets_20_back(table, ana):
    training = table.approved(ana, DEXTERITY)
    table.downtime(LONG_ENOUGH)
    training.roll_for_it(by=table.gm, totals=(17, 15))
    assert (training.state, rating(ana, "dexterity"), cp(ana)) == ("failed", "4D", 40)


def test_a_rush_is_no_part_of_the_refund(table, ana):
    training = table.approved(ana, replace(DEXTERITY, rush=10))
    table.downtime(LONG_ENOUGH)
    training.roll_for_it(by=table.gm, totals=(17, 15))
    assert cp(ana) == 30


def test_equalling_the_gms_total_raises_the_attribute_and_its_skills(table, ana):
    training = table.approved(ana, DEXTERITY)
    table.downtime(LONG_ENOUGH)
    training.roll_for_it(by=table.gm, totals=(15, 15))
    assert (rating(ana, "dexterity"), rating(ana, "blaster")) == ("4D+1", "5D")


@pytest.mark.parametrize("totals", [(15, 15), (17, 15)])
def test_the_roll_is_dated_the_last_day_however_it_goes(table, ana, totals):
    training = table.approved(ana, DEXTERITY)
    table.downtime(LONG_ENOUGH)
    training.roll_for_it(by=table.gm, totals=totals)
    assert training.entries.last().day == 1 + training.days


@pytest.mark.parametrize("totals", [(15, 15), (17, 15)])
def test_a_roll_that_is_undone_is_struck_out_in_the_log(table, ana, totals):
    training = table.approved(ana, DEXTERITY)
    table.downtime(LONG_ENOUGH)
    training.roll_for_it(by=table.gm, totals=totals)
    undo(training.entries.first(), by=table.gm)
    assert table.campaign.rolls.get().taken_back


def test_a_player_rolls_on_the_server_once_the_days_are_done(table, ana):
    training = table.approved(ana, DEXTERITY)
    with refused(Code.TOO_SOON):
        training.roll_for_it(by=table.player)
    table.downtime(LONG_ENOUGH)
    with pytest.raises(PermissionDenied):
        training.roll_for_it(by=table.player, totals=(4, 24))
    assert training.roll_for_it(by=table.player, dice=Random(1)).startswith("Rolled 12 against the GM's 13.")


@pytest.mark.parametrize(("wild_die", "totals"), [("count", (19, 10)), ("remove", (19, 6)), ("none", (16, 12))])
def test_the_roll_has_the_wild_die_of_the_house_rules(table, ana, wild_die, totals):
    table.house_rules(wild_die=wild_die, training_time=False)
    faces = [3, 3, 3, 6, 3, 3, 3, 3, 1]
    said = table.approved(ana, DEXTERITY).roll_for_it(by=table.player, dice=Loaded(*faces))
    assert said.startswith("Rolled {} against the GM's {}.".format(*totals))


def test_a_failed_roll_returns_the_step_that_was_priced_on_it(table, ana):
    training = table.approved(ana, DEXTERITY)
    blaster = table.approved(ana, skill("blaster"))
    table.downtime(LONG_ENOUGH)
    assert (blaster.character_points, fresh(blaster).days_done) == (5, 0)
    training.roll_for_it(by=table.gm, totals=(17, 15))
    assert (fresh(blaster).state, cp(ana)) == ("pending", 40)


def test_a_used_skill_does_not_wait_behind_an_attribute_that_leaves_its_price_alone(table, ana):
    table.approved(ana, DEXTERITY)
    table.approved(ana, skill("dodge", used=True))
    assert rating(ana, "dodge") == "4D+1"


@pytest.mark.parametrize(("rolled", "rise"), [(True, "search 3D → 3D+1"), (False, "search 3D+1 → 3D+2")])
def test_a_pip_behind_its_attribute_has_one_title_whichever_ends_first(table, ana, rolled, rise):
    table.house_rules(attribute_roll=rolled)
    table.approved(ana, Step(Advance.ATTRIBUTE, "perception"))
    assert "Its attribute is in training" in Queue(ana).offer(skill("search"), None)[1].hints[-1]
    search, _ = (table.approved(ana, skill(name)) for name in ("search", "dodge"))
    assert [place.title for place in Queue(ana).places[1:]] == ["a pip of search", "dodge 4D → 4D+1"]
    table.downtime(LONG_ENOUGH)
    paid, trained, finished = search.entries.all()
    assert (str(paid), str(finished), finished.reason) == ("Paid for a pip of search", "Finished a pip of search", "")
    assert str(trained).startswith("Trained a pip of search")
    assert f"search {code(fresh(search).start)} → {code(search.end)}" == rise


def test_a_pip_bought_before_an_attribute_rose_keeps_its_old_price(table, ana):
    blaster = table.approved(ana, skill("blaster"), paused=True)
    training = table.approved(ana, DEXTERITY)
    table.downtime(LONG_ENOUGH)
    training.roll_for_it(by=table.gm, totals=(10, 15))
    blaster.resume(by=table.player)
    assert (blaster.title, blaster.price, cp(ana)) == ("blaster 5D → 5D+1", "4 CP, 8 days", 16)
    assert blaster.entries.last().reason.startswith("Paid for as blaster 4D+2 → 5D.")


def test_without_the_roll_it_rises_on_the_last_day(table, ana):
    table.house_rules(attribute_roll=False)
    table.approved(ana, Step(Advance.ATTRIBUTE, "strength"))
    table.downtime(LONG_ENOUGH)
    assert rating(ana, "strength") == "3D+1"
