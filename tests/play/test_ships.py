import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Code
from d6.pools import Pool
from d6.scripts import Hit
from d6.wounds import Harm
from play import fights
from play.models import Roll, Ship
from play.moves import attacks, rounds, turns, wounds
from play.stations import Situation, roll_at
from tests.cast import fresh
from tests.d6.loaded_dice import Loaded
from tests.pages import form_with
from tests.refusals import refused
from tests.ships import freighter


def hit(ship, margin, by, effect="", face=3):
    damage = Hit(ship.key, Pool(pips=10 + margin), effect=effect)
    move = attacks.deal(ship.campaign, damage, by=by, resisted=10, dice=Loaded(face))
    ship.refresh_from_db()
    return move


@pytest.fixture
def ship(table):
    return freighter(table)


@pytest.fixture
def ana(table):
    return table.character(skills={"space transports": "5D+1", "starship gunnery": "4D"})


@pytest.fixture
def pool(table, ship, ana):
    def pool(station, crew=ana, **situation):
        key = f"{station}:{ship.weapons.get().pk}" if station in ("fire", "damage") else station
        return str(roll_at(ship, key, crew, Situation(**situation), by=table.player).pool)

    return pool


def test_a_crew_member_rolls_their_own_skill_plus_the_ships_dice(pool):
    pools = {station: pool(station) for station in ("pilot", "fire", "damage", "hull", "shielded")}
    assert pools == {"pilot": "6D+1", "fire": "6D", "damage": "4D+1", "hull": "4D", "shielded": "6D"}


def test_wounds_and_other_actions_cost_the_crew_and_not_the_ship(table, ana, pool):
    wounds.mark_harm(ana, harm=Harm.WOUNDED, by=table.player)
    turns.declare(table.campaign, str(ana.pk), 2, by=table.player)
    assert (pool("fire"), pool("damage")) == ("4D", "4D+1")


def test_the_smaller_side_gains_to_hit_and_dodge_and_the_larger_to_damage_and_resist(pool):
    stations = ("pilot", "dodge", "fire", "damage", "hull")
    assert [pool(each, against="capital") for each in stations] == ["6D+1", "12D+1", "12D", "4D+1", "4D"]
    assert [pool(each, against="walker") for each in stations] == ["6D+1", "6D+1", "6D", "6D+1", "6D"]


def test_a_specialization_in_the_ships_model_is_used(table, pool):
    assert pool("pilot", crew=table.character("Ace", skills={"space transports: yt-1300": "7D"})) == "8D"


def test_hits_take_dice_away_until_they_are_repaired(table, ship, pool):
    for _ in range(3):
        hit(ship, 1, table.other)
    assert str(ship.wear) == "shields −2D, controls ionized −1D, controls frozen"
    ship.mark_wear({"frozen_for": 0}, by=table.other)
    assert [pool(each) for each in ("pilot", "fire", "damage")] == ["5D+1", "5D", "3D+1"]
    ship.mark_wear({"controls_ionized": 0}, by=table.other)
    assert str(table.campaign.rolls.first()) == "Long Shot: Set by hand. Now: shields −2D."
    assert pool("pilot") == "6D+1"
    hit(ship, 16, table.gm)
    with refused(Code.STALE):
        pool("pilot")


def test_nobody_rolls_anothers_character_and_only_a_gm_removes_a_ship(table, ship, ana):
    with pytest.raises(PermissionDenied):
        roll_at(ship, "pilot", ana, Situation(), by=table.other)
    with pytest.raises(PermissionDenied):
        ship.remove(by=table.player)
    Ship.objects.get().remove(by=table.gm)
    with refused(Code.GONE):
        ship.mark_wear({"moves_lost": 1}, by=table.player)


def test_a_bad_code_comes_back_beside_its_field(table, ship, ana, signed_in):
    player = signed_in(table.player)
    card = player.post(reverse("new_ship", args=[table.campaign.pk]), {"name": "Wreck", "hull": "lots"})
    roll = player.post(ship.get_absolute_url(), {"station": "pilot", "modifier": "-9D"})
    assert (card.status_code, roll.status_code) == (422, 422)
    assert "not a dice code" in card.text
    assert "under 1D" in roll.text


