import pytest
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from d6.wounds import Wound
from play import fights
from play.models import Combatant, Roll
from play.models.state import Station
from play.moves import attacks, rounds
from tests.cast import fresh
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import (
    NONE,
    armed,
    attack,
    end_round,
    enter,
    key,
    members,
    reaction,
    result,
    results,
    rolled,
    roster,
    ship,
    state,
    trooper,
    villain,
)
from tests.refusals import refused

MISS = {"attack": 1}


@pytest.fixture
def ana(table):
    skills = {"starship gunnery": "5D", "starfighter piloting": "4D", "starship shields": "7D"}
    return armed(table.character(skills=skills, cp=5), "Pistol")


@pytest.fixture
def bo(table):
    return table.character("Bo", by=table.other)


def test_each_of_a_squad_has_the_sheets_dice_and_a_wound_track_of_their_own(table, ana):
    like = trooper(table)
    first, second, _ = members(table, enter(table, like, 3, order="react"))
    move = attack(
        table, ana, "Pistol", second, range="point-blank", totals={"attack": 30, "damage": 14}, by=table.player
    )
    assert "dodge 2D" in rolled(move, "0.0 reaction")
    assert [state(table, each).wound for each in (first, second, like)] == [Wound.UNHURT, Wound.WOUNDED, Wound.UNHURT]


@pytest.mark.parametrize(
    ("weapon", "reach", "order", "needed"),
    [
        ("Pistol", "point-blank", "react", 6),
        ("Pistol", "long", "react", 18),
        ("Pistol", "long", "full", 27),
        ("Lightsaber", "short", "react", 18),
    ],
)
def test_a_standing_order_makes_no_reaction_that_would_help_the_attacker(table, ana, weapon, reach, order, needed):
    first, _ = members(table, enter(table, trooper(table), 2, order=order))
    armed(ana, "Lightsaber")
    move = attack(table, ana, weapon, first, range=reach, totals={"attack": 9}, faces=[3] * 12)
    assert [each.needed for each in results(move)] == [needed]


def test_all_fire_is_one_entry_that_each_target_answers_once(table, ana, bo):
    squad = enter(table, trooper(table), 6)
    move = attack(table, squad, "Rifle", ana, bo)
    attacks.react(move, key(bo), reaction("dodge", 30), by=table.other, dice=Loaded())
    assert [each.target for each in results(move)] == [key(bo)] * 3
    attacks.react(move, key(ana), reaction("dodge", 20), by=table.gm, dice=Loaded())
    assert [each.needed for each in results(move)] == [20, 30] * 3
    assert Roll.objects.count() == 1
    with refused(Code.NO_ACTIONS_LEFT, "0 actions left"):
        attack(table, squad, "Rifle", ana)
    rounds.take_back_move(move, by=table.gm)
    assert [state(table, each).actions_left for each in (*members(table, squad), ana, bo)] == [1] * 8


def test_the_fallen_neither_fire_nor_are_fired_on(table, ana):
    squad = enter(table, trooper(table), 4)
    attack(table, ana, "Pistol", members(table, squad)[0], totals={"attack": 30, "damage": 30})
    move = attack(table, squad, "Rifle", ana, answer=NONE, totals={"attack": 30, "damage": 19})
    assert [each.harm for each in results(move)] == ["incapacitated"]
    assert {line["who"] for line in move.account} == {"Trooper #2", "Ana"}


def test_a_second_squad_of_one_kind_is_numbered_on(table, ana):
    like = trooper(table)
    squads = [enter(table, like, 2) for _ in range(2)]
    assert [roster(table)[each].name for each in members(table, squads[1])] == ["Trooper #3", "Trooper #4"]


def test_the_numbers_of_shown_squads_give_no_hidden_one_away(table, ana):
    def numbers(squad):
        return [roster(table)[each].name.removeprefix("Trooper #") for each in members(table, squad)]

    like = trooper(table)
    reserve, ambush = (enter(table, like, size, hidden=True) for size in (3, 2))
    patrol = enter(table, like, 2, hidden=False)
    assert numbers(patrol) == ["1", "2"]
    fights.change(ambush, by=table.gm, hidden=False)
    assert numbers(ambush) == ["3", "4"]
    assert numbers(reserve) == ["5", "6", "7"]
    assert numbers(enter(table, like, 2, hidden=True)) == ["8", "9"]


def test_how_many_makes_a_squad_of_a_character_from_the_form(table, ana, signed_in):
    like = trooper(table)
    signed_in(table.gm).post(reverse("join_fight", args=[table.campaign.pk]), {"character": like.pk, "how_many": 6})
    assert Combatant.objects.get(character=like).extras.count() == 6


