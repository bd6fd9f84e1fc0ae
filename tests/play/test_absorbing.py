"""Absorbing an attack is a Force roll, so the dark side has its say in it."""

from itertools import product

import pytest
from django.urls import reverse

from d6.aims import Attack, Shot, aim_in, odds_in
from d6.dark_side import Lure
from d6.odds import chance, chance_to_beat
from d6.pools import Pool
from d6.power_targets import chance_against
from d6.power_use import Use
from d6.reactions import Option, absorbing
from d6.scene import Answer, Inputs, Manner
from d6.wounds import Wound
from play.models import Question
from play.moves import attacks, rounds
from play.pending import Pending
from play.scenes import Stored, scene_at
from powers.catalogue import built_in
from tests.cast import fresh
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import attack, enter, key, rolled, roster, state, villain
from tests.play.playing import JEDI, points

ABSORB, DAMAGE = "Absorb/Dissipate Energy", 10


@pytest.fixture
def ana(table):
    return table.character("Ana", control="5D", dsp=2, powers=[ABSORB])


@pytest.fixture
def shot(table, ana):
    enter(table, thug := villain(table, "Thug", "Pistol"))
    return attack(table, thug, "Pistol", ana, totals={"attack": 20, "damage": DAMAGE})


@pytest.mark.parametrize(("lure", "needed"), [(Lure.ACCEPTED, 13), (Lure.REFUSED, 18), (None, 18)])
@pytest.mark.parametrize(("short_by", "wound"), [(0, Wound.UNHURT), (1, Wound.WOUNDED)])
def test_refusing_makes_it_a_level_harder(table, ana, shot, lure, needed, short_by, wound):
    answer = Answer("absorb", reaction=needed + DAMAGE - short_by, resist=5, lure=lure)
    attacks.react(shot, key(ana), answer, by=table.player, dice=Loaded())
    assert state(table, ana).wound is wound


@pytest.mark.parametrize(("lure", "pool", "questions"), [("accepted", "7D", 1), ("refused", "5D", 0)])
def test_accepting_adds_the_dice_and_goes_to_the_gm(client, table, ana, shot, lure, pool, questions):
    client.force_login(table.player)
    client.post(f"{reverse('react', args=[shot.pk])}?who={key(ana)}", {"answer": f"absorb:declared:{lure}"})
    assert rolled(shot, "0.0 reaction").startswith(f"Absorb/Dissipate Energy {pool}:")
    assert Question.objects.filter(kind=Question.Kind.LURE).count() == questions


def test_taking_the_attack_back_withdraws_the_question(table, ana, shot):
    attacks.react(shot, key(ana), Answer("absorb", lure=Lure.ACCEPTED), by=table.player, dice=Loaded())
    rounds.take_back_move(fresh(shot), by=table.gm)
    assert not Question.objects.open().exists()


def test_the_player_is_offered_both_ways(table, shot):
    [prompt] = Pending(shot, table.campaign.member(table.player), roster(table)).prompts
    odds = {choice.value: choice.chance for choice in prompt.choices}
    assert odds["absorb:declared:accepted"] > odds["absorb:declared:refused"]


def test_the_odds_against_lightning_count_the_refusal(table, ana):
    dark = villain(table, "Dark", **JEDI, powers=["Force Lightning"])
    use, target = Use(built_in()["Force Lightning"]), roster(table)[key(ana)]
    refusing = Option(next(absorbing(target)), Manner.DECLARED, target)
    odds = chance_against(use, roster(table)[key(dark)], target, refusing, willing=False)
    assert odds == chance_to_beat(Pool(5), Pool(3), 18, table.campaign.rules.wild)


def test_a_failure_says_what_was_needed_and_the_roll_takes_two_points(table, ana, shot):
    move = attacks.react(shot, key(ana), Answer("absorb", reaction=27), by=table.player, dice=Loaded())
    assert "fails to absorb it (27 against 28)" in move.outcome[0]
    assert Stored.of(move).rolls["0.0 reaction"].most_points == 2


def test_the_odds_of_a_wound_count_an_absorbing(table):
    table.house_rules(wild_die="none")
    thug, adept = villain(table, "Thug", "Pistol"), table.character(control="8D", strength="1D", powers=[ABSORB])
    scene = scene_at(roster(table), Inputs(), Loaded())
    aim = aim_in(scene, Attack(), Shot(key(thug), scene[key(thug)].arms["Pistol"], ()), key(adept))
    odds = odds_in(scene, aim, next(each for each in aim.options if each.defence.skill == "absorb"))
    harmful = (sum(dice[1:]) for dice in product(range(1, 7), repeat=5) if sum(dice[1:]) - dice[0] >= 4)
    assert odds.wound == odds.hit * sum(1 - chance(Pool(8), 13 + damage, scene.rules.wild) for damage in harmful) / 6**5


def test_the_gm_judges_the_dark_sides_dice_only_once_they_are_rolled(table, ana):
    enter(table, thug := villain(table, "Thug", "Pistol"))
    shot = attack(table, thug, "Pistol", ana, totals={"attack": 1})
    attacks.react(shot, key(ana), Answer("absorb", lure=Lure.ACCEPTED), by=table.player, dice=Loaded())
    assert not ana.questions.exists()
    for total in (20, 21):
        attacks.overrule(shot, "0 attack", total, by=table.gm, dice=Loaded())
        assert ana.questions.count() == 1


def test_a_point_that_was_judged_goes_with_the_move(table, ana, shot):
    attacks.react(shot, key(ana), Answer("absorb", lure=Lure.ACCEPTED), by=table.player, dice=Loaded())
    ana.questions.get().answer(True, by=table.gm)
    assert points(ana)[2] == 3
    rounds.take_back_move(fresh(shot), by=table.gm)
    assert points(ana)[2] == 2
    assert not Question.objects.open().exists()
