"""A rule of the plain roll holds on the rarer paths too, and their odds are those of what is rolled."""

from fractions import Fraction

import pytest

from campaigns.refusal import Code
from d6.aims import Attack, Command, Shot, aim_in, odds_in
from d6.checks import Check
from d6.dark_side import Lure
from d6.odds import chance_to_beat
from d6.pools import Pool
from d6.power_use import Use
from d6.scene import Inputs, Manner
from d6.scripts import Hit
from d6.wounds import Harm
from play import initiative
from play.models.state import Station
from play.moves import attacks, rolling
from play.scenes import scene_at
from play.views.powers import _way
from powers.catalogue import built_in
from tests.cast import skill_stat
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import (
    NONE,
    armed,
    attack,
    enter,
    key,
    members,
    reaction,
    result,
    rolled,
    roster,
    ship,
    villain,
)
from tests.play.playing import JEDI, put_up, up, use
from tests.refusals import refused


@pytest.mark.parametrize("action", ["absorbing", "shields", "ambush", "command"])
def test_concentration_is_gone_after_any_action(table, action):
    ana = table.character(powers=["Concentration", "Absorb/Dissipate Energy"], **JEDI)
    squad = enter(table, villain(table, "Guard", "Rifle"), 2)
    use(ana, "Concentration", totals={}, answers={"Your state of mind": "Calm"})
    hit = {"attack": 30, "damage": 0}
    if action == "absorbing":
        attack(table, members(table, squad)[0], "Rifle", ana, totals=hit, answer=reaction("absorb"))
    elif action == "shields":
        (gull := ship(table, shields="2D")).seat(ana, [Station.SHIELDS], by=table.player)
        attack(table, members(table, squad)[0], "Rifle", gull, totals=hit)
    elif action == "ambush":
        attacks.ambush(table.campaign, by_the_party=True, by=table.gm, dice=Loaded())
    else:
        attack(table, squad, "Rifle", villain(table), command=Command(key(ana), 3), totals=hit, answer=NONE)
    assert up(ana) == []


@pytest.mark.parametrize(("dodge", "needed"), [("dodge", 10 + 5), ("full dodge", 10 + 13)])
def test_refusing_the_dark_side_makes_a_sent_bolt_harder_against_a_dodge_too(table, dodge, needed):
    ana = armed(table.character(powers=["Lightsaber Combat"], dsp=1, **JEDI), "Lightsaber")
    enter(table, thug := villain(table, "Thug", "Pistol"))
    enter(table, other := villain(table, "Other"))
    put_up(ana, "Lightsaber Combat")
    attack(table, thug, "Pistol", ana, totals={"attack": 13}, answer=reaction("parry", 18))
    scene = scene_at(roster(table), Inputs(), Loaded())
    aim = aim_in(scene, Attack(lure=Lure.REFUSED), Shot(key(ana), scene[key(ana)].arms["Parried bolt"], ()), key(other))
    option = next(each for each in aim.options if (each.manner is Manner.FULL) == (dodge == "full dodge"))
    assert odds_in(scene, aim, option).hit == chance_to_beat(aim.working.pool, Pool(3), needed - 10, scene.rules.wild)
    sent = attack(table, ana, "Parried bolt", other, lure=Lure.REFUSED, answer=reaction(dodge, 10))
    assert result(sent).needed == needed


def test_the_odds_against_a_group_are_against_its_best(table):
    dim = built_in()["Dim Another's Senses"]
    ana = table.character(powers=[dim.name], **JEDI)
    keys = key(villain(table, "Dull", perception="1D")), key(villain(table, "Keen", perception="5D"))
    at_table, attempt = roster(table), Use(dim, {"Proximity": "In sight"}, targets=2)
    odds = _way(attempt, at_table[key(ana)], [at_table[each] for each in keys], False).chances
    assert odds["Dull"] == odds["Keen"] < Fraction(3, 5)


def test_a_leader_needs_an_action_and_a_die_and_the_bonus_is_named(table):
    ana, squad = table.character(), enter(table, villain(table, "Guard", "Rifle"), 4)
    enter(table, officer := villain(table, "Officer", "Pistol"))
    enter(table, dazed := villain(table, "Dazed", perception="2D"))
    attack(table, officer, "Pistol", ana, totals={"attack": 1}, answer=NONE)
    for _ in range(2):
        attacks.deal(table.campaign, Hit(key(dazed), harm=Harm.STUNNED), by=table.gm)
    for leader, code in ((officer, Code.NO_ACTIONS_LEFT), (dazed, Code.BAD_POOL)):
        with refused(code):
            attack(table, squad, "Rifle", ana, command=Command(key(leader), 3), answer=NONE)
    command = Command(members(table, squad)[0], 3, Fraction(1, 3))
    move = attack(table, squad, "Rifle", ana, command=command, totals={"attack": 30}, answer=NONE)
    assert "+2 combined fire" in rolled(move, "0 attack")
    assert "+1 combined fire" in rolled(move, "0.0 damage")


def test_a_squad_rolls_for_its_side_whatever_befell_its_first(table):
    table.house_rules(initiative_by_side=True)
    squad = enter(table, villain(table, "Scout", perception="4D"), 2)
    enter(table, villain(table, "Thug", perception="3D+1"))
    attacks.deal(table.campaign, Hit(members(table, squad)[0], harm=Harm.WOUNDED), by=table.gm)
    initiative.roll_for_the_rest(table.campaign, by=table.gm, dice=Loaded())
    assert {place.initiative for place in roster(table).places} == {12}


def test_acrobatics_takes_five_points():
    assert Check.of(skill_stat("acrobatics")).most_character_points == 5


def test_a_powers_damage_takes_points_with_no_target_too(table):
    ana = table.character(powers=["Force Lightning"], **JEDI)
    asked = (roll.opposed.ask for roll in built_in()["Force Lightning"].rolls if roll.opposed)
    move = use(ana, "Force Lightning", answers={"Proximity": "In sight"} | dict.fromkeys(asked, 1), modifier=Pool(5))
    damage = move.rolls.get(label="Force Lightning damage")
    rolling.buy_a_die(ana, damage.pk, by=table.player, dice=Loaded())
    assert [each.total for each in move.rolls.filter(label__contains="damage")] == [9 + 3]
    assert ana.balances()["dsp"] == 1
