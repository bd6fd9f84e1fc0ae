"""Each power that changes somebody's numbers, and what is true of them all."""

import re
from dataclasses import replace
from fractions import Fraction
from html import unescape
from itertools import product
from math import prod

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.house_rules.powers import CampaignPowers
from characters.undo import undoing
from d6.aims import Attack
from d6.checks import INITIATIVE, Check
from d6.dark_side import Lure
from d6.difficulty import Level
from d6.effects import DICE_OF_DAMAGE
from d6.odds import chance
from d6.pools import Pool
from d6.power_effects import in_words, taps
from d6.power_targets import chance_against
from d6.power_use import Use, usual_answers
from d6.scripts import Hit
from d6.stats import Kind, Stat
from d6.wounds import Harm, Wound
from play.moves import attacks, powers, rounds, turns, wounds
from play.scenes import Stored
from powers.catalogue import built_in
from tests.cast import fresh, skill_stat
from tests.characters.own_powers import QUENCH
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import (
    armed,
    end_round,
    enter,
    key,
    members,
    reaction,
    rolled,
    roster,
    ship,
    state,
    trooper,
    villain,
)
from tests.play.playing import JEDI, points, take_damage, up
from tests.refusals import refused

ROWS = """Absorb/Dissipate Energy, Accelerate Another's Healing, Affect Mind, Alert Sense, Battle Meditation,
Blind Sense, Burst of Speed, Control Another's Pain, Control Mind, Create Force Storms, Detoxify Poison in Another,
Dim Another's Senses, Drain Life Essence, Emptiness, Enhanced Coordination, Feed on the Dark Side, Force Harmony,
Force Lightning, Force of Will, Force Push, Greater Force Shield, Hibernation Trance, Inflict Pain, Injure/Kill,
Kinetic Combat, Life Bond, Lightsaber Combat, Merge Senses, Place Another in Hibernation Trance, Projected Fighting,
Rage, Redirect Energy, Remain Conscious, Remove Another's Fatigue, Remove Fatigue, Return Another to Consciousness,
Telekinesis, Telekinetic Kill, Transfer Force, Transfer Life, Up the Walls""".replace("\n", " ").split(", ")
DIM, LIGHTNING = "Dim Another's Senses", "Force Lightning"
SURE = dict.fromkeys(("control", "sense", "alter"), 90)
RESISTS = 9  # 3D, with every die a 3


@pytest.fixture
def ana(table):
    return table.character("Ana", **JEDI, powers=[*ROWS, "Control Pain"])


@pytest.fixture
def bo(table):
    return table.character("Bo", by=table.other, cp=5, skills={"blaster": "6D+1"})


@pytest.fixture
def thug(table):
    """In a fight, and in sight."""
    enter(table, character := villain(table))
    return character


def attempt(table, who, name, answers=None, **choices):
    use = Use(built_in()[name], lure=Lure.REFUSED, refusal_levels=0, **choices)
    return replace(use, answers=usual_answers(use, actor(table, who), answers or {}))


def cast(table, who, name, *targets, totals=SURE, faces=(), willing=False, **choices):
    """With real dice that are sure to make it, unless `totals` says otherwise."""
    use, how = attempt(table, who, name, **choices), {"by": table.gm, "dice": Loaded(*faces)}
    totals = totals and SURE | totals
    if targets:
        return powers.use_power(who, use, list(map(key, targets)), totals=totals, willing=willing, **how)
    return powers.use_power(who, use, totals=totals, **how)


def tap(table, who, name, words, *targets, margin=0):
    power = built_in()[name]
    [condition] = {effect.only_if for effect in power.effects if words in effect.only_if}
    return powers.grant(who, power, condition, list(map(key, targets)), by=table.gm, margin=margin, dice=Loaded())


def actor(table, who):
    return roster(table)[key(who)].actor


def pool(table, who, check):
    check = Check.of(skill_stat(check)) if isinstance(check, str) else check
    return str(check.working(actor(table, who)).pool)


def force(skill):
    return Check.of(Stat(Kind.FORCE, skill))


def under(table, who):
    return [in_words(each, each.since) for each in state(table, who).imposed]


def running(table, who):
    mine = actor(table, who)
    return [str(each) for active, power in mine.powers for each in mine.effects_of(active, power)]


def hurt(table, who, harm):
    return attacks.deal(table.campaign, Hit(key(who), harm=harm), by=table.gm)


def page(client, user, route, *args):
    client.force_login(user)
    response = client.get(reverse(route, args=args), follow=True)
    assert response.status_code == 200
    return unescape(response.content.decode())


def test_all_41_have_effects():
    assert len(set(ROWS)) == 41
    assert [name for name in ROWS if not built_in()[name].effects] == []


