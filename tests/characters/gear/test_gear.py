import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Code
from characters.gear.forms import GEAR_FORMS
from characters.models import Armor, Currency, Entry, Item, Weapon
from characters.undo import undoing
from d6.gear import Damage, Ranges
from powers import gear_tables
from tests.cast import fresh
from tests.refusals import refused


@pytest.fixture
def brix(table):
    return table.character("Brix", credits=600)


def credits(character):
    return character.balances()[Currency.CREDITS]


def as_shown(form):
    """What a browser would send back for a form that nobody touched."""
    return {bound.name: "" if bound.value() is None else str(bound.value()) for bound in form}


def pistol(character):
    return Weapon(character=character, **gear_tables.weapons()["Blaster Pistol"])


@pytest.mark.parametrize("kind", ["weapon", "armor"])
def test_every_row_of_a_table_passes_through_its_form_unchanged(brix, kind):
    form_class = GEAR_FORMS[kind]
    for name, row in form_class.table().items():
        form = form_class(as_shown(form_class(None, character=brix, listed=name)), character=brix)
        assert form.is_valid(), name
        assert form.values == {**row, "notes": ""}


def test_a_typed_weapon_is_stored_as_numbers(table, brix, signed_in):
    typed = {"name": "Gaffi", "skill": "melee combat", "damage": "str+1d max 6d", "ranges": "2-3/5/10", "difficulty": 0}
    signed_in(table.player).post(reverse("add_gear", args=[brix.pk, "weapon"]), typed)
    weapon = brix.weapons.get()
    assert (weapon.damage, weapon.ranges, weapon.difficulty) == (Damage((3,), True, 18), Ranges(2, 3, 5, 10), 0)


def test_a_weapon_that_cannot_be_read_comes_back_as_typed(table, brix, signed_in):
    typed = {"name": "Gaffi", "skill": "melee combat", "damage": "a lot"}
    response = signed_in(table.player).post(reverse("add_gear", args=[brix.pk, "weapon"]), typed)
    assert response.status_code == 422
    assert 'value="a lot"' in response.text
    assert "Write damage like" in response.text


def test_undoing_a_purchase_returns_the_credits_and_takes_the_gear(table, brix):
    (weapon := pistol(brix)).add(by=table.player, pay=True)
    assert (credits(brix), str(weapon.purchase)) == (100, "Bought Blaster Pistol")
    undoing.undo(weapon.purchase, by=table.gm)
    assert (credits(brix), brix.weapons.count()) == (600, 0)
    with refused(Code.GONE):
        weapon.change({"ammo": 1}, by=table.player)


def test_gear_that_cannot_be_paid_for_is_not_added(table, brix):
    with refused(Code.NOT_ENOUGH_POINTS, "600 of the 601 credits"):
        Item(character=brix, name="Droid", price=601).add(by=table.player, pay=True)
    assert not brix.items.exists()


def test_a_campaign_with_bought_gear_can_be_deleted(table, brix):
    pistol(brix).add(by=table.player, pay=True)
    table.campaign.erase(by=table.gm)
    assert not Weapon.objects.exists()


def test_a_player_spends_and_receives_credits_on_the_ledger_and_a_double_click_counts_once(table, brix, signed_in):
    client, url = signed_in(table.player), reverse("move_credits", args=[brix.pk])
    for _ in range(2):
        client.post(url, {"credits": "1,400", "way": 1, "note": "Spice run", "once": "a"})
    client.post(url, {"credits": "50", "way": -1})
    too_much = client.post(url, {"credits": "2000", "way": -1})
    assert (credits(brix), too_much.status_code) == (1950, 422)
    dealings = brix.entries.filter(kind="credits")
    assert [(e.summary, e.reason) for e in dealings] == [("Received credits", "Spice run"), ("Spent credits", "")]
    undoing.undo(dealings.first(), by=table.gm)
    assert credits(brix) == 550


def test_taking_armor_off_twice_leaves_it_off(table, brix, signed_in):
    (vest := Armor(character=brix, **gear_tables.armor()["Blast Vest"])).add(by=table.player)
    for _ in range(2):
        signed_in(table.player).post(reverse("wear", args=[brix.pk, vest.pk]), {"worn": "no"})
    assert not fresh(vest).worn


def test_another_player_can_touch_neither_gear_nor_credits(table, brix, signed_in):
    (weapon := pistol(brix)).add(by=table.player)
    for act in (pistol(brix).add, weapon.remove, lambda by: Entry.objects.move_credits(brix, 5, by=by)):
        with pytest.raises(PermissionDenied):
            act(by=table.other)
    through_their_own = reverse("remove_gear", args=[table.character("Bo", by=table.other).pk, "weapon", weapon.pk])
    assert signed_in(table.other).post(through_their_own).status_code == 404
