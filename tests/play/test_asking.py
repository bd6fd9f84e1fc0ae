"""What a player is asked and offered about an attack."""

import html
import re

import pytest
from django.http import QueryDict
from django.urls import reverse

from d6.aims import Command
from d6.odds import chance
from d6.pools import Pool
from d6.scripts import Hit
from d6.wounds import Harm
from play import fights
from play.aiming import Aiming
from play.forms.attack import AttackForm
from play.frame import Frame
from play.models.state import State, Station
from play.moves import attacks, rounds, turns
from play.panel import Panel
from play.pending import Pending, waiting_for
from play.screen import Screen
from tests.play.fighting import NONE, armed, attack, enter, members, reaction, rolled, roster, ship, trooper, villain
from tests.play.playing import JEDI, put_up


def test_a_prompt_says_how_many_shots_its_odds_are_for(table, signed_in):
    ana, bo = table.character(), table.character("Bo", by=table.other)
    attack(table, enter(table, trooper(table), 3), "Rifle", ana, bo)
    [pending] = waiting_for(table.campaign.member(table.gm), roster(table))
    assert {prompt.name: prompt.shots for prompt in pending.prompts} == {"Ana": 2, "Bo": 1}
    assert "best aimed of 2 shots" in signed_in(table.player).get(ana.get_absolute_url()).text


def test_a_player_who_is_taking_aim_is_asked_too(table, signed_in):
    ana = table.character()
    attack(table, enter(table, trooper(table)), "Rifle", ana, totals={"attack": 1})
    client, address = signed_in(table.player), reverse("attack", args=[table.campaign.pk], query={"who": ana.pk})
    asked = html.unescape(re.search(r'formaction="([^"]+)" name="answer"', client.get(address).text)[1])
    page = client.post(asked, {"answer": ":declared"}, headers={"Referer": address}, follow=True)
    assert "Ana: missed (1 against 8)." in page.text


def test_a_player_is_told_of_a_miss_that_leaves_no_mark_on_their_sheet(table, signed_in):
    ana = table.character()
    move = attack(table, enter(table, trooper(table)), "Rifle", ana, totals={"attack": 1})
    address, sheet = reverse("react", args=[move.pk], query={"who": ana.pk}), {"Referer": ana.get_absolute_url()}
    page = signed_in(table.player).post(address, {"answer": ":declared"}, headers=sheet, follow=True)
    assert "Ana: missed (1 against 8)." in page.text


def test_a_gunner_who_faces_only_ships_is_offered_the_ships_gun(table):
    ana, guard = armed(table.character(), "Lightsaber"), trooper(table)
    attack(table, ana, "Lightsaber", guard, totals={"attack": 9}, answer=NONE)
    ship(table).seat(ana, [Station.GUNNER], by=table.player)
    offered, member = [], table.campaign.member(table.player)
    for foe in (ship(table, "TIE", gms=True), guard):
        enter(table, foe)
        offered.append(AttackForm(QueryDict(), who=str(ana.pk), roster=roster(table), member=member).arm.name)
    assert offered == ["Cannon", "Lightsaber"]


def test_rolls_of_one_name_are_told_apart_by_their_totals(table):
    ana = armed(table.character(cp=3), "Grenade")
    first, second = members(table, enter(table, trooper(table), 2))
    totals = {"attack": 30, "damage": 99}
    move = attack(table, ana, "Grenade", (first, 0), (second, 1), totals=totals, faces=[2] * 12)
    offers = Pending(move, table.campaign.member(table.player), roster(table)).dice_to_buy
    assert list(offers.values()) == ["Grenade", "Grenade damage (rolled 99)", "Grenade damage (rolled 8)"]


@pytest.mark.parametrize(("control", "weapon"), [("6D", "Parried bolt"), ("2D", "Lightsaber")])
def test_a_parried_bolt_is_chosen_only_if_it_can_be_sent_on(table, control, weapon):
    ana, guard = (
        armed(table.character(**JEDI | {"control": control}, powers=["Lightsaber Combat"]), "Lightsaber"),
        trooper(table),
    )
    enter(table, guard)
    put_up(ana, "Lightsaber Combat")
    attack(table, guard, "Rifle", ana, totals={"attack": 1}, answer=reaction("extra parry", 18))
    form = AttackForm(QueryDict(), who=str(ana.pk), roster=roster(table), member=table.campaign.member(table.player))
    assert "Parried bolt" in form.arms
    assert form.arm.name == weapon


