"""In a fight, the fight owns the round, and counts each fighter's actions down."""

import pytest
from django.urls import reverse

from campaigns.refusal import Code
from d6.checks import INITIATIVE, Check
from d6.wounds import Harm
from play import fights, initiative
from play.models import Move
from play.moves import attacks, rolling, rounds, turns, wounds
from play.screen import Screen
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import NONE, armed, attack, end_round, enter, key, line_up, reaction, roster, state, villain
from tests.play.playing import JEDI, put_up, roll, up, use
from tests.refusals import refused


@pytest.fixture
def ana(table):
    return armed(table.character(powers=["Lightsaber Combat"], **JEDI), "Pistol", "Lightsaber")


@pytest.fixture
def thug(table, ana):
    thug = villain(table, "Thug", "Pistol")
    enter(table, thug)
    line_up(table, 20, 10)
    return thug


def acting(table):
    return str(Screen(table.campaign.member(table.player)).acting)


def test_no_sheet_ends_its_own_round(table, ana, thug, signed_in):
    rolling.spend_force_point(ana, by=table.player)
    with refused(Code.NEEDS_GM):
        rounds.end_round(ana, by=table.player)
    assert "End round" not in signed_in(table.player).get(ana.get_absolute_url()).text
    assert state(table, ana).on_force_point


def test_two_gms_end_a_round_once_and_a_stun_lasts_through_the_next(table, ana, thug):
    wounds.mark_harm(ana, Harm.STUNNED, by=table.gm)
    fights.end_round(table.campaign, 1, by=table.gm)
    with refused(Code.STALE):
        fights.end_round(table.campaign, 1, by=table.gm)
    assert state(table, ana).stun_penalty == 1
    end_round(table)
    assert state(table, ana).stun_penalty == 0


def test_a_turn_with_actions_left_comes_round_again(table, ana, thug):
    turns.declare(table.campaign, str(ana.pk), 3, by=table.player)
    turns.declare(table.campaign, key(thug), 2, by=table.gm)
    order = []
    while (name := acting(table)) != "None":
        order.append(name)
        turns.pass_turn(table.campaign, key(ana if name == "Ana" else thug), by=table.gm)
    assert order == ["Ana", "Thug", "Ana", "Thug", "Ana"]


def test_actions_are_declared_once_but_the_gm_may_add_one(table, ana, thug):
    attack(table, ana, "Pistol", thug, totals={"attack": 1}, by=table.player)
    with refused(Code.NO_ACTIONS_LEFT, "has 0 actions left"):
        attack(table, ana, "Pistol", thug, by=table.player)
    with refused(Code.ALREADY_DONE):
        turns.declare(table.campaign, str(ana.pk), 2, by=table.player)
    turns.declare(table.campaign, str(ana.pk), 2, by=table.gm)
    assert state(table, ana).actions_left == 1


def test_a_plain_roll_takes_no_action(table, ana, thug):
    roll(ana, "search")
    assert acting(table) == "Ana"


def test_a_power_rolled_one_skill_a_round_is_up_only_with_its_last(table, ana, thug):
    use(ana, "Lightsaber Combat", slowly=True)
    assert up(ana) == []
    with refused(Code.TOO_SOON):
        use(ana, "Lightsaber Combat", slowly=True)
    end_round(table)
    second = use(ana, "Lightsaber Combat", slowly=True)
    assert [str(each.pool) for each in second.rolls.all()] == ["6D"]
    assert up(ana) == ["Lightsaber Combat"]
    assert state(table, ana).round == 2
    assert state(table, ana).actions_left == 0


def test_only_this_rounds_skill_has_a_box_for_real_dice(table, ana, thug, signed_in):
    use(ana, "Lightsaber Combat", slowly=True)
    end_round(table)
    page = signed_in(table.player).get(reverse("use_power", args=[ana.pk, "lightsaber-combat"])).text
    assert [f'id="if-total_{index}" class="unasked"' in page for index in (0, 1)] == [True, False]


def test_a_total_for_last_rounds_skill_does_not_pass_this_rounds_roll(table, ana, thug):
    use(ana, "Lightsaber Combat", slowly=True, totals={"control": 20})
    end_round(table)
    with refused(Code.INVALID):
        use(ana, "Lightsaber Combat", slowly=True, totals={"control": 2})
    use(ana, "Lightsaber Combat", slowly=True, totals={"sense": 2})
    assert up(ana) == []


@pytest.mark.parametrize("meanwhile", ["stunned", "waited"])
def test_a_half_raised_power_is_lost_to_a_stun_or_a_pause(table, ana, thug, meanwhile):
    use(ana, "Lightsaber Combat", slowly=True)
    wounds.mark_harm(ana, Harm.STUNNED, by=table.gm) if meanwhile == "stunned" else end_round(table)
    end_round(table)
    assert "control" in use(ana, "Lightsaber Combat", slowly=True).rolls.get().label


def test_a_two_skill_power_that_fails_has_taken_two_actions(table, ana, thug):
    use(ana, "Lightsaber Combat", *[1] * 10)
    assert str(roll(ana, "dodge").pool) == "2D"
    assert state(table, ana).actions_left == 0


def test_a_power_that_is_raised_counts_once_against_the_rounds_other_action(table, ana, thug):
    turns.declare(table.campaign, str(ana.pk), 3, by=table.player)
    use(ana, "Lightsaber Combat", totals={})
    assert state(table, ana).actions_left == 1
    assert "Lightsaber 7D" in attack(table, ana, "Lightsaber", thug).account[0]["text"]


