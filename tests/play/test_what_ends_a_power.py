"""A power's effects and prices, when play goes on or is put right after it."""

import re

import pytest
from django.urls import reverse

from campaigns.refusal import Code
from characters.house_rules.powers import CampaignPowers
from characters.undo import undoing
from d6.wounds import Harm, Wound
from play import fights
from play.moves import attacks, rounds, wounds
from play.panel import Panel
from powers.catalogue import built_in
from tests.api.bots import Bot
from tests.d6.loaded_dice import Loaded
from tests.exchange.archive.scenes import exported, moved
from tests.play.fighting import end_round, enter, rolled, roster, ship, state, villain
from tests.play.playing import JEDI, points, up
from tests.play.test_powers_on_others import DIM, ROWS, actor, cast, pool, tap
from tests.refusals import refused

THROW = "To hit someone with the object"


@pytest.fixture
def ana(table):
    return table.character("Ana", **JEDI, powers=[*ROWS, "Accelerate Healing"])


@pytest.fixture
def bo(table):
    return table.character("Bo", by=table.other)


@pytest.mark.parametrize("name", ["Accelerate Healing", "Accelerate Another's Healing"])
def test_accelerated_healing_ends_with_a_day_of_an_adventure(table, ana, bo, name):
    patient = bo if "Another" in name else ana
    wounds.set_wound(patient, Wound.WOUNDED, by=table.gm)
    cast(table, ana, name, *{patient} - {ana})
    wounds.begin_a_day(patient, by=table.gm)
    with refused(Code.TOO_SOON):
        wounds.heal_naturally(patient, by=patient.owner.user)


def test_a_power_that_has_left_the_campaign_lets_go_of_its_target_with_the_round(table, bo):
    dark = villain(table, "Dark", **JEDI, powers=[DIM])
    cast(table, dark, DIM, bo)
    CampaignPowers(table.campaign).hide(DIM, True, by=table.gm)
    end_round(table)
    assert state(table, bo).imposed == ()


def test_a_retired_caster_lets_go_of_their_target_with_the_round(table, bo):
    dark = villain(table, "Dark", **JEDI, powers=[DIM])
    cast(table, dark, DIM, bo)
    dark.retire(by=table.gm)
    was = state(table, dark)
    end_round(table)
    assert state(table, bo).imposed == ()
    assert state(table, dark).round == was.round


def test_force_of_will_drops_at_no_willpower(table, ana):
    cast(table, ana, "Force of Will")
    for _ in range(3):
        assert up(ana) == ["Force of Will"]
        tap(table, ana, "Force of Will", "willpower")
    assert up(ana) == []


@pytest.mark.parametrize("by_another", [False, True])
def test_nobody_keeps_a_power_up_in_hibernation(table, ana, bo, by_another):
    name = "Place Another in Hibernation Trance"
    cast(table, ana, DIM, bo)
    if by_another:
        cast(table, table.character("Cy", **JEDI, powers=[name]), name, ana)
    else:
        cast(table, ana, "Hibernation Trance")
    assert actor(table, ana).helplessness
    assert state(table, bo).imposed == ()


def test_a_new_wound_ends_the_respite_of_transfer_force(table, ana, bo):
    wounds.mark_harm(bo, Harm.MORTALLY_WOUNDED, by=table.gm)
    cast(table, ana, "Transfer Force", bo)
    wounds.mark_harm(bo, Harm.WOUNDED, by=table.gm)
    rounds.end_round(bo, by=table.gm)
    assert state(table, bo).death_roll_due == 1


def test_a_power_used_again_replaces_itself_after_its_user_is_shown(table, bo):
    place = enter(table, dark := villain(table, **JEDI, powers=[DIM]), hidden=True)
    cast(table, dark, DIM, bo, totals={"alter": 20})
    fights.change(place, by=table.gm, hidden=False)
    end_round(table)
    cast(table, dark, DIM, bo, totals={"alter": 20})
    assert pool(table, bo, "search") == "2D"


def test_a_force_point_comes_back_when_its_power_no_longer_works(table, ana, bo):
    wounds.mark_harm(bo, Harm.MORTALLY_WOUNDED, by=table.gm)
    move = cast(table, ana, "Transfer Force", bo, totals=None, faces=[5] * 4 + [2] * 4)
    attacks.overrule(move, "0 control", 90, by=table.gm)
    attacks.buy_a_die(move, "0 alter", by=table.player, dice=Loaded(5))
    assert points(ana) == (9, 1, 0)
    undoing.undo(ana.entries.get(lines__currency="cp", lines__amount=-1), by=table.gm)
    assert state(table, bo).dying_since
    assert points(ana) == (10, 2, 0)
    for ruling, left in (("hit", 1), ("miss", 2)):
        attacks.overrule(move, "0.0", ruling, by=table.gm)
        assert points(ana)[1] == left


def test_a_failed_attempt_on_an_unwilling_host_is_judged_too(table, ana, bo):
    cast(table, ana, "Transfer Life", bo, totals={"control": 1}, answers={"The host": "Alive and unwilling"})
    ana.questions.get(kind="condition").answer(True, by=table.gm)
    assert points(ana)[2] == 4


@pytest.mark.parametrize(("name", "alter"), [("Detoxify Poison in Another", 1), ("Force Push", 90)])
def test_a_harm_that_the_gm_rules_is_taken_whatever_the_power(table, ana, bo, name, alter):
    attacks.overrule(cast(table, ana, name, bo, totals={"alter": alter}), "0.0", "incapacitated", by=table.gm)
    assert state(table, bo).wound is Wound.INCAPACITATED


