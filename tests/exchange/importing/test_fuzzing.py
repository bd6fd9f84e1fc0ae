"""Whatever goes in, what comes out is a refusal or a result that can be stored."""

import json
import random

import pytest

from exchange.formats.parsed import Unreadable
from exchange.importing.converting import convert
from tests.exchange.documents import (
    POWERS,
    STAT_BLOCK,
    full_actor,
    full_roll20,
    roll20,
    row,
    starship,
    swd6,
    template,
)
from tests.fuzz import FUZZ

ROUNDS = 100 * FUZZ
DOCUMENTS = {
    "actor": full_actor(),
    "template": template(STAT_BLOCK.replace("\n", "<br>")),
    "starship": starship(),
    "roll20": full_roll20(),
    "roll20 ship": roll20(sheettype="2", hull=3, repeating_shipweapon_a_weapon_name="Gun"),
    "roll20 gear": roll20(control=1, **row("armors", "a", armorname="Vest", armorPhDice=1, armor_dex_pen=1)),
    "swd6": swd6(),
    "custom swd6": swd6("Custom"),
}
FILES = {name: json.dumps(document) for name, document in DOCUMENTS.items()} | {"text": STAT_BLOCK, "csv": POWERS}
FILES["wiki"] = "{{Infobox\n| name = [[Ysa|Y]]<ref>{{Cite|4}}</ref>\n| dexterity = 3D[1]\n| move = {{w|10}}\n}}"
FILES["compendium"] = "\n".join((FILES["starship"], FILES["actor"], FILES["starship"]))
ODD_VALUES = [
    *(None, True, False, 0, -7, 2.5, 10**14, 10**400, 1e308, float("nan"), float("-inf")),
    *("", " ", "-1", "4D+", "999D", "١٢", "²", "\x00", "a\ud800", "(", ":", "(A)", "|", "<p", "&#0;", "x " * 300),
    *([], [[]], [None, 1, "a", {}], {}, {"value": {"value": []}}, {"": None}),
]
ODD_BYTES = [
    b"\x00",
    b"\xff",
    b"\xe2\x80",
    b"\\ud800",
    b"\\u0000",
    b"9" * 20,
    b"-",
    b"\n",
    b"\r",
    *map(str.encode, '"{}[](),:'),
]


def outcome(content):
    try:
        printed = json.dumps(convert(content), ensure_ascii=False, allow_nan=False)
    except Unreadable as error:
        printed = json.dumps(str(error), ensure_ascii=False)
        assert len(printed) < 1500
    assert b"\\u0000" not in printed.replace("\\\\", "").encode()
    return "read" if printed.startswith("{") else "refused"


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_value_of_the_wrong_kind_anywhere(name):
    chance, document, outcomes = random.Random(name), json.loads(FILES[name]), set()
    for holder, key in list(places(document)):
        right = holder[key]
        for holder[key] in chance.sample(ODD_VALUES, min(ROUNDS // 50, len(ODD_VALUES))):
            outcomes.add(outcome(json.dumps(document).encode()))
        holder[key] = right
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("name", FILES)
def test_mutated_bytes(name):
    chance, outcomes = random.Random(name), set()
    for _ in range(ROUNDS):
        content = bytearray(FILES[name].encode(chance.choice(["utf-8"] * 6 + ["utf-16", "utf-32-be"])))
        for _ in range(chance.randint(1, 3)):
            at, elsewhere = chance.randrange(len(content) + 1), chance.randrange(len(content) + 1)
            options = (b"", chance.randbytes(1), chance.choice(ODD_BYTES), content[elsewhere : elsewhere + 30])
            content[at : at + chance.choice((0, 1, 1, 8))] = chance.choice(options)
        outcomes.add(outcome(bytes(content)))
    assert "read" in outcomes