def test_the_gm_can_apply_every_tap_of_every_power(table, ana, thug):
    for power in built_in().values():
        for each in taps(Use(power)):
            move = powers.grant(ana, power, each.condition, [key(thug)], by=table.gm, margin=each.margin)
            assert move.outcome, each
            rounds.take_back_move(move, by=table.gm)


# Damage


def test_lightning_is_half_of_alter_and_passes_armor(table, ana):
    move = cast(table, ana, LIGHTNING, trooper(table))
    assert rolled(move, "0.0 damage").startswith("damage 3D:")
    assert rolled(move, "0.0 resist").startswith("Strength without armor 2D:")
    assert points(ana)[2] == 1


@pytest.mark.parametrize(("total", "stuns"), [(13 + 9, 0), (13 + 8, 1)])
def test_absorbing_takes_moderate_plus_the_damage(table, ana, total, stuns):
    dark = villain(table, "Dark", **JEDI, powers=[LIGHTNING])
    move = cast(table, dark, LIGHTNING, ana, faces=[3] * 6 + [3, 3, 3])
    attacks.react(move, key(ana), reaction("absorb", total, resist=7), by=table.player, dice=Loaded())
    assert len(state(table, ana).stuns) == stuns


@pytest.mark.parametrize("name", ["Injure/Kill", "Telekinetic Kill"])
@pytest.mark.parametrize(
    ("margin", "wound"),
    [(3, Wound.UNHURT), (4, Wound.WOUNDED), (9, Wound.INCAPACITATED), (13, Wound.MORTALLY_WOUNDED), (16, Wound.KILLED)],
)
def test_the_alter_roll_is_damage_against_the_resisting_roll(table, ana, bo, name, margin, wound):
    cast(table, ana, name, bo, totals={"alter": RESISTS + margin})
    assert state(table, bo).wound is wound


def test_inflict_pain_stuns_and_takes_this_round_and_the_next(table, ana, thug):
    cast(table, ana, "Inflict Pain", thug, totals={"alter": RESISTS + 2})  # just made, with 2 for proximity
    assert len(state(table, thug).stuns) == 1
    for held in ("held by Ana's Inflict Pain", "held by Ana's Inflict Pain", ""):
        assert actor(table, thug).helplessness == held
        end_round(table)


def test_inflict_pain_at_worst_knocks_out(table, ana, bo):
    cast(table, ana, "Inflict Pain", bo)
    assert state(table, bo).knocked_out
    assert state(table, bo).wound is Wound.UNHURT


def test_force_push_is_one_roll_a_die_down_for_each_further_target(table, ana, bo, thug):
    move = cast(table, ana, "Force Push", thug, bo, totals=None, faces=[1, 1, 2, 5, 5, 5])
    assert "alter for Force Push 5D:" in rolled(move, "0 alter")
    assert Stored.of(move).outcome.margins == {key(thug): 11, key(bo): 0}
    assert state(table, thug).prone
    assert "thrown back: 5 m" in " ".join(move.outcome)
    assert "0.0 damage" not in Stored.of(move).rolls


@pytest.mark.parametrize(("margin", "dice"), [(5, 2), (6, 3), (11, 4), (16, 5), (21, 6)])
def test_force_push_hurts_only_on_a_collision(table, ana, bo, margin, dice):
    move = tap(table, ana, "Force Push", "solid", bo, margin=margin)
    assert rolled(move, "0.0 damage").startswith(f"damage {dice}D:")


@pytest.mark.parametrize(
    ("weight", "dice"), [("1 kg", 1), ("10 kg", 2), ("100 kg", 4), ("1 tonne", 5), ("100 tonnes", 11)]
)
def test_telekinesis_hits_by_weight_and_scale(table, ana, weight, dice):
    cast(table, ana, "Telekinesis", answers={"Weight": f"Up to {weight}"})
    use = Use(built_in()["Telekinesis"], purpose="To hit someone with the object")
    move = powers.use_power(ana, use, [key(villain(table))], by=table.gm, totals=SURE, dice=Loaded())
    assert rolled(move, "0.0 damage").startswith(f"damage {dice}D:")


@pytest.mark.parametrize(("willing", "lifted"), [(True, ["is held in the air"]), (False, [])])
def test_lifting_the_unwilling_adds_their_roll(table, ana, bo, willing, lifted):
    cast(table, ana, "Telekinesis", bo, willing=willing, totals={"alter": 3 + 2 + RESISTS - 1})
    assert under(table, bo) == lifted


