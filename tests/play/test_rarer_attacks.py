"""The rules of a fight hold for the rarer weapons and targets too."""

from dataclasses import replace

import pytest
from django.http import QueryDict

from campaigns.refusal import Code
from characters.models import Weapon
from d6.aims import Command
from d6.condition import Active
from d6.gear import parse_damage
from d6.healing import Remedy
from d6.odds import chance, chance_to_beat
from d6.pools import Pool
from d6.rolls import WildDie
from d6.scripts import Hit
from d6.ships import Fault, HullDamage, Wear
from d6.wounds import Harm, Wound
from play import fights, initiative
from play.aiming import Aiming
from play.forms.attack import AttackForm
from play.models.state import Station
from play.moves import attacks, turns, wounds
from play.stations import Situation, stations
from tests.api.bots import Bot
from tests.cast import fresh
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import (
    NONE,
    armed,
    attack,
    end_round,
    enter,
    key,
    line_up,
    members,
    reaction,
    result,
    results,
    rolled,
    roster,
    ship,
    state,
    villain,
)
from tests.play.playing import JEDI, put_up
from tests.refusals import refused

SURE = {"attack": 60, "damage": 60}


def holding(table, character, skill, damage):
    weapon = Weapon(character=character, name="Odd", skill=skill)
    weapon.damage = parse_damage(damage)
    weapon.add(by=table.gm)
    return character


def enhanced(table):
    ana = table.character(powers=["Enhance Attribute"], **JEDI)
    row = roster(table).row(key(ana))
    row.change(replace(row.condition, powers=(Active("Enhance Attribute", 1, rounds=3, attribute="dexterity"),)), None)
    return ana


def odds(table, who, query):
    form = AttackForm(QueryDict(query), who=key(who), roster=roster(table), member=table.campaign.member(table.gm))
    return {mark.fighter.name: mark.odds for mark in Aiming(form).marks}


def test_a_tractor_beam_does_the_hull_no_damage(table):
    hunter, prey = ship(table, "Hunter", gms=True), ship(table, shields="2D")
    hunter.mount({"name": "2 Tractor Beam Projectors", "skill": "starship gunnery", "damage": 18}, by=table.gm)
    assert odds(table, hunter, "weapon=2 Tractor Beam Projectors")["Gull"].wound == 0
    move = attack(table, hunter, "2 Tractor Beam Projectors", prey, totals=SURE)
    assert fresh(prey).wear == Wear()
    assert move.outcome[-1].endswith("for the GM to judge (entangle damage 60 against 12).")
    assert "undamaged" not in move.outcome[-1]


def test_nor_does_a_weapon_on_stun(table):
    move = attack(table, villain(table, "Thug", "Pistol"), "Pistol", ship(table), totals=SURE, on_stun=True)
    assert result(move).harm == "undamaged"


def test_an_ion_cannons_odds_are_those_of_ionizing(table):
    ship(table)
    shown = odds(table, ship(table, "Hunter", gms=True, ion=True), "")["Gull"]
    assert shown.wound == shown.hit * chance_to_beat(Pool(5), Pool(4), 0, WildDie.COUNT)


@pytest.mark.parametrize("wear", [{"faults": (Fault.NO_POWER,)}, {"moves_lost": 4}])
def test_a_ship_that_cannot_move_does_not_dodge(table, wear):
    (adrift := ship(table, gms=True)).mark_wear(wear, by=table.gm)
    with refused(Code.INVALID, "Open to them: nothing"):
        attack(table, ship(table, "Hunter", gms=True), "Cannon", adrift, answer=reaction("dodge"))
    assert "dodge" not in stations(fresh(adrift), roster(table)[adrift.key].actor, Situation())


def test_frozen_controls_bar_the_same_rolls_on_the_ships_card(table):
    (gull := ship(table, shields="2D")).mark_wear({"frozen_for": 2}, by=table.gm)
    offered = stations(fresh(gull), roster(table)[key(table.character())].actor, Situation())
    assert {name.partition(":")[0] for name in offered} == {"pilot", "hull", "damage"}


def test_a_ships_dodge_and_shields_from_before_a_fight_do_not_stand_in_it(table):
    gull = ship(table, shields="2D")
    gull.seat(table.character(skills={"starship shields": "6D"}), list(Station), by=table.player)
    hit = {"attack": 9, "damage": 0}
    attack(table, ship(table, "Hunter", gms=True), "Cannon", gull, totals=hit, answer=reaction("dodge", 4))
    assert state(table, gull).shielded
    fights.start(table.campaign, by=table.gm)
    assert state(table, gull).reactions == ()
    assert state(table, gull).shielded is None


def test_a_dodge_that_stands_gains_the_scale_of_a_later_blast(table):
    ana, gunner = table.character(), holding(table, villain(table, "Gunner", "Pistol"), "blaster", "5D/4D walker-scale")
    attack(table, gunner, "Pistol", ana, totals={"attack": 1}, answer=reaction("dodge", 10))
    pool = Pool.of(roster(table)[key(gunner)].actor.sheet.attribute("dexterity"))
    shown = odds(table, gunner, "weapon=Odd")["Ana"].hit
    assert shown == chance_to_beat(pool, Pool(), 10, WildDie.COUNT, 4)
    assert result(attack(table, gunner, "Odd", ana, totals={"attack": 15})).needed == 10 + 12


def test_a_blast_is_one_throw_in_whatever_order_its_targets_come(table):
    thug, ana, gull = villain(table, "Thug", "Grenade", skills={"grenade": "4D"}), table.character(), ship(table)
    shown = odds(table, thug, f"band-{key(ana)}=0&band-{gull.key}=0&band-nobody=0")
    assert shown["Gull"].hit == chance(Pool(4), 8)
    for targets, pool in (((gull, ana), "4D"), ((ana, gull), "4D"), ((gull,), "10D")):
        move = attack(table, thug, "Grenade", *targets, totals={"attack": 1}, answer=NONE)
        assert f"Grenade {pool}" in rolled(move, "0 attack")


