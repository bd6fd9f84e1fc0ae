"""Rolls, the points spent on them, and taking them back."""

from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied

from campaigns.refusal import Code, Refusal
from characters.models import Currency
from characters.undo import undoing
from d6.checks import Check
from d6.pools import Pool
from d6.wounds import Harm, Wound
from play import fights
from play.models import Roll, State
from play.moves import rolling, rounds, wounds
from tests.cast import fresh, skill_stat
from tests.d6.loaded_dice import Loaded
from tests.play.playing import condition, points, roll
from tests.refusals import refused


@pytest.fixture
def ana(table):
    return table.character(skills={"blaster": "5D"}, cp=10, fp=2)


def buy(table, ana, made, *faces):
    return rolling.buy_a_die(ana, made.pk, by=table.player, dice=Loaded(*faces))


def test_a_roll_is_kept_with_its_dice(ana):
    assert str(fresh(roll(ana, "blaster", 2, 4, 5, 2, 6, 6, 3))) == "Ana rolls blaster 5D: 28"
    missed = roll(ana, "blaster", 2, 2, 2, 2, 1, difficulty=13)
    assert str(missed) == "Ana rolls blaster 5D: 9 against 13, and fails, with a 1 on the wild die"


@pytest.mark.parametrize(("setting", "total"), [("count", 15), ("remove", 9), ("none", 15)])
def test_the_wild_die_follows_the_house_rule(table, ana, setting, total):
    table.house_rules(wild_die=setting)
    made = roll(ana, "blaster", 3, 4, 2, 5, 1)
    assert (made.total, made.throw.is_mishap) == (total, setting != "none")


@pytest.mark.parametrize(("dice", "words"), [(-5, "under 1D"), (96, "101D is past the limit of 100D")])
def test_too_few_dice_or_too_many_are_refused(table, ana, dice, words):
    with pytest.raises(Refusal, match=words):
        rolling.roll(ana, replace(Check.of(skill_stat("blaster")), modifier=Pool(dice)), by=table.player)
    assert not Roll.objects.exists()


def test_a_character_point_after_the_roll_adds_a_die_that_explodes_up_to_the_limit(table, ana):
    made = roll(ana, "blaster")
    buy(table, ana, made, 6, 2)
    buy(table, ana, made, 1)
    with pytest.raises(Refusal, match="at most 2 Character Points"):
        buy(table, ana, made)
    assert (fresh(made).total, points(ana)) == (15 + 8 + 1, (8, 2, 0))


def test_a_character_point_cannot_go_on_an_older_roll(table, ana):
    made = roll(ana, "blaster")
    roll(ana, "dodge")
    with refused(Code.TOO_LATE):
        buy(table, ana, made)


def test_a_force_point_lasts_one_round_and_never_shares_it_with_character_points(table, ana):
    rolling.spend_force_point(ana, by=table.player)
    made = roll(ana, "blaster")
    assert made.pool == Pool(10)
    with refused(Code.TOO_SOON):
        buy(table, ana, made)
    with refused(Code.ALREADY_DONE):
        rolling.spend_force_point(ana, by=table.player)
    rounds.end_round(ana, by=table.player)
    assert roll(ana, "blaster").pool == Pool(5)
    rolling.spend_character_point(ana, by=table.player)
    with refused(Code.TOO_SOON):
        rolling.spend_force_point(ana, by=table.player)
    assert points(ana) == (9, 1, 0)


def test_points_that_are_not_there_cannot_be_spent(table):
    poor = table.character()
    for spend in (rolling.spend_character_point, rolling.spend_force_point):
        with refused(Code.NOT_ENOUGH_POINTS):
            spend(poor, by=table.player)
    assert not State.objects.exists()


def test_the_gm_ends_the_round_for_all_with_no_fight(table, ana):
    ben = table.character("Ben", by=table.other)
    roll(ana, "blaster", actions=3)
    roll(ben, "blaster", actions=2)
    with pytest.raises(PermissionDenied):
        fights.end_round(table.campaign, by=table.player)
    fights.end_round(table.campaign, by=table.gm)
    assert (condition(ana).actions, condition(ben).actions) == (1, 1)


def test_secret_rolls_and_those_of_the_gms_characters_are_for_gms_only(table, ana):
    master = table.teacher()
    hidden = [roll(ana, "search", by=table.gm, secret=True), roll(master, "dodge", by=table.gm)]
    wounds.mark_harm(master, Harm.WOUNDED, by=table.gm)
    open_roll = roll(master, "dodge", by=table.gm, secret=False)
    assert list(Roll.objects.visible_to(table.player)) == [open_roll]
    assert set(Roll.objects.visible_to(table.gm).of_dice()) == {open_roll, *hidden}
    assert not Roll.objects.visible_to(table.outsider)
    assert str(open_roll.working) == "2D"
    assert State.of(ana).last_move is None
    with pytest.raises(PermissionDenied):
        roll(ana, "search", secret=True)


def test_nobody_rolls_for_anothers_character(table, ana):
    with pytest.raises(PermissionDenied):
        roll(ana, "blaster", by=table.other)


def test_a_player_takes_back_their_last_slip_and_no_more(table, ana):
    earlier = wounds.mark_harm(ana, Harm.WOUNDED, by=table.player)
    slip = rolling.spend_force_point(ana, by=table.player)
    rounds.take_back(ana, slip.pk, by=table.player)
    assert (points(ana), condition(ana).on_force_point) == ((10, 2, 0), False)
    for move in (slip, earlier):
        with refused(Code.TOO_LATE):
            rounds.take_back(ana, move.pk, by=table.player)
    assert condition(ana).wound is Wound.WOUNDED


def test_a_player_cannot_take_back_what_the_gm_did(table, ana):
    move = wounds.mark_harm(ana, Harm.WOUNDED, by=table.gm)
    with pytest.raises(PermissionDenied):
        rounds.take_back(ana, move.pk, by=table.player)


def test_a_roll_that_is_taken_back_stays_in_the_log(table, ana):
    made = roll(ana, "blaster")
    rounds.take_back(ana, buy(table, ana, made, 5).pk, by=table.player)
    assert (fresh(made).total, made.taken_back, points(ana)) == (15, False, (10, 2, 0))
    rounds.take_back(ana, made.move_id, by=table.player)
    assert Roll.objects.visible_to(table.gm).get().taken_back


def test_the_gms_undo_of_a_force_point_ends_its_doubling_and_leaves_what_came_after(table, ana):
    spent = rolling.spend_force_point(ana, by=table.player)
    wounds.mark_harm(ana, Harm.WOUNDED, by=table.player)
    undoing.undo(spent.entry, by=table.gm)
    assert (points(ana), roll(ana, "blaster").pool) == ((10, 2, 0), Pool(4))


def test_undoing_an_old_force_point_leaves_this_rounds_alone(table, ana):
    old = rolling.spend_force_point(ana, by=table.player)
    rounds.end_round(ana, by=table.player)
    rolling.spend_force_point(ana, by=table.player)
    undoing.undo(old.entry, by=table.gm)
    assert (points(ana), condition(ana).on_force_point) == ((10, 1, 0), True)


def test_undoing_an_award_takes_back_the_dice_that_it_bought(table):
    ana = table.character()
    award = table.award({ana: 1})
    made = roll(ana, "blaster")
    buy(table, ana, made, 5)
    undoing.undo(award.entries.get(), by=table.gm)
    assert (fresh(made).total, ana.balances()[Currency.CP], condition(ana).character_points_spent) == (9, 0, 0)
