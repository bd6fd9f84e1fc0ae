from random import Random

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.refusal import Refusal
from d6.pools import Pool
from d6.wounds import Harm, Wound
from play import fights
from play.free_rolls import roll_freely
from play.models import Combatant, Roll, State
from play.moves import rolling, rounds, wounds
from play.screen import Screen
from tests.cast import fresh
from tests.d6.loaded_dice import Loaded
from tests.play.playing import JEDI, condition, put_up, use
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
    fights.take_initiative(fight.combatants.get(), by=table.player, total=12)
    for name, total in (("Troopers", 12), ("Probe", 20)):
        fights.take_initiative(fights.join(table.campaign, by=table.gm, name=name), by=table.gm, total=total)
    turns = []
    while acting := screen(table, table.other).acting:
        turns.append(str(acting))
        fights.mark_acted(acting, by=table.gm)
    assert turns == ["Probe", "Ana", "Troopers"]
    fights.end_round(table.campaign, 1, by=table.gm)
    assert str(screen(table, table.other).acting) == "Probe"


def test_only_a_gm_gives_a_turn_back(table, fight):
    place = fight.combatants.get()
    fights.take_initiative(place, by=table.player, total=12)
    fights.mark_acted(place, by=table.player)
    with pytest.raises(PermissionDenied):
        fights.mark_acted(place, by=table.player, acted=False)
    fights.mark_acted(place, by=table.gm, acted=False)
    assert screen(table, table.player).acting == place


def test_a_player_takes_only_their_own_initiative_and_only_once(table, fight):
    place = fight.combatants.get()
    with pytest.raises(PermissionDenied):
        fights.take_initiative(place, by=table.other)
    fights.take_initiative(place, by=table.player, dice=Random(1))
    assert place.initiative == Roll.objects.get().total
    with pytest.raises(Refusal, match="The GM can change it"):
        fights.take_initiative(place, by=table.player, total=30)
    fights.clear_initiative(table.campaign, by=table.gm)
    assert fresh(place).initiative is None


def test_a_gms_character_fights_unseen_until_it_is_shown(table, fight, signed_in):
    villain, seen = table.teacher(name="Darth Secret"), fresh(table.campaign).revision
    place = fights.join(table.campaign, by=table.gm, character=villain)
    fights.take_initiative(place, by=table.gm, dice=Random(1))
    assert fresh(table.campaign).revision == seen
    player = signed_in(table.player)
    for url in (reverse(route, args=[table.campaign.pk]) for route in ("screen", "roll_log")):
        assert "Darth Secret" in signed_in(table.gm).get(url).text
        assert "Darth Secret" not in player.get(url).text
    assert player.post(reverse("mark_acted", args=[place.pk])).status_code == 404
    fights.reveal(place, by=table.gm)
    assert order(table, table.player) == ["Darth Secret", "Ana"]


def test_rolling_for_the_rest_tells_the_players_of_all_but_the_hidden(table, fight):
    fights.join(table.campaign, by=table.gm, character=table.teacher())
    fights.join(table.campaign, by=table.gm, name="Troopers", perception=6)
    fights.join(table.campaign, by=table.gm, name="A rockfall")
    fights.join(table.campaign, by=table.gm, name="A slug", perception=2)
    seen = fresh(table.campaign).revision
    fights.roll_for_the_rest(table.campaign, by=table.gm, dice=Random(1))
    assert [str(each) for each in Combatant.objects.filter(initiative=None)] == ["A rockfall", "A slug"]
    assert {roll.who for roll in screen(table, table.player).rolls} == {"Ana", "Troopers"}
    assert fresh(table.campaign).revision > seen


def test_rolling_for_the_rest_leaves_an_initiative_that_was_entered(table, fight, ana):
    troopers = fights.join(table.campaign, by=table.gm, name="Troopers", perception=6)

    fights.take_initiative(troopers, by=table.gm, total=17)
    fights.roll_for_the_rest(table.campaign, by=table.gm)
    assert fresh(troopers).initiative == 17


