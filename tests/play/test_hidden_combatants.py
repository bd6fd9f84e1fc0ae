"""A player never learns a hidden combatant's name or numbers."""

import re
from functools import partial
from random import Random

import pytest
from django.urls import reverse

from campaigns.models import Role
from campaigns.refusal import Code, Refusal
from characters.creation import corrections
from characters.rules.rulebook import rulebook
from d6.checks import Check
from d6.power_use import Use
from play import fights, initiative
from play.moves import attacks, powers, rolling, rounds, turns
from tests.api.bots import Bot
from tests.cast import fresh, numbers, skill_stat
from tests.characters.own_powers import add_power
from tests.play.fighting import NONE, armed, attack, enter, key, members, ship, state, trooper, villain
from tests.refusals import refused

SECRETS = ("Darth Secret", "Rifle", "17D", "777", "555", "Phantom")


@pytest.fixture
def ana(table):
    return armed(table.character(cp=2), "Pistol")


@pytest.fixture
def sniper(table, ana):
    sniper = villain(table, "Darth Secret", "Rifle", skills={"blaster": "17D"})
    enter(table, sniper, hidden=True)
    enter(table, ship(table, "Phantom", gms=True), 2, hidden=True)
    return sniper


def all_that_is_read(table, client, ana, move):
    pk = table.campaign.pk
    pages = [reverse(name, args=[pk]) for name in ("screen", "roll_log", "inbox")]
    pages += [
        ana.get_absolute_url(),
        reverse("scene", args=[move.pk]),
        reverse("attack", args=[pk], query={"who": ana.pk}),
    ]
    read = [client.get(page, headers={"X-Live": "5000"}) for page in pages]
    assert {each.status_code for each in read} == {200}
    text = " ".join(re.sub(r"<[^>]*(csrf|once|/static/)[^>]*>", "", each.text) for each in read)
    return text + Bot(table.player).get(f"/campaigns/{pk}/log").text


def test_an_attack_from_hiding_shows_only_what_it_did(table, ana, sniper, signed_in):
    player = signed_in(table.player)
    initiative.roll_for_the_rest(table.campaign, by=table.gm)
    move = attack(table, sniper, "Rifle", ana, totals={"attack": 777, "damage": 555})
    asked = all_that_is_read(table, player, ana, move)
    assert "Someone unseen" in asked
    assert "to be hit" not in asked
    attacks.react(move, key(ana), NONE, by=table.player)
    told = all_that_is_read(table, player, ana, move)
    assert "hit, killed" in told
    assert [secret for secret in SECRETS if re.search(rf"(?<![\w/=\"-]){secret}\b", asked + told)] == []
    assert "Darth Secret" in signed_in(table.gm).get(reverse("roll_log", args=[table.campaign.pk])).text


def test_the_hidden_cannot_be_aimed_at_or_told_from_those_who_are_not_there(table, ana, sniper):
    refusals = set()
    for target in (sniper, "99999999", "extra-99999999"):
        with pytest.raises(Refusal) as refusal:
            attack(table, ana, "Pistol", target, by=table.player)
        refusals.add(str(refusal.value))
    assert len(refusals) == 1


def test_the_players_pages_do_not_hear_of_what_the_hidden_do_among_themselves(table, ana, sniper, signed_in):
    guard = members(table, enter(table, trooper(table), 2, hidden=True))[0]
    seen = fresh(table.campaign).revision
    turns.declare(table.campaign, key(sniper), 2, by=table.gm)
    move = attack(table, sniper, "Rifle", guard, totals={"damage": 14})
    rounds.take_back_move(move, by=table.gm)
    assert fresh(table.campaign).revision == seen
    assert signed_in(table.player).get(reverse("scene", args=[move.pk])).status_code == 404


def test_one_who_is_shown_keeps_the_working_of_their_pools(table, ana, signed_in):
    guard = trooper(table)
    enter(table, guard)
    move = attack(table, guard, "Rifle", ana, answer=NONE)
    for user, shows in ((table.player, False), (table.gm, True)):
        assert ("−1D armor" in signed_in(user).get(reverse("scene", args=[move.pk])).text) == shows