def test_an_open_odds_page_does_not_bring_its_actions_into_the_next_round(table, ana, thug, signed_in):
    turns.declare(table.campaign, str(ana.pk), 3, by=table.player)
    page = signed_in(table.player).get(reverse("roll", args=[ana.pk]), {"what": "skill:dodge"}).text
    assert 'name="actions" value' not in page


def test_what_was_done_before_the_fight_costs_no_action_in_it(table, ana):
    wounds.mark_harm(ana, Harm.WOUNDED, by=table.gm)
    fights.start(table.campaign, by=table.gm)
    assert state(table, ana).actions_left == 1


def test_wounds_count_against_initiative_and_a_force_point_does_not(table, ana):
    wounds.mark_harm(ana, Harm.WOUNDED, by=table.gm)
    rolling.spend_force_point(ana, by=table.player)
    assert str(rolling.roll(ana, INITIATIVE, by=table.player).pool) == "2D"


def test_a_power_is_resisted_at_full_dice(table, ana):
    wounds.mark_harm(ana, Harm.WOUNDED, by=table.gm)
    put_up(ana, "Lightsaber Combat")
    turns.declare(table.campaign, str(ana.pk), 2, by=table.player)
    assert str(rolling.roll(ana, Check.resisting_a_power(roster(table)[key(ana)].actor), by=table.player).pool) == "6D"


def test_a_tie_for_initiative_goes_to_perception_and_then_to_search(table, ana):
    enter(table, villain(table, "Tracker", skills={"search": "5D"}))
    enter(table, villain(table, "Seer", perception="3D+1"))
    line_up(table, 9, 9, 9)
    assert [str(place) for place in roster(table).places] == ["Seer", "Tracker", "Ana"]


def test_by_side_the_best_perception_rolls_each_round_and_a_tie_is_rolled_again(table, ana):
    table.house_rules(initiative_by_side=True)
    table.character("Bo", perception="4D")
    enter(table, villain(table, "Seer", perception="4D"))
    initiative.roll_for_the_rest(table.campaign, by=table.gm, dice=Loaded(*[2] * 8, *[5] * 4))
    assert [(str(place), place.initiative) for place in roster(table).places] == [("Bo", 20), ("Ana", 20), ("Seer", 12)]
    initiative.swap_sides(table.campaign, by=table.gm)
    assert acting(table) == "Seer"
    end_round(table)
    assert all(place.needs_initiative for place in roster(table).places)


def test_the_surprised_go_after_the_ambushers_first_action_and_cannot_react_to_it(table, ana, thug):
    attacks.ambush(table.campaign, by_the_party=False, by=table.gm, dice=Loaded(4, 4, 4))
    turns.declare(table.campaign, key(thug), 2, by=table.gm)
    assert acting(table) == "Thug"
    assert not attack(table, thug, "Pistol", ana, totals={"attack": 1}).waiting
    assert attack(table, thug, "Pistol", ana).waiting


def test_equalling_an_ambushers_roll_spots_them(table, ana, thug):
    attacks.ambush(table.campaign, by_the_party=False, by=table.gm, dice=Loaded())
    assert not state(table, ana).surprised


def test_the_end_of_a_round_is_taken_back_only_before_anyone_acts_in_the_next(table, ana, thug):
    attack(table, thug, "Pistol", ana, answer=reaction("dodge", 20))
    end_round(table)
    ending = Screen(table.campaign.member(table.gm)).last_move.move
    shot = attack(table, ana, "Pistol", thug, answer=NONE)
    with refused(Code.TOO_LATE):
        rounds.take_back_move(ending, by=table.gm)
    for move in (shot, ending):
        rounds.take_back_move(move, by=table.gm)
    assert roster(table).fight.round == 1
    assert state(table, ana).reactions[0].total == 20


def test_an_extra_dodge_before_ones_turn_leaves_the_actions_to_be_declared_but_a_declared_one_does_not(
    table, ana, thug
):
    attack(table, thug, "Pistol", ana, answer=reaction("extra dodge", 30))
    assert [str(each.pool) for each in use(ana, "Lightsaber Combat", *[1] * 10).rolls.all()] == ["4D"] * 2
    end_round(table)
    attack(table, thug, "Pistol", ana, answer=reaction("dodge", 30))
    with refused(Code.ALREADY_DONE):
        turns.declare(table.campaign, str(ana.pk), 2, by=table.player)


def test_by_side_taking_back_the_end_of_a_round_brings_back_its_initiative(table, ana, thug):
    table.house_rules(initiative_by_side=True)
    for totals in ((3, 9), (7, 5)):
        end_round(table)
        line_up(table, *totals)
    for order in ([("Thug", 9), ("Ana", 3)], [("Ana", 20), ("Thug", 10)]):
        rounds.take_back_move(Move.objects.filter(taken_back=False).exclude(ended_round=None).last(), by=table.gm)
        assert [(str(place), place.initiative) for place in roster(table).places] == order


def test_by_side_taking_back_the_end_of_a_round_gives_a_newcomer_no_total_from_an_earlier_fight(table, ana, thug):
    table.house_rules(initiative_by_side=True)
    fights.end(table.campaign, by=table.gm)
    fights.start(table.campaign, by=table.gm)
    end_round(table)
    fights.join(table.campaign, by=table.gm, character=thug)
    rounds.take_back_move(Move.objects.exclude(ended_round=None).last(), by=table.gm)
    assert [place.initiative for place in roster(table).places] == [None, None]