def test_the_odds_of_combined_fire_count_each_command_roll(table):
    table.character()
    squad = enter(table, villain(table, "Guard", "Rifle", skills={"blaster": "3D"}), 4)
    officer = enter(table, villain(table, "Officer", skills={"command": "4D"}))
    query = QueryDict(f"range=long&leader={officer.key}&command=MODERATE")
    aiming = Aiming(AttackForm(query, who=squad.key, roster=roster(table), member=table.campaign.member(table.gm)))
    wild = table.campaign.rules.wild
    made, one_short = chance(Pool(4), 13, wild), chance(Pool(4), 12, wild) - chance(Pool(4), 13, wild)
    ways = {Pool(4, 1): made, Pool(3, 1): one_short, Pool(3): 1 - made - one_short}
    [ana] = (mark for mark in aiming.marks if mark.is_likely)
    assert ana.odds.hit == sum(share * chance(pool, 18, wild) for pool, share in ways.items())


def test_one_of_another_squad_can_lead_combined_fire(table):
    ana = table.character()
    squad = enter(table, villain(table, "Guard", "Rifle"), 4)
    fallen, officer = members(table, enter(table, villain(table, "Officer", skills={"command": "4D"}), 2))
    attacks.deal(table.campaign, Hit(fallen, harm=Harm.KILLED), by=table.gm)
    form = AttackForm(QueryDict(), who=squad.key, roster=roster(table), member=table.campaign.member(table.gm))
    assert [leader for leader, _ in form.fields["leader"].choices] == ["", members(table, squad)[0], officer]
    move = attack(table, squad, "Rifle", ana, command=Command(officer, 3), answer=reaction("dodge"))
    assert rolled(move, "command").startswith("command 4D:")


def test_the_gm_is_not_offered_to_take_back_what_the_fights_end_has_settled(table):
    ana = table.character()
    attack(table, enter(table, trooper(table), 2), "Rifle", ana, totals={"attack": 1}, answer=reaction("dodge"))
    assert Screen(table.campaign.member(table.gm)).last_move
    fights.end(table.campaign, by=table.gm)
    assert Screen(table.campaign.member(table.gm)).last_move is None


def test_a_player_who_has_acted_is_not_offered_more_actions(table, signed_in):
    ana = table.character()
    enter(table, trooper(table))

    def is_offered(user):
        return (
            "disabled" not in re.search(r'id="more-actions"[^>]*', signed_in(user).get(ana.get_absolute_url()).text)[0]
        )

    assert is_offered(table.player)
    turns.pass_turn(table.campaign, str(ana.pk), by=table.player)
    assert not is_offered(table.player)
    assert is_offered(table.gm)


def test_a_gun_with_no_foe_in_sight_shows_its_damage_at_its_own_scale(table):
    ana, gull = table.character(), ship(table, gun="6D")
    State.objects.update_or_create(character=ana, defaults={"aboard": gull, "stations": [Station.GUNNER]})
    enter(table, ship(table, "TIE", gms=True), hidden=True)
    form = AttackForm(QueryDict("weapon=Cannon"), who=str(ana.pk), roster=roster(table), member=ana.owner)
    assert Aiming(form).own.damage()[1].pool == Pool(6)


def test_the_frame_names_a_players_own_characters_while_an_attack_waits_for_them(table):
    ana, _ = table.character(), table.character("Bo", by=table.other)
    move = attack(table, villain(table, "Thug", "Pistol"), "Pistol", ana)
    mine, theirs = (Frame(table.campaign.member(user), "gear", None) for user in (table.player, table.other))
    assert mine.awaited() == [ana]
    assert theirs.awaited() == []
    rounds.take_back_move(move, by=table.gm)
    assert mine.awaited() == []


def test_the_sheet_offers_a_parried_bolt_until_it_is_sent_back(table):
    ana = armed(table.character(**JEDI, powers=["Lightsaber Combat"]), "Lightsaber")
    thug = enter(table, villain(table, "Thug", "Pistol"))
    put_up(ana, "Lightsaber Combat")
    attack(table, thug, "Pistol", ana, totals={"attack": 2}, answer=reaction("parry", 18))
    bolt = Panel(ana, ana.owner).bolt
    assert bolt.is_parried
    attack(table, ana, bolt.name, thug, totals={"attack": 1}, by=table.player)
    assert Panel(ana, ana.owner).bolt is None
