from random import Random

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from d6.pools import Pool
from d6.wounds import Harm, Wound
from play import fights, initiative
from play.free_rolls import roll_freely
from play.models import Combatant, Roll
from play.moves import rolling, rounds, turns, wounds
from play.screen import Screen
from tests.cast import fresh
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import enter, ship, trooper
from tests.play.playing import JEDI, condition, put_up, take_damage, use
from tests.refusals import refused
from tests.ships import freighter


@pytest.fixture
def ana(table):
    return table.character(fp=1)


@pytest.fixture
def fight(table, ana):
    return fights.start(table.campaign, by=table.gm)


def screen(table, user):
    return Screen(table.campaign.member(user))


def order(table, user):
    return [str(combatant) for combatant in screen(table, user).order]


def test_the_highest_acts_first_and_the_party_wins_a_tie(table, fight):
    initiative.take(fight.combatants.get(), by=table.player, total=12)
    for name, total in (("Troopers", 12), ("Probe", 20)):
        initiative.take(fights.join(table.campaign, by=table.gm, name=name), by=table.gm, total=total)
    seen = []
    while acting := screen(table, table.other).acting:
        seen.append(str(acting))
        turns.pass_turn(table.campaign, acting.key, by=table.gm)
    assert seen == ["Probe", "Ana", "Troopers"]
    fights.end_round(table.campaign, 1, by=table.gm)
    assert str(screen(table, table.other).acting) == "Probe"


def test_a_player_takes_only_their_own_initiative_and_only_once(table, fight):
    place = fight.combatants.get()
    with pytest.raises(PermissionDenied):
        initiative.take(place, by=table.other)
    initiative.take(place, by=table.player, dice=Random(1))
    assert fresh(place).initiative == Roll.objects.get().total
    with refused(Code.ALREADY_DONE):
        initiative.take(place, by=table.player, total=30)
    initiative.clear(table.campaign, by=table.gm)
    assert fresh(place).initiative is None


def test_a_gms_character_fights_unseen_until_it_is_shown(table, fight, signed_in):
    villain, seen = table.teacher(name="Darth Secret"), fresh(table.campaign).revision
    place = fights.join(table.campaign, by=table.gm, character=villain)
    initiative.take(place, by=table.gm, dice=Random(1))
    assert fresh(table.campaign).revision == seen
    player = signed_in(table.player)
    for url in (reverse(route, args=[table.campaign.pk]) for route in ("screen", "roll_log")):
        assert "Darth Secret" in signed_in(table.gm).get(url).text
        assert "Darth Secret" not in player.get(url).text
    assert player.post(reverse("take_initiative", args=[place.pk])).status_code == 404
    fights.change(place, by=table.gm, hidden=False)
    assert order(table, table.player) == ["Darth Secret", "Ana"]


def test_rolling_for_the_rest_tells_the_players_of_all_but_the_hidden(table, fight):
    fights.join(table.campaign, by=table.gm, character=table.teacher())
    fights.join(table.campaign, by=table.gm, name="Troopers", perception=6)
    fights.join(table.campaign, by=table.gm, name="A rockfall")
    fights.join(table.campaign, by=table.gm, name="A slug", perception=2)
    seen = fresh(table.campaign).revision
    initiative.roll_for_the_rest(table.campaign, by=table.gm, dice=Random(1))
    assert not Combatant.objects.filter(initiative=None)
    [entry] = screen(table, table.player).rolls
    assert {line.who for line in entry.lines} == {"Ana", "Troopers", "A rockfall", "A slug"}
    assert fresh(table.campaign).revision > seen


def test_rolling_for_the_rest_leaves_an_initiative_that_was_entered(table, fight, ana):
    troopers = fights.join(table.campaign, by=table.gm, name="Troopers", perception=6)

    initiative.take(troopers, by=table.gm, total=17)
    initiative.roll_for_the_rest(table.campaign, by=table.gm)
    assert fresh(troopers).initiative == 17


def test_a_form_that_is_wrong_comes_back_with_the_reason(table, fight, ana, signed_in):
    gm = signed_in(table.gm)
    for route, data, reason in [
        ("free_roll", {"pool": "101D"}, "past the limit of 100D"),
        ("free_roll", {"pool": "+2"}, "under 1D"),
        ("join_fight", {"character": ana.pk}, "in the order already"),
        ("join_fight", {}, "one or the other"),
    ]:
        response = gm.post(reverse(route, args=[table.campaign.pk]), data)
        assert response.status_code == 422
        assert reason in response.text


def test_only_a_gm_rolls_in_secret(table):
    with pytest.raises(PermissionDenied):
        roll_freely(table.campaign, Pool(3), by=table.player, secret=True)


def test_the_gms_taps_are_secret_unless_the_gm_says_otherwise(table, ana, signed_in):
    gm, villain = signed_in(table.gm), table.teacher()
    for character, how in ((ana, {}), (villain, {}), (villain, {"openly": "on"})):
        gm.post(
            reverse("gm_roll", args=[table.campaign.pk], query={"who": character.pk}), {"what": "skill:search", **how}
        )
    assert [roll.secret for roll in Roll.objects.order_by("id")] == [True, True, False]