def test_lifting_a_secret_power_does_not_name_it(table, ana):
    on_them = {"on": "the targets", "starts": "at once"}
    lifts = {"does": "lifts a power's effects", "amount": "", "note": "Xyzzy"}
    add_power(table, "Xyzzy", secret=True, effects=[{"does": "adds to every action", "amount": "-1D"} | on_them])
    add_power(table, "Release", secret=True, effects=[lifts | on_them])
    witch, book = villain(table, control="7D", powers=["Xyzzy", "Release"]), rulebook(table.campaign, with_secrets=True)
    for name in ("Xyzzy", "Release"):
        powers.use_power(witch, Use(book.powers[name]), [key(ana)], by=table.gm, totals={"control": 30})
    assert state(table, ana).imposed == ()
    assert "Xyzzy" not in Bot(table.player).get(f"/campaigns/{table.campaign.pk}/log").text


def test_an_attacks_results_stay_as_the_players_knew_them_then(table, ana):
    guard, thug = villain(table, "Guard"), villain(table)
    hiding, _ = enter(table, guard, hidden=True), enter(table, thug)
    move, bot = attack(table, armed(ana, "Grenade"), "Grenade", guard, thug, totals={"attack": 50}), Bot(table.player)
    for change in (partial(fights.change, hiding, hidden=False), partial(fights.end, table.campaign)):
        change(by=table.gm)
        assert [each["target"] for each in bot.read(f"/moves/{move.pk}")["results"]] == [key(thug)]


def test_an_attack_that_no_longer_works_names_no_power_of_one_who_is_shown(table, ana):
    energy = {"does": "deals damage", "amount": "4D", "on": "the targets", "starts": "at once"}
    dodged = {"base": "Easy", "opposed": {"rolls": ["dodge"], "counts": "if higher", "only_if": ""}}
    add_power(table, "Xyzzy", secret=True, rolls={"control": dodged}, effects=[energy])
    enter(table, witch := villain(table, control="7D", powers=["Xyzzy"]))
    use = Use(rulebook(table.campaign, with_secrets=True).powers["Xyzzy"])
    move = powers.use_power(witch, use, [key(ana)], by=table.gm)
    corrections.correct(witch, numbers(control="7D"), {}, by=table.gm, reason="A slip")
    with refused(Code.STALE):
        attacks.react(move, key(ana), NONE, by=table.player)


def test_a_gm_who_becomes_a_player_reads_no_more_of_their_old_moves_than_any_player(table, ana):
    add_power(table, "Xyzzy", secret=True)
    enter(table, witch := villain(table, "Darth Secret", control="7D", powers=["Xyzzy"]), hidden=True)
    use = Use(rulebook(table.campaign, with_secrets=True).powers["Xyzzy"])
    moves = [powers.use_power(witch, use, by=table.gm), turns.declare(table.campaign, key(witch), 3, by=table.gm)]
    moves.append(rolling.roll(ana, Check.of(skill_stat("dodge")), secret=True, by=table.gm))
    table.campaign.member(table.other).change_role(Role.GM, by=table.gm)
    table.campaign.member(table.gm).change_role(Role.PLAYER, by=table.other)
    ana.hand_to(table.campaign.member(table.gm), by=table.other)
    assert [Bot(table.gm).get(f"/moves/{move.pk}").status_code for move in moves] == [404] * 3


def test_a_gm_who_becomes_a_player_cannot_take_back_a_squads_move(table, ana):
    shots = attack(table, enter(table, trooper(table), 2), "Rifle", ana, dice=Random(1))
    table.campaign.member(table.other).change_role(Role.GM, by=table.gm)
    table.campaign.member(table.gm).change_role(Role.PLAYER, by=table.other)
    with refused(Code.NEEDS_GM):
        rounds.take_back_move(shots, by=table.gm)


def test_no_player_opens_a_gms_ship(table, signed_in):
    assert signed_in(table.player).get(ship(table, gms=True).get_absolute_url()).status_code == 404