def test_a_force_storm_does_its_chosen_dice_at_capital_scale_and_can_turn_on_its_maker(table, ana):
    move = cast(table, ana, "Create Force Storms", ship(table), answers={DICE_OF_DAMAGE: 2})
    assert rolled(move, "0.0 damage").startswith("damage 8D:")
    assert rolled(tap(table, ana, "Create Force Storms", "maker"), "0.0 damage").startswith("damage 14D:")
    assert state(table, ana).wound is Wound.KILLED


def test_a_redirected_bolt_does_its_own_dice_unless_dodged(table, ana):
    target = villain(table)
    with pytest.raises(Refusal, match=DICE_OF_DAMAGE):
        cast(table, ana, "Redirect Energy", target)
    dodged = cast(table, ana, "Redirect Energy", target, answers={DICE_OF_DAMAGE: 4}, totals={"alter": 5})
    assert Stored.of(dodged).outcome.margins == {}
    move = cast(table, ana, "Redirect Energy", target, answers={DICE_OF_DAMAGE: 4})
    assert rolled(move, "0.0 damage").startswith("damage 4D:")


def test_lightsaber_combat_sends_a_bolt_on_with_its_own_damage(table, ana, thug):
    cast(table, armed(ana, "Lightsaber"), "Lightsaber Combat")
    row = roster(table).row(key(ana))
    row.change(replace(row.condition, parried=((15, ""),)), None)
    [bolt] = (arm.name for arm in roster(table).arms(key(ana)).values() if arm.is_parried)
    how = {"by": table.gm, "totals": {"attack": 40}, "dice": Loaded()}
    move = attacks.attack(table.campaign, key(ana), bolt, [(key(thug), 0)], Attack(), **how)
    assert "5D:" in rolled(move, "0.0 damage")


def test_an_illusory_death_knocks_out_with_no_wound(table, ana, bo):
    cast(table, ana, "Affect Mind", bo)
    assert not state(table, bo).knocked_out
    tap(table, ana, "Affect Mind", "death", bo)
    assert state(table, bo).knocked_out
    assert state(table, bo).wound is Wound.UNHURT


@pytest.mark.parametrize(("alter", "wound"), [(90, Wound.UNHURT), (1, Wound.WOUNDED)])
def test_failing_to_detoxify_wounds_the_patient(table, ana, bo, alter, wound):
    cast(table, ana, "Detoxify Poison in Another", bo, totals={"alter": alter})
    assert state(table, bo).wound is wound


def test_a_power_for_one_target_refuses_two(table, ana, bo):
    with pytest.raises(Refusal, match="one target"):
        cast(table, ana, LIGHTNING, bo, villain(table))
    assert points(ana)[2] == 0


# Pools


@pytest.mark.parametrize(("margin", "left"), [(0, "3D−1"), (6, "3D−2"), (11, "2D"), (16, "1D"), (21, "0D")])
def test_dimmed_senses_go_by_the_margin(table, ana, bo, margin, left):
    cast(table, ana, DIM, bo, totals={"alter": RESISTS + margin})
    assert pool(table, bo, "search") == left
    assert pool(table, bo, "blaster") == "6D+1"


def test_the_log_says_once_how_far_senses_are_dimmed(table, ana, bo):
    said = " ".join(cast(table, ana, DIM, bo, totals={"alter": RESISTS + 21}).outcome)
    assert said.count("−3D") == 1


def test_the_best_of_a_group_resists_dimming_for_all_and_each_adds_3(table, ana, bo):
    sharp = villain(table, perception="5D")
    move = cast(table, ana, DIM, bo, sharp, totals={"alter": 15})
    assert [roll.who for slot, roll in Stored.of(move).rolls.items() if "will" in slot] == [key(sharp)]
    assert Stored.of(move).outcome.margins == {key(bo): 0, key(sharp): 0}
    assert "90 against 13, 15 against 15" in " ".join(move.outcome)


def test_battle_meditation_moves_a_die_per_4_and_leaves_1d(table, bo):
    master = table.character("Nomi", control="4D", sense="8D+2", alter="4D", powers=["Battle Meditation"])
    enter(table, strong := villain(table, strength="4D"))
    squad = members(table, enter(table, trooper(table), 2))
    cast(table, master, "Battle Meditation", bo, strong, *squad, attribute="dexterity", enemy_attribute="strength")
    assert pool(table, bo, "blaster") == "8D+1"
    assert pool(table, strong, "brawling") == "2D"
    assert [pool(table, each, "brawling") for each in squad] == ["1D", "1D"]


def test_battle_meditation_that_sows_confusion_leaves_the_tide_alone(table, ana, bo, thug):
    answers = {"You sow confusion instead": True}
    cast(table, ana, "Battle Meditation", bo, thug, answers=answers, attribute="dexterity")
    tap(table, ana, "Battle Meditation", "highest", bo, thug)
    assert under(table, thug) == ["attacks their own side"]
    assert under(table, bo) == []
    powers.drop_power(ana, built_in()["Battle Meditation"], by=table.player)
    assert under(table, thug) == []