def test_the_screen_has_rows_for_the_fight_or_else_for_the_party_and_the_latest_four_others(table, fight):
    fighter, mover, *rest = (table.teacher(name=f"Villain {number}") for number in range(7))
    table.teacher(name="A holocron", kind="holocron")
    fights.join(table.campaign, by=table.gm, character=fighter)
    turns.declare(table.campaign, str(mover.pk), 2, by=table.gm)
    assert [row.name for row in screen(table, table.gm).rows] == ["Ana", fighter.name]
    fights.end(table.campaign, by=table.gm)
    assert [row.name for row in screen(table, table.gm).rows] == ["Ana", *(each.name for each in rest[-4:])]
    turns.declare(table.campaign, str(mover.pk), 2, by=table.gm)
    assert [row.name for row in screen(table, table.gm).rows] == ["Ana", mover.name, *(each.name for each in rest[-3:])]


def test_the_pools_on_a_card_follow_a_wound(table, signed_in):
    gm, villain = signed_in(table.gm), table.teacher(skills={"dodge": "9D"})
    screen, dodge = reverse("screen", args=[table.campaign.pk]), 'Dodge <span class="dice">{}</span>'.format
    assert dodge("9D") in gm.get(screen).text
    wounds.mark_harm(villain, Harm.WOUNDED, by=table.gm)
    assert dodge("8D") in gm.get(screen).text


def test_a_fuller_screen_takes_no_more_queries(table, fight, signed_in):
    gm, counts = signed_in(table.gm), []
    for name in ("Bo", "Cy"):
        for character in (table.character(name, by=table.other), table.teacher(name=f"Master {name}")):
            initiative.take(fights.join(table.campaign, by=table.gm, character=character), by=table.gm)
        freighter(table, name)
        enter(table, trooper(table, f"{name}'s guard"), 3)
        enter(table, ship(table, f"{name}'s fighter", gms=True), 2)
        gm.get(reverse("screen", args=[table.campaign.pk]))
        with CaptureQueriesContext(connection) as queries:
            assert name in gm.get(reverse("screen", args=[table.campaign.pk])).text
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_no_force_point_outlasts_the_fight(table, fight, ana):
    rolling.spend_force_point(ana, by=table.player)
    fights.end(table.campaign, by=table.gm)
    assert not condition(ana).on_force_point


def test_an_initiative_takes_no_point_and_goes_with_its_roll(table):
    bo = table.character("Bo", cp=1)
    place = fights.start(table.campaign, by=table.gm).combatants.get()
    initiative.take(place, by=table.player, dice=Loaded())
    made = Roll.objects.get()
    with pytest.raises(Refusal, match="at most 0 Character Points"):
        rolling.buy_a_die(bo, made.pk, by=table.player)
    assert fresh(place).initiative == made.total
    rounds.take_back(bo, made.move_id, by=table.player)
    assert fresh(place).initiative is None


def test_combat_sense_needs_no_initiative_and_the_higher_roll_chooses_first(table, fight, signed_in):
    for name, total, opponents in (("Bo", 19, 1), ("Cy", 20, 3)):  # Bo has the wider margin
        jedi = table.character(name, by=table.other, powers=["Combat Sense"], **JEDI)
        fights.join(table.campaign, by=table.gm, character=jedi)
        use(jedi, "Combat Sense", totals={"sense": total}, answers={"Opponents": opponents})
    initiative.roll_for_the_rest(table.campaign, by=table.gm)
    assert (order(table, table.player), Combatant.objects.exclude(initiative=None).count()) == (["Cy", "Bo", "Ana"], 1)
    assert str(screen(table, table.player).acting) == "Ana"

    fights.end_round(table.campaign, 1, by=table.gm)
    other, sheet = signed_in(table.other), jedi.get_absolute_url()
    assert other.get(reverse("screen", args=[table.campaign.pk])).text.count("chooses first") == 1
    assert "Act now" in other.get(sheet).text
    act = reverse("pass_turn", args=[table.campaign.pk], query={"who": jedi.pk})
    assert other.post(act, headers={"Referer": sheet}).url == sheet
    turns.pass_turn(table.campaign, screen(table, table.player).acting.key, by=table.player)
    assert str(screen(table, table.player).acting) == "Bo"

    for number in range(2, 11):
        fights.end_round(table.campaign, number, by=table.gm)
    assert [str(each) for each in screen(table, table.gm).order if each.needs_initiative] == ["Bo", "Cy"]


@pytest.mark.parametrize("harm", [Harm.KNOCKED_OUT, Harm.INCAPACITATED, Harm.MORTALLY_WOUNDED])
def test_one_who_is_down_has_a_turn_only_while_the_pain_is_held_off(table, harm):
    ana = table.character(powers=["Control Pain"], **JEDI)
    fights.start(table.campaign, by=table.gm)
    initiative.roll_for_the_rest(table.campaign, by=table.gm)
    wounds.mark_harm(ana, harm, by=table.gm)
    fights.end_round(table.campaign, 1, by=table.gm)
    assert screen(table, table.player).acting is None
    wounds.set_wound(ana, condition(ana).wound, by=table.player, pain_eased=True)
    assert str(screen(table, table.player).acting) == "Ana"
    put_up(ana, "Control Pain")
    wounds.set_wound(ana, condition(ana).wound, by=table.player)
    fights.end_round(table.campaign, 2, by=table.gm)  # it works from the next round
    assert str(screen(table, table.player).acting) == "Ana"


def test_a_player_can_spend_on_resisting_a_hit_that_the_gm_dealt(table, signed_in):
    bo, player = table.character("Bo", cp=1), signed_in(table.player)
    hit = take_damage(bo, 13, by=table.gm, dice=Loaded())
    page = player.get(bo.get_absolute_url()).text
    assert ("wounded (damage 13 against 9)" in page, "+1 CP Strength" in page) == (True, True)
    player.post(reverse("buy_a_die_in_scene", args=[hit.pk]), {"slot": "0.0 resist"})
    assert condition(bo).wound is Wound.UNHURT
