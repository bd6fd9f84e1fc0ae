import pytest
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.models import Item
from d6.healing import Remedy
from d6.scripts import Hit
from d6.wounds import Harm, Rest, Wound
from play import fights, medpacs
from play.log import log
from play.moves import attacks, rounds, wounds
from play.roster import Absent
from tests.cast import cp, fresh
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import enter, key, members, rolled, state, trooper, villain
from tests.refusals import refused


@pytest.fixture
def medic(table):
    character = table.character("Doc", skills={"first aid": "4D"}, cp=5)
    Item(character=character, name="Medpac", quantity=5).add(by=table.player)
    return character


@pytest.fixture
def ben(table):
    return table.character("Ben", by=table.other)


def treat(medic, patient, total=None, *faces, remedy=Remedy.MEDPAC, by=None):
    return wounds.treat(medic, key(patient), remedy, by=by or medic.owner.user, total=total, dice=Loaded(*faces))


def hurt(table, character, *harms):
    for harm in harms:
        wounds.mark_harm(character, harm, by=table.gm)


@pytest.mark.parametrize(("harm", "needed"), [(Harm.WOUNDED, 8), (Harm.INCAPACITATED, 13), (Harm.MORTALLY_WOUNDED, 18)])
def test_a_medpac_heals_one_level_and_a_take_back_returns_it(table, medic, ben, harm, needed):
    hurt(table, ben, harm)
    was = state(table, ben)
    for total, wound in ((needed - 1, was.wound), (needed, was.wound - 1)):
        move = treat(medic, ben, total)
        assert state(table, ben).wound == wound
        assert medpacs.carried(medic) == 4
        rounds.take_back(medic, move.pk, by=table.player)
        assert state(table, ben) == was
        assert medpacs.carried(medic) == 5


def test_the_last_medpac_runs_out_and_a_refusal_uses_none(table, medic, ben):
    medic.items.update(name="2 medpacks", quantity=1)
    with pytest.raises(Refusal, match="can do nothing for Ben"):
        treat(medic, ben, 9)
    hurt(table, ben, Harm.WOUNDED)
    move = treat(medic, ben, 1)
    with refused(Code.EMPTY):
        treat(medic, ben, 9)
    table.assert_books_balance()
    medic.items.get().remove(by=table.player)
    rounds.take_back_move(move, by=table.gm)
    assert medpacs.carried(medic) == 1


def test_each_further_medpac_that_day_is_a_level_harder_and_a_bad_failure_bars_them(table, medic, ben):
    hurt(table, ben, Harm.WOUNDED)
    assert treat(medic, ben, 7).outcome == ["Ben: still wounded (7 against 8)."]
    assert treat(medic, ben, 3).outcome == ["Ben: still wounded (3 against 13)."]
    assert treat(medic, ben, 7).outcome == ["Ben: still wounded, and past medpacs for a day (7 against 18)."]
    with refused(Code.TOO_SOON):
        wounds.be_treated(ben, Remedy.MEDPAC, 99, by=table.other)
    wounds.begin_a_day(ben, by=table.other)
    assert treat(medic, ben, 7).outcome == ["Ben: still wounded (7 against 8)."]
    table.downtime(1)
    assert treat(medic, ben, 8).outcome == ["Ben: now unhurt (8 against 8)."]


def test_treating_oneself_costs_a_die_so_technical_2d_wounded_twice_cannot(table, medic):
    hurt(table, medic, Harm.WOUNDED)
    assert "(4D first aid, −1D wounded, −1D on oneself)" in rolled(treat(medic, medic), "0 treat")
    cal = table.character("Cal", technical="2D")
    Item(character=cal, name="Medpac").add(by=table.player)
    hurt(table, cal, Harm.WOUNDED, Harm.WOUNDED)
    with pytest.raises(Refusal, match="on oneself"):
        treat(cal, cal)


def test_stuns_go_with_a_minutes_rest_or_a_very_easy_medpac(table, medic, ben):
    hurt(table, ben, Harm.STUNNED, Harm.STUNNED)
    wounds.rest_a_minute(ben, by=table.other)
    assert len(state(table, ben).stuns) == 1
    hurt(table, ben, Harm.KNOCKED_OUT)
    assert treat(medic, ben, 3).outcome == ["Ben: awake, with no stuns (3 against 3)."]
    assert state(table, ben).stuns == ()
    assert not state(table, ben).knocked_out


def test_first_aid_wakes_and_stabilizes_with_no_medpac(table, medic, ben):
    hurt(table, ben, Harm.KNOCKED_OUT)
    for total, is_out in ((7, True), (8, False)):
        treat(medic, ben, total, remedy=Remedy.FIRST_AID)
        assert state(table, ben).knocked_out is is_out
    hurt(table, ben, Harm.MORTALLY_WOUNDED)
    for total, is_stable in ((12, False), (13, True)):
        treat(medic, ben, total, remedy=Remedy.FIRST_AID)
        assert (state(table, ben).dying_since is None) is is_stable
    assert medpacs.carried(medic) == 5