def test_ionized_controls_clear_with_the_rounds_of_a_fight_and_with_the_calendar(table, ship):
    fights.start(table.campaign, by=table.gm)
    hit(ship, 0, table.player, "ion")
    states = []
    for number in (1, 2, 3):
        fights.end_round(table.campaign, number, by=table.gm)
        states.append(str(fresh(ship).wear))
    assert states == ["controls ionized −1D, controls frozen", "controls frozen", "undamaged"]
    fights.end(table.campaign, by=table.gm)
    hit(ship, 0, table.player, "ion")
    table.downtime(1)
    assert str(fresh(ship).wear) == "undamaged"


def test_a_hit_rolls_for_the_system_and_taking_it_back_mends_only_what_it_broke(table, ship):
    ship.mount({"name": "Dud", "skill": "starship gunnery", "damage": 9}, by=table.gm)
    ship.mark_wear({"guns_out": ("Dud",)}, by=table.gm)
    move = hit(ship, 4, table.player, face=2)
    assert list(ship.guns.values()) == [False, False]
    rounds.take_back_move(move, by=table.player)
    assert Roll.objects.get(move=move).taken_back
    assert list(fresh(ship).guns.values()) == [True, False]


def test_a_hit_is_not_taken_back_past_a_later_one(table, ship):
    first = hit(ship, 5, table.player, face=1)
    hit(ship, 16, table.other)
    with refused(Code.TOO_LATE):
        rounds.take_back_move(first, by=table.gm)


def test_a_hit_is_dealt_and_repaired_from_the_card(table, ship, signed_in):
    player = signed_in(table.player)
    player.post(reverse("deal_hit", args=[table.campaign.pk]), {"who": ship.key, "damage": "19", "resisted": 10})
    assert fresh(ship).wear.damage.label == "heavily damaged"
    card = player.get(ship.get_absolute_url())
    assert "Take the hit back" in card.text
    player.post(reverse("ship_wear", args=[ship.pk]), form_with("moves_lost", card) | {"damage": "1", "faults": []})
    assert str(fresh(ship).wear) == "lightly damaged"


def test_of_two_guns_with_one_name_only_the_broken_one_is_ticked(table, ship, signed_in):
    ship.mount({"name": "Laser cannon", "skill": "starship gunnery", "damage": 12}, by=table.player)
    ship.mark_wear({"guns_out": ("Laser cannon",)}, by=table.gm)
    player, url = signed_in(table.player), reverse("ship_wear", args=[ship.pk])
    opened = form_with("moves_lost", player.get(ship.get_absolute_url()))
    player.post(url, opened | {"moves_lost": "1"})
    assert (fresh(ship).wear.guns_out, ship.wear.moves_lost) == (("Laser cannon",), 1)
    player.post(url, opened | {"guns_out": ["Laser cannon", "Laser cannon #2"]})
    assert fresh(ship).wear.guns_out == ("Laser cannon",) * 2


def test_the_card_offers_to_take_a_hit_back_only_while_that_can_be_done(table, ship, signed_in):
    def is_offered_to(user):
        return "Take the hit back" in signed_in(user).get(ship.get_absolute_url()).text

    hit(ship, 9, table.player)
    assert [is_offered_to(user) for user in (table.player, table.gm, table.other)] == [True, True, False]
    table.adventure()
    assert not is_offered_to(table.gm)


def test_a_gunner_is_told_why_the_guns_are_not_offered(table, ship, ana, signed_in):
    ship.seat(ana, ["gunner"], by=table.player)
    for rounds_frozen in (2, 0):
        ship.mark_wear({"frozen_for": rounds_frozen}, by=table.gm)
        page = signed_in(table.player).get(reverse("attack", args=[table.campaign.pk]), {"who": ana.pk})
        assert ("Long Shot can't fire" in page.text) == bool(rounds_frozen)
