"""Release 0.1.0 wrote both games' currencies into a copy's opening sheet."""

import json

import pytest

from characters.models import Opening
from exchange.archive.document import Damaged
from exchange.archive.reading import read
from tests.cast import cp
from tests.exchange.archive.files import FIXTURES, encoded
from tests.exchange.archive.scenes import brought_in, exported, exported_character, moved

AFTER_A_COPY = (FIXTURES / "export-after-copy.json").read_bytes()


def test_a_file_that_was_exported_after_a_copy_opens(table):
    campaign = moved(AFTER_A_COPY, table.outsider)
    assert {each.name: cp(each) for each in campaign.characters.all()} == {"Ivo Ketterin": 5, "Ivo Again": 5}


def test_a_database_that_holds_such_a_copy_exports_it(table, jedi, core):
    numbers = jedi.opening.raw_numbers
    Opening.objects.filter(character=jedi).update(raw_numbers=numbers | {"balances": numbers["balances"] | {"xp": 0}})
    with_its_campaign = moved(exported(table.campaign, table.gm), table.outsider).characters.get(name=jedi.name)
    alone = brought_in(exported_character(jedi, table.player), core, by=table.player, gm=table.outsider)
    assert cp(with_its_campaign) == cp(jedi)
    assert cp(alone) == cp(jedi)


def test_an_amount_of_the_other_games_currency_is_still_refused():
    file = json.loads(AFTER_A_COPY)
    file["openings"][1]["numbers"]["balances"]["xp"] = 3
    with pytest.raises(Damaged, match="no such kind of stat, or currency"):
        read(encoded(file))