def test_coordination_adds_a_die_per_3_of_their_own_and_a_new_roll_changes_the_skills(table, ana, bo):
    cast(table, ana, "Enhanced Coordination", bo, skills=("blaster", "dodge"))
    assert pool(table, bo, "blaster") == "8D+1"
    assert pool(table, bo, "dodge") == "4D"
    cast(table, ana, "Enhanced Coordination", bo, skills=("brawling",))
    assert under(table, bo) == ["+1D to brawling"]


@pytest.mark.parametrize(("margin", "resists"), [(9, "3D"), (10, "5D")])
def test_a_greater_shield_made_by_10_is_shared(table, ana, bo, margin, resists):
    cast(
        table,
        ana,
        "Greater Force Shield",
        bo,
        totals={"alter": Level.VERY_DIFFICULT.number(table.campaign.rules.pick) + margin},
    )
    assert pool(table, bo, Check.resisting("energy")) == resists
    assert pool(table, ana, Check.resisting("energy")) == "5D"


def test_harmony_is_5d_for_each_in_the_link_and_can_break_a_foes_powers(table, ana, bo):
    dark = villain(table, "Dark", **JEDI, powers=[DIM])
    cast(table, dark, DIM, bo, totals={"alter": RESISTS})
    cast(table, ana, "Force Harmony", bo)
    assert under(table, ana) == ["+10D to resisting powers"]
    tap(table, ana, "Force Harmony", "dark power", dark)
    assert up(dark) == []
    assert pool(table, bo, Check.resisting_a_power(actor(table, bo))) == "13D"


def test_force_of_will_adds_willpower_until_it_is_battered_but_not_against_lightning(table):
    jedi = table.character(**JEDI, skills={"willpower": "4D"}, powers=["Force of Will"])
    dark = villain(table, "Dark", **JEDI, powers=[LIGHTNING, "Injure/Kill"])
    cast(table, jedi, "Force of Will")
    assert " 10D:" in rolled(cast(table, dark, "Injure/Kill", jedi, totals={"alter": 1}), "0.0 will")
    assert " 6D:" in rolled(cast(table, dark, LIGHTNING, jedi, totals={"alter": 1}), "0.0 will")
    for _ in range(2):
        tap(table, jedi, "Force of Will", "willpower")
    assert " 8D:" in rolled(cast(table, dark, "Injure/Kill", jedi, totals={"alter": 1}), "0.0 will")
    rounds.end_round(jedi, by=table.player)
    powers.drop_power(jedi, built_in()["Force of Will"], by=table.player)
    assert pool(table, jedi, "willpower") == "2D"


@pytest.mark.parametrize(("name", "fallen"), [("Emptiness", False), ("Rage", True)])
def test_a_trance_adds_its_roll_to_others_powers(table, ana, name, fallen):
    sleeper = table.character("Cy", **JEDI, fallen=fallen, powers=[name])
    cast(table, sleeper, name, totals={"control": 20}, hours=1)
    assert "90 against 30, 90 against 18" in cast(table, ana, DIM, sleeper).outcome[0]
    powers.come_out(sleeper, built_in()[name], by=table.player)
    assert "90 against 10," in cast(table, ana, DIM, sleeper).outcome[0]


def test_the_blast_out_of_a_rage_is_a_die_per_3_of_its_margin(table, ana, bo):
    assert rolled(tap(table, ana, "Rage", "3 m", bo, margin=8), "0.0 damage").startswith("damage 2D:")


def test_alert_sense_adds_its_roll_to_perception_and_is_resisted_at_half(table, ana):
    cast(table, ana, "Alert Sense", totals={"sense": 25})
    assert pool(table, ana, INITIATIVE) == "3D+25"
    move = cast(table, ana, "Alert Sense", villain(table, perception="5D"), purpose="To notice someone who comes near")
    assert " 2D:" in rolled(move, "0.0 will")


@pytest.mark.parametrize(("margin", "move", "lasts"), [(8, "+5", 4), (9, "+10", 3), (21, "+15", 2)])
def test_a_burst_of_speed_lasts_by_its_margin_and_a_point_adds_a_round(table, ana, margin, move, lasts):
    cast(table, ana, "Burst of Speed", totals={"control": 13 + margin})
    powers.prolong(ana, built_in()["Burst of Speed"], by=table.player)
    for _ in range(lasts + 1):
        assert running(table, ana) == [f"{move} to Move"]
        rounds.end_round(ana, by=table.player)
    assert running(table, ana) == []