def test_a_round_ends_once_on_every_sheet_whoever_ends_it(table, fight, ana):
    bo = table.character("Bo", by=table.other)
    rolling.spend_force_point(ana, by=table.player)
    rounds.end_round(bo, by=table.other)
    fights.end_round(table.campaign, 1, by=table.gm)
    with pytest.raises(Refusal, match="Round 1 is over already"):
        fights.end_round(table.campaign, 1, by=table.gm)
    assert [State.of(each).condition.round for each in (ana, bo)] == [2, 2]
    assert not State.of(ana).condition.on_force_point
    fights.end(table.campaign, by=table.gm)
    assert screen(table, table.gm).fight is None
    assert [State.of(each).condition.round for each in (ana, bo)] == [3, 3]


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
        gm.post(reverse("gm_roll", args=[character.pk]), {"what": "skill:search", **how})
    assert [roll.secret for roll in Roll.objects.order_by("id")] == [True, True, False]


def test_the_screen_has_cards_for_the_party_the_fight_and_the_latest_four_others(table, fight):
    fighter, mover, *rest = (table.teacher(name=f"Villain {number}") for number in range(7))
    table.teacher(name="A holocron", kind="holocron")
    fights.join(table.campaign, by=table.gm, character=fighter)
    rolling.declare_actions(mover, 2, by=table.gm)
    screen = Screen(table.campaign.member(table.gm))
    assert [card.character.name for card in screen.party] == ["Ana"]
    assert [card.character for card in screen.fighting] == [fighter]
    assert [card.character for card in screen.offstage] == [mover, *rest[-3:]]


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
            fights.take_initiative(fights.join(table.campaign, by=table.gm, character=character), by=table.gm)
        freighter(table, name)
        with CaptureQueriesContext(connection) as queries:
            assert name in gm.get(reverse("screen", args=[table.campaign.pk])).text
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_only_ending_ones_own_round_keeps_the_gm_from_ending_it(table, fight):
    slow, hasty = (table.character(name, powers=["Lightsaber Combat"], **JEDI) for name in ("Bo", "Di"))
    use(slow, "Lightsaber Combat", slowly=True)
    rounds.take_back(hasty, rounds.end_round(hasty, by=table.player).pk, by=table.player)
    for each in (slow, hasty):
        rolling.spend_force_point(each, by=table.player)
    fights.end_round(table.campaign, 1, by=table.gm)
    assert [condition(each).on_force_point for each in (slow, hasty)] == [False] * 2


def test_no_force_point_outlasts_the_fight(table, fight, ana):
    rounds.end_round(ana, by=table.player)
    rolling.spend_force_point(ana, by=table.player)
    fights.end(table.campaign, by=table.gm)
    assert not condition(ana).on_force_point


def test_an_initiative_follows_its_roll(table):
    bo = table.character("Bo", cp=1)
    place = fights.start(table.campaign, by=table.gm).combatants.get()
    fights.take_initiative(place, by=table.player, dice=Loaded())
    made = Roll.objects.get()
    bought = rolling.buy_a_die(bo, made.pk, by=table.player, dice=Loaded(4))
    assert fresh(place).initiative == made.total + 4
    rounds.take_back(bo, bought.pk, by=table.player)
    assert fresh(place).initiative == made.total
    rounds.take_back(bo, made.move_id, by=table.player)
    assert fresh(place).initiative is None


