"""Taking a roll back is no way to roll it again."""

from dataclasses import replace

import pytest
from django.urls import reverse

from campaigns.refusal import Code
from characters.models import Currency
from d6.checks import INITIATIVE, Check
from d6.pools import Pool
from d6.scripts import Hit
from d6.wounds import Wound
from play import fights, initiative
from play.models import Combatant, Move, Roll, State
from play.moves import attacks, dark_side, rolling, rounds, wounds
from play.scenes import Stored
from tests.api.bots import Bot
from tests.cast import fresh, skill_stat
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import armed, attack, enter, members, rolled, ship, trooper
from tests.play.playing import JEDI, condition, roll, take_damage, use
from tests.refusals import refused

ONES, FIVES = [1] * 20, [5] * 20


@pytest.fixture
def ana(table):
    return table.character(powers=["Lightsaber Combat"], skills={"dodge": "4D"}, **JEDI)


def take_back(character, by=None):
    rounds.take_back(character, State.of(character).last_move.first.pk, by=by or character.owner.user)


def faces(made):
    return [*made.plain, *made.wild]


def standing_faces():
    scenes = (Stored.of(move) for move in Move.objects.filter(taken_back=False).exclude(account=[]))
    throws = [each for scene in scenes for each in scene.inputs.throws.values()]
    throws += Roll.objects.filter(taken_back=False)
    return {face for made in throws for face in (*made.plain, *made.wild)}


def dodge(character, extra_dice, *loaded):
    check = replace(Check.of(skill_stat("dodge")), modifier=Pool(extra_dice))
    return rolling.roll(character, check, by=character.owner.user, dice=Loaded(*loaded))


MOVES = {
    "initiative": lambda ana, **how: rolling.roll(ana, INITIATIVE, **how),
    "healing": wounds.heal_naturally,
    "hit": lambda ana, **how: take_damage(ana, Pool(3), **how),
    "power": lambda ana, by, dice: use(ana, "Lightsaber Combat", *dice.faces),
}


@pytest.mark.parametrize("move", MOVES)
def test_a_move_made_again_shows_the_same_dice(table, ana, move):
    wounds.set_wound(ana, Wound.WOUNDED, by=table.gm)
    table.downtime(10)
    for loaded in (ONES, FIVES):
        MOVES[move](fresh(ana), by=table.player, dice=Loaded(*loaded))
        take_back(ana)
    MOVES[move](ana, by=table.player, dice=Loaded(*FIVES))
    assert standing_faces() == {1}


def test_other_rolls_neither_get_the_dice_nor_use_them_up(table, ana):
    bo = table.character("Ana", by=table.other, skills={"dodge": "4D"})
    roll(ana, "dodge", *ONES)
    take_back(ana)
    roll(ana, "search", 2, 2, 2)
    take_back(ana)
    assert faces(roll(ana, "swimming", *FIVES)) == [5, 5, 5]
    assert faces(roll(bo, "dodge", *FIVES)) == [5, 5, 5, 5]
    assert faces(roll(ana, "dodge", *FIVES, by=table.gm, secret=True)) == [5, 5, 5, 5]
    rounds.end_round(ana, by=table.player)
    assert faces(roll(ana, "dodge", *FIVES)) == [1, 1, 1, 1]
    assert faces(roll(ana, "search", *FIVES)) == [2, 2, 2]
    assert faces(roll(ana, "dodge", *FIVES)) == [5, 5, 5, 5]


def test_a_changed_pool_throws_only_the_dice_that_nobody_has_seen(ana):
    dodge(ana, 0, 1, 2, 3, 4)
    take_back(ana)
    assert faces(dodge(ana, -2, *FIVES)) == [1, 4]
    take_back(ana)
    assert faces(dodge(ana, 1, *FIVES)) == [1, 2, 3, 5, 4]


def test_only_a_gm_takes_back_a_failed_call_and_its_point(table, ana):
    dark_side.call_on_the_dark_side(ana, using="control", dice=Loaded(*ONES), by=table.player, means_harm=True)
    with refused(Code.NEEDS_GM):
        take_back(ana)
    assert ana.balances()[Currency.DSP] == 1
    take_back(ana, by=table.gm)
    assert ana.balances()[Currency.DSP] == 0


def test_bought_dice_come_again_on_the_roll_made_again(table, ana):
    first = roll(ana, "dodge")
    for face in (1, 2):
        rolling.buy_a_die(ana, first.pk, by=table.player, dice=Loaded(face))
    take_back(ana)
    again = roll(ana, "dodge")
    for _ in range(3):
        rolling.buy_a_die(ana, again.pk, by=table.player, dice=Loaded(5))
    assert fresh(again).bought_faces == [1, 2, 5]