def test_draining_gives_points_and_at_its_peak_dice_by_the_victims(table, ana):
    name = "Drain Life Essence"
    cast(table, ana, name, answers={"Victims": "1,001 to 50,000"})
    tap(table, ana, name, "peak")
    assert under(table, ana) == ["+3D+2 to Force rolls"]
    tap(table, ana, name, "time")
    assert points(ana)[1] == 3
    powers.drop_power(ana, built_in()[name], by=table.player)
    assert under(table, ana) == []


def test_feeding_gives_a_force_point_that_can_be_taken_back(table, ana):
    move = tap(table, ana, "Feed on the Dark Side", "nearby")
    assert points(ana)[1] == 3
    rounds.take_back_move(move, by=table.gm)
    assert points(ana)[1] == 2


def test_fatigue_outlasts_the_power_until_another_lifts_it(table, ana):
    tired = table.character("Cy", **JEDI, powers=["Remove Fatigue"])
    cast(table, tired, "Remove Fatigue")
    tap(table, tired, "Remove Fatigue", "second")
    rounds.end_round(tired, by=table.player)
    powers.drop_power(tired, built_in()["Remove Fatigue"], by=table.player)
    assert pool(table, tired, "dodge") == "2D"
    cast(table, ana, "Remove Another's Fatigue", tired)
    assert pool(table, tired, "dodge") == "3D"


@pytest.mark.parametrize(
    ("name", "words", "skill"), [("Blind Sense", "blind", "sense"), ("Life Bond", "forming", "control")]
)
def test_a_standing_penalty_to_one_force_skill(table, ana, name, words, skill):
    tap(table, ana, name, words)
    assert pool(table, ana, force(skill)) == "5D"
    assert pool(table, ana, force("alter")) == "6D"


def test_a_life_bond_shares_injuries_a_level_lower_and_grief(table, ana, bo):
    tap(table, ana, "Life Bond", "is incapacitated", bo)
    assert state(table, bo).wound is Wound.WOUNDED
    assert state(table, ana).wound is Wound.UNHURT
    tap(table, ana, "Life Bond", "dies")
    assert pool(table, ana, "dodge") == "2D"


# Injuries, and who can act


def test_accelerated_healing_is_two_rolls_at_plus_2_on_that_day(table, ana, bo):
    hurt(table, bo, Harm.MORTALLY_WOUNDED)
    cast(table, ana, "Accelerate Another's Healing", bo)
    for _ in range(2):
        assert wounds.heal_naturally(bo, by=table.other, dice=Loaded(2, 2, 2)).rolls.get().total == 8
    with refused(Code.TOO_SOON):
        wounds.heal_naturally(bo, by=table.other)
    table.downtime(1)
    assert under(table, bo) == []


def test_anothers_pain_is_controlled_from_the_next_round_until_a_new_wound(table, ana, bo, thug):
    hurt(table, bo, Harm.WOUNDED)
    cast(table, ana, "Control Another's Pain", bo)
    assert pool(table, bo, "dodge") == "2D"
    end_round(table)
    assert pool(table, bo, "dodge") == "3D"
    hurt(table, bo, Harm.WOUNDED)
    assert pool(table, bo, "dodge") == "1D"


def test_a_sheet_says_that_an_effect_has_yet_to_begin(table, client, ana, bo, thug):
    cast(table, ana, "Control Another's Pain", bo)
    assert "stun penalties from the next round<" in page(client, table.other, "sheet", bo.pk)
    end_round(table)
    assert "stun penalties<" in page(client, table.other, "sheet", bo.pk)


def test_the_incapacitated_get_no_turn_until_the_round_after_their_pain_is_eased(table, ana, bo, thug):
    hurt(table, bo, Harm.INCAPACITATED)
    end_round(table)
    cast(table, ana, "Control Another's Pain", bo)
    assert actor(table, bo).condition.next_turn is None
    end_round(table)
    assert actor(table, bo).condition.next_turn == 0


def test_one_who_is_returned_to_consciousness_has_the_next_round(table, ana, bo, thug):
    hurt(table, bo, Harm.INCAPACITATED)
    cast(table, ana, "Return Another to Consciousness", bo)
    for helplessness in ("incapacitated", "", "incapacitated"):
        assert actor(table, bo).helplessness == helplessness
        end_round(table)


def test_remaining_conscious_lasts_the_round(table, ana):
    hurt(table, ana, Harm.INCAPACITATED)
    cast(table, ana, "Remain Conscious")
    assert actor(table, ana).helplessness == ""
    rounds.end_round(ana, by=table.player)
    assert actor(table, ana).helplessness == "incapacitated"


