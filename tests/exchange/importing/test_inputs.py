"""One small file for each kind of layout that was once misread, with its right values."""

import html
import json
import re
import textwrap
from pathlib import Path

import pytest

from exchange.importing.converting import convert

INPUTS = Path(__file__).with_name("inputs")
EXPECTED = {name: {"characters": each} for name, each in json.loads((INPUTS / "expected.json").read_text()).items()}
EXPECTED |= json.loads((INPUTS / "expected-ships-gear.json").read_text())
TEXTS = [name for name in EXPECTED if not name.endswith(".json")]


def assert_holds(read, expected):
    """Keys that `expected` lacks may hold anything, and one that is None there must be absent."""
    if isinstance(expected, list):
        assert len(read) == len(expected)
        for each, wanted in zip(read, expected, strict=True):
            assert_holds(each, wanted)
    elif isinstance(expected, dict):
        for key, wanted in expected.items():
            if key == "a_warning_names":
                assert [name for name in wanted if name not in " ".join(read["warnings"])] == []
            else:
                assert_holds(read.get(key), wanted)
    else:
        assert read == expected


def test_every_input_has_its_values():
    assert {path.name for path in INPUTS.iterdir() if not path.name.startswith("expected")} == set(EXPECTED)


@pytest.mark.parametrize("name", EXPECTED)
def test_an_input_gives_its_expected_values(name):
    assert_holds(convert((INPUTS / name).read_bytes(), name), EXPECTED[name])


SAVED = {
    "by Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "double-spaced": lambda text: text.replace("\n", "\n\n") if "Lurker" not in text else text,
    "indented": lambda text: textwrap.indent(text, "  ").replace("\n", " \n"),
    "with hard spaces": lambda text: text.replace(" ", "\xa0"),
    "with tabs for runs of spaces": lambda text: re.sub("  +", "\t", text),
    "quoted in a mail": lambda text: textwrap.indent(text, "> "),
    "in a code fence": lambda text: f"```\n{text}```",
    "with bold labels": lambda text: re.sub(r"(?m)^([A-Z][\w ]+:)", r"**\1**", text),
    "in BBCode": lambda text: "[quote]" + re.sub(r"(?m)^([A-Z][\w ]+:)", r"[b]\1[/b]", text) + "[/quote]",
    "on a wiki": lambda text: re.sub(r"(?m)^([A-Z][\w ]+):", r"'''[[\1]]''':", text),
    "in HTML": lambda text: "<p>" + html.escape(text).replace("&lt;br /&gt;", "\n").replace("\n", "<br>\n") + "</p>",
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", TEXTS)
def test_an_input_reads_the_same_however_it_was_saved(name, saved):
    text = (INPUTS / name).read_text()
    assert convert(SAVED[saved](text)) == convert(text)