def test_what_a_gm_takes_back_is_thrown_afresh(table, ana):
    roll(ana, "dodge", *ONES)
    take_back(ana)
    roll(ana, "dodge")
    take_back(ana, by=table.gm)
    made = roll(ana, "dodge", *FIVES)
    assert faces(made) == [5, 5, 5, 5]
    rounds.take_back(ana, rolling.buy_a_die(ana, made.pk, by=table.player, dice=Loaded(1)).pk, by=table.gm)
    rolling.buy_a_die(ana, made.pk, by=table.player, dice=Loaded(4))
    assert fresh(made).bought_faces == [4]


def test_initiative_is_the_same_when_the_gm_rolls_for_the_rest(table, ana):
    fights.start(table.campaign, by=table.gm)
    initiative.take(Combatant.objects.get(), by=table.player, dice=Loaded(2, 3, 4))
    take_back(ana)
    initiative.roll_for_the_rest(table.campaign, by=table.gm, dice=Loaded(*FIVES))
    assert Combatant.objects.get().initiative == 9


@pytest.mark.parametrize("scene", ["fight", "downtime"])
def test_a_good_roll_is_not_saved_for_a_later_scene(table, ana, scene):
    roll(ana, "dodge", *FIVES)
    take_back(ana)
    fights.start(table.campaign, by=table.gm) if scene == "fight" else table.downtime(1)
    assert faces(roll(ana, "dodge", 2, 2, 2, 2)) == [2, 2, 2, 2]


def test_a_healing_roll_is_not_waited_out(table, ana):
    wounds.set_wound(ana, Wound.WOUNDED, by=table.gm)
    table.downtime(3)
    wounds.heal_naturally(fresh(ana), by=table.player, dice=Loaded(1, 1, 1))
    take_back(ana)
    table.downtime(3)
    wounds.heal_naturally(fresh(ana), by=table.player, dice=Loaded(*FIVES))
    assert condition(ana).wound > Wound.WOUNDED


def test_the_log_says_which_roll_repeats_dice(table, ana, signed_in):
    gm, log = signed_in(table.gm), reverse("roll_log", args=[table.campaign.pk])
    roll(ana, "dodge")
    take_back(ana)
    assert "same dice" not in gm.get(log).text
    roll(ana, "dodge")
    assert "same dice" in gm.get(log).text


def test_a_roll_through_the_api_is_the_same_roll(table, ana):
    roll(ana, "dodge", 1, 2, 3, 4)
    take_back(ana)
    assert Bot(table.player).do(f"/characters/{ana.pk}/rolls", what="dodge", modifier="+2")["total"] == 12


@pytest.mark.parametrize("face", range(1, 7))
def test_a_hit_on_a_ship_breaks_the_same_thing_again(table, face):
    gull = ship(table)
    for number in range(10):
        gull.weapons.create(name=f"Gun {number}", fire_control=3, damage=12)

    def hit(face):
        move = attacks.deal(
            table.campaign, Hit(gull.key, Pool(pips=15)), by=table.player, resisted=10, dice=Loaded(face)
        )
        return move, fresh(gull).wear

    move, first = hit(face)
    rounds.take_back_move(move, by=table.player)
    move, again = hit(7 - face)
    assert again == first
    rounds.take_back_move(move, by=table.gm)
    assert f"1D: {7 - face}" in rolled(hit(7 - face)[0], "0.0 system")


def test_an_attack_made_again_has_the_same_dice_at_any_target_and_so_has_a_point_spent_on_it(table, ana):
    first, second = members(table, enter(table, trooper(table), 2))
    miss = attack(table, armed(ana, "Pistol"), "Pistol", first, faces=ONES, by=table.player)
    attacks.buy_a_die(miss, "0 attack", by=table.player, dice=Loaded(2))
    take_back(ana)
    again = attack(table, ana, "Pistol", second, faces=FIVES, by=table.player)
    attacks.buy_a_die(again, "0 attack", by=table.player, dice=Loaded(5))
    assert "1 1, wild 1, CP 2" in rolled(again, "0 attack")


def test_a_player_is_not_offered_to_take_back_a_roll_that_brought_a_dark_side_point(table, ana, signed_in):
    def offered(user):
        return "Take back" in signed_in(user).get(ana.get_absolute_url()).text

    dark_side.call_on_the_dark_side(ana, using="control", dice=Loaded(*ONES), by=table.player, means_harm=True)
    assert (offered(table.player), offered(table.gm)) == (False, True)