def test_transfer_force_stops_the_death_rolls_for_a_force_point(table, ana, bo):
    hurt(table, bo, Harm.MORTALLY_WOUNDED)
    cast(table, ana, "Transfer Force", bo)
    assert state(table, bo).dying_since is None
    assert state(table, bo).wound is Wound.MORTALLY_WOUNDED
    assert points(ana)[1] == 1


def test_only_an_ally_can_be_put_in_hibernation_and_waking_ends_it(table, ana, bo):
    name, foe = "Place Another in Hibernation Trance", villain(table)
    for target in (bo, foe):
        cast(table, ana, name, target)
    table.downtime(3)
    assert actor(table, bo).helplessness == f"held by Ana's {name}"
    assert under(table, foe) == []
    cast(table, ana, name, bo, answers={"You are waking them": True})
    assert under(table, bo) == []


def test_one_in_hibernation_can_do_nothing_until_it_is_dropped(table, ana):
    cast(table, ana, "Hibernation Trance")
    with refused(Code.CANNOT_ACT):
        cast(table, ana, "Control Pain")
    powers.drop_power(ana, built_in()["Hibernation Trance"], by=table.player)
    assert actor(table, ana).helplessness == ""


def test_merged_senses_leave_the_body_inert_until_the_release(table, ana):
    cast(table, ana, "Merge Senses")
    cast(table, ana, "Merge Senses", purpose="To release the animal", totals={"sense": 1})
    assert actor(table, ana).helplessness == "held by Merge Senses"
    cast(table, ana, "Merge Senses", purpose="To release the animal")
    assert up(ana) == []


def test_a_controlled_mind_resists_control_and_alter_each(table, ana):
    victim = villain(table, perception="9D")
    assert Stored.of(cast(table, ana, "Control Mind", victim, totals={"alter": 26})).outcome.margins == {}
    cast(table, ana, "Control Mind", victim, totals={"alter": 27})
    assert under(table, victim) == ["does as the user wills"]


@pytest.mark.parametrize(("name", "note"), [("Projected Fighting", "brawling"), ("Transfer Life", "new body")])
def test_what_has_no_numbers_is_noted_on_the_target(table, ana, bo, name, note):
    cast(table, ana, name, bo)
    assert note in under(table, bo)[0]


def test_kinetic_combat_is_noted_on_its_user(table, ana):
    cast(table, ana, "Kinetic Combat")
    assert "10 m" in running(table, ana)[0]


def test_a_tap_for_the_user_goes_to_the_user_whoever_is_chosen(table, ana, bo):
    tap(table, ana, "Up the Walls", "ground", bo)
    assert state(table, ana).prone
    assert not state(table, bo).prone


def test_only_a_gm_taps_and_a_tap_for_targets_needs_one(table, ana, bo):
    with pytest.raises(PermissionDenied):
        powers.grant(ana, built_in()["Force Push"], "they hit something solid", [key(bo)], by=table.player)
    with pytest.raises(Refusal, match="Choose"):
        tap(table, ana, "Force Push", "solid")


def test_a_gms_own_power_has_the_same_effects_and_deals_its_tables_damage(table, client, bo):
    typed = {"effect-0-on": "the targets", "effect-0-amount": "-1D", "effect-0-rounds": "1", "force_points": ""}
    typed |= {"result-0-columns": "Scalds", "result-0-rows": "0: 1D\n10: 2D", "result-0-damage": "Scalds"}
    client.force_login(table.gm)
    client.post(reverse("new_power", args=[table.campaign.pk]), QUENCH | typed | {"many_targets": "on"})
    user = villain(table, **JEDI, powers=["Quench"])
    use = Use(actor(table, user).book.powers["Quench"], {"The fire": "A bonfire", "Proximity": "In sight"})
    move = powers.use_power(user, use, [key(bo)], by=table.gm, totals={"alter": 25}, dice=Loaded())
    assert rolled(move, "0.0 damage").startswith("damage 2D:")
    assert under(table, bo) == ["−1D to dodge"]
    rounds.end_round(bo, by=table.other)
    assert under(table, bo) == []


# Resisting


def test_resisting_is_free_and_at_full_dice(table, ana, bo, thug):
    hurt(table, bo, Harm.WOUNDED)
    end_round(table)
    turns.declare(table.campaign, key(bo), 3, by=table.other)
    move = cast(table, ana, DIM, bo)
    assert " 3D:" in rolled(move, "0.0 will")
    assert state(table, bo).actions_left == 3


def test_a_point_on_the_resisting_roll_can_undo_the_result(table, ana, bo):
    move = cast(table, ana, DIM, bo, totals={"alter": RESISTS + 2})
    attacks.buy_a_die(move, "0.0 will", by=table.other, dice=Loaded())
    assert under(table, bo) == []
    assert up(ana) == []
    assert points(bo)[0] == 4


