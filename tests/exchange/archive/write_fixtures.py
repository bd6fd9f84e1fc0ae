"""Writes the fixtures of today's version, which every later release must open.

    scripts/test tests/exchange/archive/write_fixtures.py

Once a version is released its files are never written again, so this refuses to replace any.
"""

from pathlib import Path

from exchange.archive import VERSION
from tests.cast import Table
from tests.exchange.archive.scenes import exported, exported_character, lived_in, lived_in_mettle
from tests.mettle.cast import MettleTable

FOLDER = Path(__file__).parent / "fixtures" / f"version-{VERSION}"


def save(game, table, character):
    FOLDER.mkdir(parents=True, exist_ok=True)
    files = {"campaign": exported(table.campaign, table.gm), "character": exported_character(character, table.player)}
    for kind, data in files.items():
        with (FOLDER / f"{game}-{kind}.json").open("xb") as file:
            file.write(data)


def test_write_d6(db):
    save("d6", table := Table(), lived_in(table))


def test_write_mettle(db):
    save("mettle", table := MettleTable(), lived_in_mettle(table))