def test_a_blade_that_only_stuns_does_no_more_to_its_wielder(table):
    pupil = holding(table, table.character(), "lightsaber", "9D stun")
    attack(table, pupil, "Odd", villain(table), totals={"attack": 1}, answer=NONE)
    assert state(table, pupil).wound is Wound.UNHURT
    assert state(table, pupil).knocked_out


def test_an_ion_bolt_that_is_sent_on_stays_one(table):
    ana = armed(table.character(powers=["Lightsaber Combat"], **JEDI), "Lightsaber")
    jawa = holding(table, villain(table, "Jawa"), "blaster", "4D ion")
    put_up(ana, "Lightsaber Combat")
    attack(table, jawa, "Odd", ana, totals={"attack": 13}, answer=reaction("parry", 18))
    assert result(attack(table, ana, "Parried bolt", jawa, totals=SURE, answer=NONE)).harm == "unharmed"


def test_a_wound_that_was_marked_can_be_ruled_a_miss(table):
    move = wounds.mark_harm(ana := table.character(), Harm.WOUNDED, by=table.player)
    attacks.overrule(move, "0.0", "miss", by=table.gm)
    assert state(table, ana).wound is Wound.UNHURT


def test_a_volley_stops_at_one_who_falls_with_a_power_still_running_and_keeps_its_shots(table):
    table.house_rules(counts_shots=True)
    ana = enhanced(table)
    squad = enter(table, armed(villain(table, "Guard"), "Rifle", ammo=9), 2)
    move = attack(table, squad, "Rifle", ana, totals={"attack": 30, "damage": 20, "resist": 10}, answer=NONE)
    assert [each.harm for each in results(move)] == ["incapacitated"]
    assert [state(table, each).fired for each in members(table, squad)] == [(("Rifle", 1),), ()]


def test_those_who_combine_their_fire_take_no_other_turn_in_the_round(table):
    ana, squad = table.character(), enter(table, villain(table, "Guard", "Rifle", perception="4D"), 3)
    *fresh_ones, last = members(table, squad)
    turns.declare(table.campaign, squad.key, 2, by=table.gm)
    turns.pass_turn(table.campaign, last, by=table.gm)
    move = attack(table, squad, "Rifle", ana, command=Command(fresh_ones[0], 3), totals={"attack": 1}, answer=NONE)
    assert "leads 2" in " ".join(move.outcome)
    assert [state(table, each).actions_left for each in members(table, squad)] == [0, 0, 1]


def test_hours_in_bacta_outlast_a_stun(table):
    ana = table.character()
    for harm in (Harm.STUNNED, Harm.KNOCKED_OUT, Harm.WOUNDED):
        wounds.mark_harm(ana, harm, by=table.gm)
    wounds.be_treated(ana, Remedy.BACTA, 10, by=table.gm, dice=Loaded())
    assert state(table, ana).stuns == ()
    assert not state(table, ana).knocked_out


def test_the_order_does_not_wait_for_one_who_falls_with_a_power_still_running(table):
    ana = enhanced(table)
    fights.start(table.campaign, by=table.gm)
    line_up(table, 10)
    wounds.mark_harm(ana, Harm.INCAPACITATED, by=table.gm)
    end_round(table)
    assert initiative.whose_turn(roster(table).places) is None
    with refused(Code.NO_ACTIONS_LEFT):
        turns.stand_up(table.campaign, key(ana), by=table.player)


def test_a_hit_on_a_wreck_does_nothing_more_to_those_who_were_aboard(table):
    ana, wreck = table.character(), ship(table)
    wreck.seat(ana, [], by=table.player)
    wreck.mark_wear({"damage": HullDamage.DESTROYED}, by=table.gm)
    attacks.deal(table.campaign, Hit(key(wreck), Pool(0, 30)), by=table.gm, resisted=25)
    assert state(table, ana).wound is Wound.UNHURT


def test_the_api_calls_the_felled_down_though_a_power_is_running(table):
    row = roster(table).row(key(enhanced(table)))
    row.change(replace(row.condition, wound=Wound.INCAPACITATED), None)
    [ana] = Bot(table.player).read(f"/campaigns/{table.campaign.pk}/table")["fighters"]
    assert ana["down"]


def test_a_gunner_in_a_fight_on_foot_is_offered_their_own_weapon_first(table):
    ana = armed(table.character(), "Rifle")
    ship(table).seat(ana, [Station.GUNNER], by=table.player)
    enter(table, villain(table), hidden=False)
    form = AttackForm(QueryDict(), who=key(ana), roster=roster(table), member=table.campaign.member(table.player))
    assert (form.arm.name, next(iter(form.arms))) == ("Rifle", "Cannon")


def test_a_flight_is_offered_its_volley_though_one_of_it_has_lost_its_gun(table):
    ship(table)
    flight = enter(table, ship(table, "TIE", gms=True), 2)
    row = roster(table).row(members(table, flight)[0])
    row.change(replace(row.condition, wear=Wear(guns_out=("Cannon",))), None)
    assert odds(table, flight, "")["Gull"].hit > 0


def test_a_target_who_is_aboard_a_ship_is_marked_so(table):
    ship(table).seat(table.character(), [Station.GUNNER], by=table.player)
    enter(table, thug := villain(table), hidden=False)
    form = AttackForm(QueryDict(), who=key(thug), roster=roster(table), member=table.campaign.member(table.gm))
    assert {mark.fighter.name: mark.aboard for mark in Aiming(form).marks} == {"Ana": "Gull", "Gull": ""}