def test_one_skill_a_round_reaches_the_target_with_the_last(table, ana, thug):
    first = cast(table, ana, DIM, thug, slowly=True, totals=None)
    assert " 6D:" in rolled(first, "0 sense")
    assert under(table, thug) == []
    with refused(Code.TOO_SOON):
        cast(table, ana, DIM, thug, slowly=True)
    end_round(table)
    assert " 6D:" in rolled(cast(table, ana, DIM, thug, slowly=True, totals=None), "0 alter")
    assert under(table, thug) == ["−2 to Perception"]


def ticked(html):
    boxes = re.findall(r"<input[^>]* checked[^>]*>", html)
    return {(re.search(r'name="(\w+)"', box)[1], "".join(re.findall(r'value="(.*?)"', box))) for box in boxes}


def test_a_power_goes_on_with_the_targets_and_choices_that_it_was_begun_with(table, client, ana, bo, thug):
    def its_page():
        return page(client, table.gm, "use_power", ana.pk, "enhanced-coordination")

    cast(table, ana, "Enhanced Coordination", bo, slowly=True, skills=("blaster",))
    end_round(table)
    assert ticked(its_page()) == {("targets", key(bo)), ("skills", "blaster"), ("slowly", "")}
    end_round(table)
    assert not ticked(its_page()) & {("targets", key(bo)), ("skills", "blaster")}


def test_a_power_cannot_end_on_a_target_who_had_no_chance_to_resist_it(table, ana, bo, thug):
    for _ in ("control", "sense"):
        cast(table, ana, "Affect Mind", thug, slowly=True)
        end_round(table)
    with pytest.raises(Refusal) as refusal:
        cast(table, ana, "Affect Mind", bo, slowly=True)
    assert refusal.value.field == "targets"
    assert list(Stored.of(cast(table, ana, "Affect Mind", thug, slowly=True)).outcome.margins) == [key(thug)]


@pytest.mark.parametrize("moved", [False, True])
def test_nor_can_one_that_was_begun_on_nobody_or_on_another_site(table, ana, thug, moved):
    cast(table, ana, "Affect Mind", *[thug] * moved, slowly=True)
    end_round(table)
    ana.moves.update(scene=None)  # as an export leaves it
    with pytest.raises(Refusal) as refusal:
        cast(table, ana, "Affect Mind", thug, slowly=True)
    assert refusal.value.field == "targets"
    assert list(Stored.of(cast(table, ana, "Affect Mind", thug)).outcome.margins) == [key(thug)]


@pytest.mark.parametrize(
    ("name", "needs"),
    [
        ("Injure/Kill", [lambda rival: rival]),
        ("Inflict Pain", [lambda _: 5, lambda rival: rival + 2]),
        ("Telekinesis", [lambda rival: 5 + rival]),
        ("Control Mind", [lambda rival: max(13, rival), lambda _: 15, lambda rival: max(13, rival)]),
    ],
)
def test_the_chance_matches_brute_force(table, name, needs):
    table.house_rules(wild_die="none")
    rating = f"{2 + len(built_in()[name].skills)}D"  # 3D, after the penalty for its actions
    user = table.character(control=rating, sense=rating, alter=rating, powers=[name])
    target = villain(table, perception="2D+2", knowledge="1D")

    throws = [(sum(dice[:3]), sum(dice[3:]) + 2) for dice in product(range(1, 7), repeat=5)]
    expected = prod(Fraction(sum(total >= need(rival) for total, rival in throws), len(throws)) for need in needs)
    use, at_table = attempt(table, user, name), roster(table)
    assert expected > 0
    assert chance_against(use, at_table[key(user)], at_table[key(target)], None, willing=False) == expected


def test_a_target_is_reached_only_by_the_margin_that_its_effect_needs(table, bo):
    table.house_rules(wild_die="none")
    user = table.character(sense="7D", alter="9D", powers=[name := "Greater Force Shield"])
    at_table, wild = roster(table), table.campaign.rules.wild
    odds = chance_against(attempt(table, user, name), at_table[key(user)], at_table[key(bo)], None, willing=False)
    assert odds == chance(Pool(6), 18, wild) * chance(Pool(8), 25 + 10, wild)
    for alter, said in ((34, "unaffected"), (35, "affected")):
        assert said in [line["text"] for line in cast(table, user, name, bo, totals={"alter": alter}).account]


# Ending it


@pytest.fixture
def dimmed(table, ana, bo):
    """The use, and those under it: a sheet, and one of a squad."""
    targets = [bo, members(table, enter(table, trooper(table), 2))[1]]
    return cast(table, ana, DIM, *targets), lambda: [bool(under(table, each)) for each in targets]


