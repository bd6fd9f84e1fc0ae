"""Stormtroopers and the like, who share a place in the order and have no sheet."""

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Refusal
from d6.wounds import Harm, Wound
from play import extras, fights
from play.models import Combatant, Roll
from play.screen import Screen
from tests.cast import fresh
from tests.d6.loaded_dice import Loaded


@pytest.fixture
def troopers(table):
    fights.start(table.campaign, by=table.gm)
    place = fights.join(table.campaign, by=table.gm, name="Troopers", how_many=2, energy_armor=3, physical_armor=6)
    fights.take_initiative(place, by=table.gm, total=10)
    return place


def wounds(place):
    return [extra.condition.wound for extra in fresh(place).extras]


def test_each_resists_with_strength_and_armor_and_keeps_their_own_wounds(table, troopers):
    extras.take_damage(troopers, 2, 13, by=table.gm, against="energy", dice=Loaded(3, 3, 3))
    hit = extras.take_damage(troopers, 2, 16, by=table.gm, against="physical", dice=Loaded(3, 3, 3, 3))
    assert str(hit) == (
        "Troopers #2 rolls Strength against physical damage 4D: 12. Damage 16 against 12: wounded. "
        "With the earlier injury, that is wounded twice."
    )
    assert (wounds(troopers), troopers.likely_target) == ([Wound.UNHURT, Wound.WOUNDED_TWICE], 2)
    extras.take_damage(troopers, 2, 40, by=table.gm, on_stun=True, dice=Loaded(3, 3))
    assert (wounds(troopers)[1], troopers.extras[1].is_down, troopers.likely_target) == (Wound.WOUNDED_TWICE, True, 1)
    extras.mark_harm(troopers, 2, Harm.UNHARMED, by=table.gm)
    assert fresh(troopers).injuries == [{}, {}]


def test_a_stun_wears_off_with_the_rounds_but_counts_towards_a_knock_out(table, troopers):
    extras.mark_harm(troopers, 1, Harm.STUNNED, by=table.gm)
    penalties = []
    for number in (1, 2):
        fights.end_round(table.campaign, number, by=table.gm)
        penalties.append(fresh(troopers).extras[0].condition.stun_penalty)
    assert penalties == [1, 0]
    assert "unconscious" in str(extras.mark_harm(troopers, 1, Harm.STUNNED, by=table.gm))
    assert troopers.extras[0].condition.stuns == (1, 3)


def test_the_players_hear_nothing_until_the_last_one_falls_and_the_turn_passes_on(table, troopers, signed_in):
    heard = []
    for number in (1, 2):
        before = fresh(table.campaign).revision
        extras.mark_harm(troopers, number, Harm.INCAPACITATED, by=table.gm)
        heard.append((fresh(table.campaign).revision != before, Screen(table.campaign.member(table.player)).acting))
    assert heard == [(False, troopers), (True, None)]
    for user, shows in ((table.gm, True), (table.player, False)):
        assert ("incapacitated" in signed_in(user).get(reverse("screen", args=[table.campaign.pk])).text) == shows


def test_only_the_last_hit_is_taken_back_and_only_by_a_gm(table, troopers):
    first, last = (extras.mark_harm(troopers, 1, Harm.WOUNDED, by=table.gm) for _ in range(2))
    with pytest.raises(PermissionDenied):
        extras.take_back_hit(troopers, last.pk, by=table.player)
    with pytest.raises(Refusal, match="Only the last hit"):
        extras.take_back_hit(troopers, first.pk, by=table.gm)
    extras.take_back_hit(troopers, last.pk, by=table.gm)
    assert (wounds(troopers)[0], Roll.objects.get(taken_back=True)) == (Wound.WOUNDED, last)
    with pytest.raises(Refusal, match="Only the last hit"):
        extras.take_back_hit(troopers, last.pk, by=table.gm)
    with pytest.raises(Refusal, match="has no number 3"):
        extras.mark_harm(troopers, 3, Harm.KILLED, by=table.gm)


def test_an_ambush_is_added_hidden_and_fought_from_the_screen(table, signed_in):
    fights.start(table.campaign, by=table.gm)
    gm, seen = signed_in(table.gm), fresh(table.campaign).revision
    join = reverse("join_fight", args=[table.campaign.pk])
    assert gm.post(join, {"name": "Snipers", "how_many": 21}).status_code == 422
    gm.post(join, {"name": "Snipers", "how_many": 2, "strength": "3D", "hidden": "on"})
    snipers = Combatant.objects.get()
    gm.post(reverse("hit_extra", args=[snipers.pk]), {"number": 1, "damage": 999, "against": "energy"})
    gm.post(reverse("mark_extra", args=[snipers.pk]), {"number": 2, "harm": "killed"})
    assert (wounds(snipers), fresh(table.campaign).revision) == ([Wound.KILLED] * 2, seen)
    gm.post(reverse("take_back_extras_hit", args=[snipers.pk]), {"roll_id": fresh(snipers).hit_roll_id})
    assert "1 of 2 standing" in gm.get(reverse("screen", args=[table.campaign.pk])).text


@pytest.mark.parametrize(("field", "value"), [("strength", 2), ("how_many", 0), ("how_many", 21)])
def test_extras_who_could_not_be_hit_or_shown_are_refused(table, field, value):
    fights.start(table.campaign, by=table.gm)
    with pytest.raises(Refusal) as refused:
        fights.join(table.campaign, by=table.gm, name="Mynocks", **{field: value})
    assert (refused.value.field, Combatant.objects.count()) == (field, 0)
