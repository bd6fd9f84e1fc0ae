"""Whatever the pages let in, an import lets in too."""

import json
from dataclasses import replace
from random import Random

from django.http import QueryDict

from campaigns.models import Event
from characters.creation.numbers import NewPower
from characters.creation.opening import NewSheet
from characters.house_rules.powers import CampaignPowers
from characters.models import Item, Opening
from characters.rules.rulebook import rulebook
from characters.sheet.holdings import MOST_DAYS
from characters.sheet.story import LONGEST_TEXT
from d6.power_use import Use
from play.moves.powers import use_power
from powers.catalogue import built_in
from powers.models import OwnPower
from powers.own.catalogue import blank
from powers.own.forms import PowerForm
from powers.own.values import values_of
from tests.cast import numbers
from tests.exchange.archive.scenes import content, exported, moved, write


def assert_it_moves(table):
    before = exported(table.campaign, table.gm)
    assert content(exported(moved(before, table.gm), table.gm)) == content(before)


def test_the_longest_and_the_strangest_texts_move_unchanged(table, jedi):
    Item(character=jedi, name="\ufeff", notes="\ufeffPasted\x1a\x7f\x85\uffff").add(by=table.player)
    write(jedi, table.player, background="🌌" * LONGEST_TEXT)
    assert_it_moves(table)


def test_a_use_of_the_wordiest_power_moves(table, jedi):
    circumstance = "It rains " * 320 + "hard"
    typed = QueryDict("name=Rain&summary=Wet.&time_to_use=1+round&usable_by=anyone&roll-sense-uses=on", mutable=True)
    typed.update({"dropped_by": blank("").dropped_by.value, "roll-sense-base": "Easy"})
    typed["roll-sense-extras"] = f"{circumstance}: +5"
    form = PowerForm(typed, power=blank("Rain"), book=rulebook(table.campaign))
    assert form.is_valid(), form.errors
    CampaignPowers(table.campaign).add("Rain", form.values, by=table.gm)
    caller = table.character("Caller", sense="4D", powers=["Rain"])
    use_power(caller, Use(rulebook(table.campaign).powers["Rain"], {circumstance: True}), by=table.gm, dice=Random(1))
    assert_it_moves(table)


def test_an_own_power_may_be_like_any_built_in_one(table):
    patches = (values_of(power) for power in built_in().values())
    table.campaign.own_powers.bulk_create(
        OwnPower(campaign=table.campaign, name=f"Copy {index}", is_own=True, patch=json.dumps(patch))
        for index, patch in enumerate(patches)
    )
    assert_it_moves(table)


def test_a_campaign_moves_after_an_account_is_deleted(table, jedi):
    table.player.anonymize()
    assert_it_moves(table)


def test_a_calendar_of_six_thousand_years_moves(table):
    table.calendar.end_adventure(by=table.gm)
    with table.campaign.locked():
        table.campaign.chronicle(Event.Kind.DOWNTIME, "An age passed.", by=table.gm, days=60 * MOST_DAYS)
    assert_it_moves(table)


def test_a_waiting_sheet_moves_however_much_its_import_brought(table):
    new = tuple(NewPower(f"Trick {number}", ("sense",)) for number in range(201))
    remarks = [f"Not read: {number}" for number in range(10_001)]
    sheet = replace(numbers(sense="1D"), own_powers=new)
    Opening.objects.enter_all(table.campaign, [NewSheet(sheet, {"name": "Rue"}, remarks=remarks)], by=table.other)
    assert_it_moves(table)