def test_it_lasts_while_it_is_up_and_shows_with_its_source(table, client, ana, bo, dimmed):
    _, held = dimmed
    end_round(table)
    assert held() == [True, True]
    sheet = re.sub("<[^>]*>", "", page(client, table.other, "sheet", bo.pk))
    assert f"{DIM} from Ana: −3D to Perception" in sheet
    dropped = powers.drop_power(ana, built_in()[DIM], by=table.player)
    assert held() == [False, False]
    rounds.take_back_move(dropped, by=table.player)
    assert held() == [True, True]


def test_a_hit_that_drops_it_ends_it_unless_a_point_saves_it(table, ana, dimmed):
    _, held = dimmed
    hit = attacks.deal(table.campaign, Hit(key(ana), Pool(pips=11)), by=table.gm, dice=Loaded())
    assert held() == [False, False]
    attacks.buy_a_die(hit, "0.0 resist", by=table.player, dice=Loaded())
    assert held() == [True, True]


def test_so_does_a_hit_that_is_entered_on_the_sheet(table, ana, dimmed):
    _, held = dimmed
    take_damage(ana, 11, by=table.player, dice=Loaded())
    assert held() == [False, False]
    attacks.buy_a_die(ana.moves.last(), "0.0 resist", by=table.player, dice=Loaded())
    assert held() == [True, True]


def test_taking_the_use_back_ends_it(table, ana, dimmed):
    move, held = dimmed
    rounds.take_back_move(move, by=table.gm)
    assert held() == [False, False]
    assert up(ana) == []


def test_undoing_it_on_the_ledger_ends_it_rounds_later(table, ana, thug):
    move = cast(table, ana, "Control Mind", thug)
    end_round(table)
    undoing.undo(fresh(move).entry, by=table.gm, reason="A slip")
    assert under(table, thug) == []
    assert up(ana) == []
    assert points(ana)[2] == 0


def test_a_break_ends_it(table, dimmed, bo):
    table.adventure()
    assert under(table, bo) == []


# The GM's taps, and secrets


def margins_offered(text):
    return [int(margin) for margin in re.findall(r'/apply/\?[^"]*margin=(\d+)', text)]


def test_the_log_offers_each_targets_margin_and_the_page_every_band(table, client, ana, bo, thug):
    cast(table, ana, "Force Push", thug, bo, totals={"alter": 15}, faces=[1, 1, 2, 5, 5, 5])
    offered = re.findall(r"targets=(\d+)&margin=(\d+)", page(client, table.gm, "screen", table.campaign.pk))
    assert dict(offered) == {key(thug): "11", key(bo): "0"}
    assert margins_offered(page(client, table.gm, "use_power", ana.pk, "force-push")) == [0, 6, 11, 16, 21]
    assert margins_offered(page(client, table.player, "use_power", ana.pk, "force-push")) == []


def test_the_page_knows_the_margin_of_a_power_that_is_up(table, client):
    dark = villain(table, **JEDI, fallen=True, powers=["Rage"])
    cast(table, dark, "Rage", totals={"control": 18 + 7}, hours=1)
    assert margins_offered(page(client, table.gm, "use_power", dark.pk, "rage")) == [7]


@pytest.mark.parametrize("name", [DIM, "Inflict Pain", LIGHTNING])
@pytest.mark.parametrize("hidden", [True, False])
def test_no_player_reads_a_hidden_users_name_or_a_secret_powers(table, client, bo, name, hidden):
    if not hidden:
        CampaignPowers(table.campaign).keep_secret(name, True, by=table.gm)
    enter(table, dark := villain(table, "Zarrak", **JEDI, powers=[name]), hidden=hidden)
    cast(table, fresh(dark), name, bo, totals={"alter": RESISTS + 3})
    for route, pk in [
        ("sheet", bo.pk),
        ("force", bo.pk),
        ("wounds", bo.pk),
        ("screen", table.campaign.pk),
        ("roll_log", table.campaign.pk),
    ]:
        text = page(client, table.other, route, pk)
        assert name not in text, route
        assert not hidden or "Zarrak" not in text, route
    assert "A power on Bo" in text


def test_the_gm_reads_a_hidden_users_power_by_name_and_ends_it_by_name(table, client, bo):
    enter(table, dark := villain(table, "Zarrak", **JEDI, powers=[DIM]), hidden=True)
    cast(table, fresh(dark), DIM, bo, totals={"alter": RESISTS + 3})
    assert f"under {DIM}" in page(client, table.gm, "screen", table.campaign.pk)
    assert "from Zarrak" in page(client, table.gm, "sheet", bo.pk)
    turns.be_freed(table.campaign, key(bo), DIM, by=table.gm)
    assert not state(table, bo).imposed
    assert DIM not in page(client, table.other, "sheet", bo.pk)
