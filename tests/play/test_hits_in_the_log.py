"""The whole table sees a hit and the wound that it leaves, whoever threw the dice."""

import pytest
from django.urls import reverse

from d6.pools import Pool
from play.models import Roll
from play.moves import rolling, rounds, wounds
from tests.d6.loaded_dice import Loaded


@pytest.fixture
def read(table, signed_in):
    return lambda route, user=table.other: signed_in(user).get(reverse(route, args=[table.campaign.pk])).text


def test_a_hit_with_both_totals_typed_is_logged_unless_it_is_on_the_gms_character(table, read):
    ana, oren = table.character(), table.teacher()
    hit = wounds.take_damage(ana, 15, by=table.player, against="energy", resisted=10)
    wounds.take_damage(oren, 30, by=table.gm, resisted=11)
    assert str(hit.rolls.get()) == "Ana rolls Strength against energy damage on real dice: 10"
    for route in ("screen", "roll_log"):
        assert ("Damage 15 against 10: wounded." in read(route), "Damage 30" in read(route)) == (True, False)
    assert "Damage 30 against 11" in read("roll_log", table.gm)
    rounds.take_back(ana, hit.pk, by=table.player)
    assert Roll.objects.get(move=hit).taken_back


def test_the_log_gives_a_rolled_hits_result_once_and_follows_a_bought_die(table, read):
    ana = table.character(cp=1)
    hit = wounds.take_damage(ana, Pool(3), by=table.player, dice=Loaded(3, 3, 3, 5, 5, 4))
    assert read("roll_log").count("Damage 14 against 9: wounded.") == 1
    rolling.buy_a_die(ana, hit.rolls.earliest("id").pk, by=table.player, dice=Loaded(3))
    assert "Damage 14 against 12: stunned." in read("roll_log")


def test_a_wound_shows_on_the_party_and_at_the_end_of_the_adventure(table, read):
    table.calendar.start_adventure(by=table.gm)
    for character, damage in ((table.character(), 15), (table.character("Bo"), 1), (table.teacher(), 15)):
        wounds.take_damage(character, damage, by=table.gm, resisted=10)
    assert read("campaign").count(">wounded<") == 1
    ending = read("end_adventure", table.gm)
    assert ("Ana</strong> ends the adventure wounded." in ending, ending.count("ends the adventure")) == (True, 1)