@pytest.mark.parametrize(("field", "value"), [("strength", 2), ("how_many", 0), ("how_many", 21)])
def test_extras_who_could_not_be_hit_or_shown_are_refused(table, field, value):
    fights.start(table.campaign, by=table.gm)
    with pytest.raises(Refusal) as raised:
        fights.join(table.campaign, by=table.gm, name="Mynocks", **{field: value})
    assert raised.value.field == field


def test_dice_typed_as_damage_are_rolled_for_extras_too(table, signed_in):
    fights.start(table.campaign, by=table.gm)
    [extra] = members(table, fights.join(table.campaign, by=table.gm, name="Mynock"))
    signed_in(table.gm).post(reverse("deal_hit", args=[table.campaign.pk]), {"who": extra, "damage": "5D"})
    assert "damage taken 5D" in rolled(Roll.objects.get().move, "0.0 damage")


def test_an_encounter_is_prepared_unseen_and_started_in_one_tap_as_often_as_wanted(table, ana, signed_in):
    like = trooper(table)
    seen = fresh(table.campaign).revision
    ambush = fights.prepare(table.campaign, "Hangar", by=table.gm)
    fights.join(table.campaign, by=table.gm, character=like, how_many=3, hidden=False, encounter=ambush)
    assert fresh(table.campaign).revision == seen
    assert "Trooper" not in signed_in(table.player).get(reverse("screen", args=[table.campaign.pk])).text
    table.downtime(1)
    for _ in range(2):
        signed_in(table.gm).post(reverse("start_encounter", args=[ambush.pk]))
        places = roster(table).places
        assert sorted(len(place.members) for place in places) == [1, 3]
        assert not any(place.needs_initiative for place in places)
        fights.end(table.campaign, by=table.gm)


@pytest.fixture
def gull(table, ana):
    gull = ship(table, shields="2D", fire_control="1D+2")
    gull.seat(ana, list(Station), by=table.player)
    return gull


@pytest.fixture
def tie(table, gull):
    tie = ship(table, "TIE", gms=True, hull="2D", maneuverability="2D+1", piloting="5D", gunnery="3D")
    enter(table, tie, order="react")
    return tie


def test_a_gunner_adds_fire_control_and_a_gms_ship_dodges_with_its_own_crew(table, ana, tie):
    move = attack(table, ana, "Cannon", tie, by=table.player)
    assert "Cannon 6D+2" in rolled(move, "0 attack")
    assert "dodge 6D+1" in rolled(move, "0.0 reaction")


def test_the_pilot_is_asked_and_spends_the_action_and_the_dodge_stands_for_the_ship(table, ana, gull, tie):
    move = attack(table, tie, "Cannon", gull, difficulty=15, totals=MISS)
    assert "Cannon 5D" in rolled(
        attacks.react(move, key(gull), reaction("full dodge", 15), by=table.player), "0 attack"
    )
    assert "full dodge 6D" in rolled(move, "0.0 reaction")
    assert result(move).needed == 30
    assert state(table, ana).halted


@pytest.mark.parametrize(
    ("arcs", "struck", "hull"),
    [
        ([], "left", "6D"),
        (["back"], "back", "6D"),
        (["front", "back"], "back", "5D"),
        (["front", "back"], "left", "4D"),
    ],
)
def test_only_the_struck_arcs_shields_join_the_hull(table, gull, tie, arcs, struck, hull):
    gull.edit({"arcs": arcs}, by=table.player)
    move = attack(table, tie, "Cannon", gull, arc=struck, answer=NONE, totals={"attack": 30, "damage": 0})
    assert f"hull {hull}" in rolled(move, "0.0 resist")


@pytest.mark.parametrize(
    ("stations", "pool", "left"), [([Station.SHIELDS], "7D", 0), ([Station.SHIELDS, Station.GUNNER], "6D", 1)]
)
def test_shields_take_a_declared_action_of_one_who_has_no_other_station(table, ana, gull, tie, stations, pool, left):
    gull.seat(ana, stations, by=table.player)
    move = attack(table, tie, "Cannon", gull, totals={"attack": 30, "damage": 0})
    assert rolled(move, "0.0 shields").startswith(f"shields {pool}")
    assert state(table, ana).actions_left == left