@pytest.mark.parametrize(
    ("skills", "total", "wound"),
    [
        ({"medicine": "1D"}, 3, Wound.UNHURT),
        ({"medicine": "1D"}, 2, Wound.WOUNDED),
        ({}, 31, Wound.UNHURT),
        ({}, 30, Wound.INCAPACITATED),
    ],
)
def test_bacta_is_very_easy_medicine_or_else_heroic_first_aid(table, ben, skills, total, wound):
    hurt(table, ben, Harm.WOUNDED)
    treat(table.character(skills={"first aid": "5D"} | skills), ben, total, remedy=Remedy.BACTA)
    assert state(table, ben).wound is wound


def test_a_point_can_turn_the_roll_and_uses_no_second_medpac(table, medic, ben):
    hurt(table, ben, Harm.WOUNDED)
    move = treat(medic, ben, None, 1, 1, 1, 2)
    attacks.buy_a_die(move, "0 treat", by=table.player, dice=Loaded(3))
    assert state(table, ben).wound is Wound.UNHURT
    assert medpacs.carried(medic) == 4
    rounds.take_back(medic, move.pk, by=table.player)
    assert state(table, ben).wound is Wound.WOUNDED
    assert medpacs.carried(medic) == 5
    assert cp(medic) == 5


def test_a_treatment_that_is_taken_back_shows_the_same_dice_even_in_a_new_scene(table, medic, ben):
    hurt(table, ben, Harm.WOUNDED)
    rounds.take_back(medic, treat(medic, ben, None, 1, 1, 1, 2).pk, by=table.player)
    fights.start(table.campaign, by=table.gm)
    assert treat(medic, ben, None, 5, 5, 5, 5).outcome == ["Ben: still wounded (5 against 8)."]


def test_it_is_an_action_in_a_fight_and_only_the_gm_treats_an_extra(table, medic, ben):
    extra = members(table, enter(table, trooper(table), 2))[0]
    attacks.deal(table.campaign, Hit(extra, harm=Harm.WOUNDED), by=table.gm)
    with pytest.raises(Refusal, match="Only the GM"):
        treat(medic, extra, 9)
    with pytest.raises(Absent):
        treat(medic, villain(table), 9)
    treat(medic, extra, 9, by=table.gm)
    assert state(table, extra).wound is Wound.UNHURT
    assert "unhurt" not in str(log(table.campaign.member(table.player)).first())
    hurt(table, ben, Harm.WOUNDED)
    with refused(Code.NO_ACTIONS_LEFT, "0 actions left"):
        treat(medic, ben, 9)


def test_the_page_offers_each_patient_with_the_odds_and_treats_them(table, medic, ben, signed_in):
    hurt(table, ben, Harm.WOUNDED)
    hurt(table, villain(table, "Xyzzy"), Harm.WOUNDED)
    player, sent = signed_in(table.player), {"patient": ben.pk, "remedy": "medpac", "total": 8}
    page = player.get(reverse("wounds", args=[medic.pk])).text
    assert "4D against 8 · 97%" in page
    assert "Xyzzy" not in page
    for seen, wound in ((Wound.INCAPACITATED, Wound.WOUNDED), (Wound.WOUNDED, Wound.UNHURT)):
        player.post(reverse("treat", args=[medic.pk]), sent | {"seen": seen.value})
        assert state(table, ben).wound is wound
    assert "Medpac ×4" in player.get(reverse("gear", args=[medic.pk])).text


def test_natural_healing_is_a_die_worse_for_the_active_and_a_die_better_for_twice_the_rest(table, medic):
    def heal(rest):
        return wounds.heal_naturally(fresh(medic), by=table.player, rest=rest, dice=Loaded(1, 1, 2, 2))

    hurt(table, medic, Harm.WOUNDED)
    table.adventure(took=2)
    with pytest.raises(Refusal, match="1 more day"):
        heal(Rest.ACTIVE)
    table.downtime(1)
    wounds.heal_naturally(medic, by=table.player, rest=Rest.ACTIVE, dice=Loaded(2, 3))
    assert str(log(table.campaign.member(table.gm)).first().working) == "3D Strength, −1D stayed active"
    table.downtime(5)
    with pytest.raises(Refusal, match="1 more day"):
        heal(Rest.DOUBLE)
    table.downtime(1)
    assert heal(Rest.DOUBLE).rolls.get().code == "4D"
    with pytest.raises(Refusal, match="3 more days"):
        heal(Rest.ACTIVE)


@pytest.mark.parametrize(("harm", "is_offered"), [(Harm.WOUNDED, True), (Harm.INCAPACITATED, False)])
def test_only_a_medic_who_can_act_is_offered_patients(table, medic, signed_in, harm, is_offered):
    hurt(table, medic, harm)
    assert ("<h2>Treat</h2>" in signed_in(table.player).get(reverse("wounds", args=[medic.pk])).text) is is_offered