@pytest.mark.parametrize(("alter", "ruling", "held"), [(12, "unharmed", False), (1, "stunned", True)])
def test_inflict_pain_holds_only_those_whom_the_gm_finds_hurt(table, ana, bo, alter, ruling, held):
    attacks.overrule(cast(table, ana, "Inflict Pain", bo, totals={"alter": alter}), "0.0", ruling, by=table.gm)
    assert bool(actor(table, bo).helplessness) == held


def test_what_is_thrown_is_what_was_lifted_and_not_what_was_tried(table, ana, bo):
    cast(table, ana, "Telekinesis", answers={"Weight": "Up to 100 kg"})
    cast(table, ana, "Telekinesis", answers={"Weight": "Up to 10 tonnes"}, totals={"alter": 1})
    throw = {"power": "Telekinesis", "purpose": THROW, "targets": [bo.pk], "totals": {"control": 90}}
    move = Bot(table.gm).do(f"/characters/{ana.pk}/powers/use", **throw)
    Bot(table.gm).do(f"/moves/{move['id']}/react", target=bo.pk, reaction=None)
    assert " 4D:" in rolled(ana.moves.get(pk=move["id"]), "0.0 damage")


def test_the_peak_of_draining_goes_by_the_victims_who_were_drained(table, ana):
    name = "Drain Life Essence"
    cast(table, ana, name, answers={"Victims": "1 to 5"})
    cast(table, ana, name, answers={"Victims": "Up to 10 million"}, totals={"sense": 1})
    tap(table, ana, name, "peak")
    assert [str(each.worth) for each in state(table, ana).imposed] == ["1D"]


def test_a_power_begun_through_the_api_goes_on_as_it_was_begun(table, ana, bo):
    enter(table, thug := villain(table))
    use = {"power": "Telekinetic Kill", "targets": [thug.pk], "lure": "accepted"}
    gm, path = Bot(table.gm), f"/characters/{ana.pk}/powers/use"
    gm.do(path, **use, slowly=True, answers={"Proximity": "On the same planet"}, totals={"control": 90})
    end_round(table)
    assert "against 23" in gm.do(path, **use, totals={"sense": 1})["text"]
    assert points(ana)[2] == 1


def test_a_roll_to_fall_leaves_out_an_earlier_point_that_was_undone(table, ana):
    first, *_ = [cast(table, ana, "Injure/Kill", numbers={"alter": 9}) for _ in range(3)]
    undoing.undo(first.entry, by=table.gm)
    assert [each.points for each in ana.questions.all()] == [2]
    assert "1 or less" in ana.questions.get().text


@pytest.mark.parametrize("name", ["Greater Force Shield", "Projected Fighting"])
def test_a_power_for_one_target_leaves_the_first_for_the_second(table, ana, bo, name):
    def under_it():
        return [len(state(table, each).imposed) for each in (bo, cy)]

    cy = table.character("Cy", by=table.other)
    for _ in range(2):
        cast(table, ana, name, bo, willing=True)
    assert under_it() == [1, 0]
    move = cast(table, ana, name, cy, willing=True)
    assert under_it() == [0, 1]
    rounds.take_back_move(move, by=table.gm)
    assert under_it() == [1, 0]


@pytest.mark.parametrize(
    ("name", "offered"), [("Control Another's Pain", ["Cy"]), ("Telekinesis", ["Bo", "Cy", "Gull"])]
)
def test_a_power_that_helps_is_not_offered_for_a_ship_or_the_dead(table, ana, bo, signed_in, name, offered):
    table.character("Cy", by=table.other)
    ship(table)
    wounds.set_wound(bo, Wound.KILLED, by=table.gm)
    url = reverse("use_power", args=[ana.pk, built_in()[name].slug])
    page = signed_in(table.player).get(url, {"purpose": THROW} if name == "Telekinesis" else {})
    boxes = re.findall(r'name="targets"[^>]*value="([^"]+)"', page.text)
    assert sorted(roster(table)[each].name for each in boxes) == offered


def test_a_ruling_that_a_power_hit_gives_the_margin_that_its_target_needs(table, ana, bo):
    move = cast(table, ana, "Greater Force Shield", bo, totals={"alter": 1})
    attacks.overrule(move, "0.0", "hit", by=table.gm)
    assert len(state(table, bo).imposed) == 1


def test_the_odds_of_a_first_skill_are_not_shown_as_the_whole_powers(table, ana, bo, signed_in):
    fights.start(table.campaign, by=table.gm)
    cast(table, ana, "Affect Mind", bo, slowly=True)
    end_round(table)
    page = signed_in(table.player).get(reverse("use_power", args=[ana.pk, "affect-mind"]))
    assert "This round&#39;s roll, on Bo" in page.text


def test_a_half_rolled_power_on_another_goes_on_after_the_campaign_moves(table, ana, bo):
    fights.start(table.campaign, by=table.gm)
    cast(table, ana, "Affect Mind", bo, slowly=True)
    end_round(table)
    table.campaign = moved(exported(table.campaign, table.gm), table.gm)
    ana, bo = (table.campaign.characters.get(name=each.name) for each in (ana, bo))
    assert Panel(ana, table.campaign.member(table.gm)).powers[0].name == "Affect Mind"
    cast(table, ana, "Affect Mind", bo, slowly=True)
    assert len(state(table, ana).raising.totals) == 2