@pytest.mark.parametrize(
    ("station", "answer", "arcs", "cause"),
    [
        (Station.GUNNER, NONE, [], "nobody is at that station"),
        (Station.SHIELDS, reaction("full dodge", 1), [], "Ana has no more actions"),
        (Station.SHIELDS, NONE, ["back"], "they are not set to cover the front"),
    ],
)
def test_the_log_says_why_shields_were_not_rolled(table, ana, gull, tie, station, answer, arcs, cause):
    gull.seat(ana, [Station.PILOT, station], by=table.player)
    gull.edit({"arcs": arcs}, by=table.player)
    move = attack(table, tie, "Cannon", gull, answer=answer, totals={"attack": 30, "damage": 0})
    assert f"no shields ({cause})" in move.rolls.get().outcome[0]


def test_a_volleys_like_results_are_counted(table, bo):
    move = attack(table, enter(table, trooper(table), 6), "Rifle", bo, answer=NONE, totals={"attack": 30, "damage": 0})
    assert move.outcome == ["Bo: hit ×4; unharmed; wounded ×3; now incapacitated."]


def test_shields_over_two_arcs_are_moderate_and_may_fail(table, gull, tie):
    gull.edit({"arcs": ["front", "back"]}, by=table.player)
    move = attack(table, tie, "Cannon", gull, answer=NONE, totals={"attack": 30, "damage": 0})
    attacks.overrule(move, "0.0 shields", 12, by=table.gm)
    assert "no shields this round (12 against 13)" in move.outcome[0]
    assert "hull 4D" in rolled(move, "0.0 resist")


def test_ion_ignores_shields_and_frozen_controls_neither_fire_nor_dodge(table, ana, gull):
    raider = ship(table, "Raider", gms=True, ion=True)
    enter(table, raider)
    move = attack(table, raider, "Cannon", gull, answer=reaction("", resist=10), totals={"attack": 30, "damage": 14})
    assert "hull 4D" in rolled(move, "0.0 resist")
    end_round(table)
    assert "Cannon" not in roster(table).arms(key(ana))
    assert not attack(table, raider, "Cannon", gull, totals=MISS).waiting
    end_round(table)
    end_round(table)
    assert "Cannon" in roster(table).arms(key(ana))


@pytest.mark.parametrize(("margin", "dice"), [(4, "1D"), (9, "3D"), (13, "6D"), (16, "12D")])
def test_damage_reaches_those_aboard(table, ana, bo, gull, tie, margin, dice):
    gull.seat(bo, [], by=table.other)
    move = attack(
        table, tie, "Cannon", gull, answer=reaction("", resist=10), totals={"attack": 30, "damage": 10 + margin}
    )
    assert f"damage aboard {dice}" in rolled(move, "0.0 aboard 1 damage")
    assert (
        state(table, bo).wound is {4: Wound.UNHURT, 9: Wound.UNHURT, 13: Wound.INCAPACITATED, 16: Wound.KILLED}[margin]
    )


def test_a_speeder_against_a_walker(table, ana):
    speeder = ship(table, "Speeder", gms=True, scale="speeder", gun="3D+1", fire_control="0D", hull="2D")
    walker = ship(table, "Walker", gms=True, scale="walker", fire_control="0D", hull="6D")
    shot = attack(table, speeder, "Cannon", walker, answer=NONE)
    assert "Cannon 6D" in rolled(shot, "0 attack")
    assert "damage 3D+1" in rolled(shot, "0.0 damage")
    assert "hull 8D" in rolled(shot, "0.0 resist")
    reply = attack(table, walker, "Cannon", speeder, answer=reaction("dodge"), totals={"attack": 99})
    assert "dodge 7D" in rolled(reply, "0.0 reaction")  # after its shot, so as an extra action
    assert "damage 7D" in rolled(reply, "0.0 damage")


def test_a_standing_dodge_gains_the_scale_of_a_later_and_larger_attacker(table, ana):
    walker = ship(table, "Walker", gms=True, scale="walker")
    attack(table, villain(table, "Thug", "Pistol"), "Pistol", ana, answer=reaction("dodge", 10), totals=MISS)
    assert result(attack(table, walker, "Cannon", ana, totals=MISS)).needed == 10 + 4 * 3


def test_a_flight_takes_one_place_and_each_ship_its_own_damage(table, ana, gull):
    like = ship(table, "TIE", gms=True, hull="2D")
    first, second = members(table, flight := enter(table, like, 2))
    attack(table, ana, "Cannon", first, totals={"attack": 30, "damage": 40})
    assert [state(table, each).is_down for each in (first, second, like)] == [True, False, False]
    assert len(results(attack(table, flight, "Cannon", gull, answer=NONE, totals=MISS))) == 1


def test_only_one_flies_a_ship(table, ana, bo, gull):
    gull.seat(bo, ["pilot", "gunner"], by=table.other)
    assert roster(table)[gull.key].craft.pilot == key(bo)
    assert "Cannon" in roster(table).arms(key(ana))