def test_combat_sense_needs_no_initiative_and_the_higher_roll_chooses_first(table, fight, signed_in):
    for name, total, opponents in (("Bo", 19, 1), ("Cy", 20, 3)):  # Bo has the wider margin
        jedi = table.character(name, by=table.other, powers=["Combat Sense"], **JEDI)
        fights.join(table.campaign, by=table.gm, character=jedi)
        use(jedi, "Combat Sense", totals={"sense": total}, answers={"Opponents": opponents})
    fights.roll_for_the_rest(table.campaign, by=table.gm)
    assert (order(table, table.player), Roll.objects.get().who) == (["Cy", "Bo", "Ana"], "Ana")
    assert str(screen(table, table.player).acting) == "Ana"

    other, sheet = signed_in(table.other), jedi.get_absolute_url()
    assert other.get(reverse("screen", args=[table.campaign.pk])).text.count("chooses first") == 1
    assert "Act now" in other.get(sheet).text
    act = reverse("mark_acted", args=[fight.combatants.get(character=jedi).pk])
    assert other.post(act, headers={"Referer": sheet}).url == sheet
    fights.mark_acted(screen(table, table.player).acting, by=table.player)
    assert str(screen(table, table.player).acting) == "Bo"

    for number in range(1, 11):
        fights.end_round(table.campaign, number, by=table.gm)
    assert [str(each) for each in screen(table, table.gm).order if each.needs_initiative] == ["Bo", "Cy"]


def test_the_order_waits_neither_for_the_dead_nor_for_one_who_has_ended_their_round(table, fight, ana):
    fights.roll_for_the_rest(table.campaign, by=table.gm)
    ended = rounds.end_round(ana, by=table.player)
    assert screen(table, table.gm).acting is None
    rounds.take_back(ana, ended.pk, by=table.player)
    assert str(screen(table, table.gm).acting) == "Ana"
    wounds.mark_harm(ana, Harm.KILLED, by=table.gm)
    assert screen(table, table.gm).acting is None


@pytest.mark.parametrize("harm", [Harm.KNOCKED_OUT, Harm.INCAPACITATED, Harm.MORTALLY_WOUNDED])
def test_one_who_is_down_has_a_turn_only_while_the_pain_is_held_off(table, harm):
    ana = table.character(powers=["Control Pain"], **JEDI)
    fights.start(table.campaign, by=table.gm)
    fights.roll_for_the_rest(table.campaign, by=table.gm)
    wounds.mark_harm(ana, harm, by=table.gm)
    assert screen(table, table.player).acting is None
    wounds.set_wound(ana, condition(ana).wound, by=table.player, pain_eased=True)
    assert str(screen(table, table.player).acting) == "Ana"
    put_up(ana, "Control Pain")
    wounds.set_wound(ana, condition(ana).wound, by=table.player)
    assert str(screen(table, table.player).acting) == "Ana"


def test_the_gm_deals_a_hit_from_a_card_and_stays_on_the_screen(table, fight, ana, signed_in):
    gm, home = signed_in(table.gm), reverse("screen", args=[table.campaign.pk])
    hit = reverse("wounds", args=[ana.pk], query={"via": "play"})
    assert hit in gm.get(home).text
    assert "not a dice code" in gm.post(hit, {"damage": "lots"}, headers={"HX-Request": "true"}).text
    landed = gm.post(hit, {"damage": "15", "resisted": "10"}, follow=True)
    assert (landed.redirect_chain[0][0], condition(ana).wound) == (home, Wound.WOUNDED)
    assert "Ana: Damage 15 against 10: wounded." in landed.text
    assert "the hit on Ana" in landed.text


def test_a_player_can_spend_on_resisting_a_hit_that_the_gm_dealt(table, signed_in):
    bo, player = table.character("Bo", cp=1), signed_in(table.player)
    hit = wounds.take_damage(bo, 13, by=table.gm, dice=Loaded())
    page = player.get(bo.get_absolute_url()).text
    assert ("The GM dealt a hit. Damage 13 against 9: wounded." in page, "+1 CP to resist" in page) == (True, True)
    player.post(reverse("buy_a_die", args=[bo.pk]), {"id": hit.rolls.get().pk})
    assert condition(bo).wound is Wound.UNHURT


def test_the_gm_is_offered_only_those_not_in_the_order_and_only_rolls_that_have_dice(table, fight, ana, signed_in):
    master = table.teacher()
    page = signed_in(table.gm).get(reverse("screen", args=[table.campaign.pk])).text
    assert [f'<option value="{each.pk}">' in page for each in (ana, master)] == [False, True]
    assert ">0D<" not in page
