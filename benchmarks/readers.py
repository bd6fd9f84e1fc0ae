"""Shows that no reader's time grows faster than its input. Run it as `python -m benchmarks.readers [WORD]`.

Each input, ordinary or awkward, is converted at four sizes, each twice the last. The figure is the power of the size
by which CPU time grew: 1 is in step with the input, and 2 is by its square. Exits with 1 if any is past STEEPEST.
"""

import gc
import json
import math
import os
import sys
import time
from collections.abc import Callable

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "jedi.settings"
django.setup()

from exchange.formats.parsed import Unreadable  # noqa: E402
from exchange.importing.converting import convert  # noqa: E402
from tests.exchange import documents as d  # noqa: E402

SIZES = (1, 2, 4, 8)
STEEPEST = 1.35
NOISE = 0.02  # seconds; the growth of anything quicker means nothing
RUN = 20_000  # characters, so that the longest run is still within the limit on a field

Maker = Callable[[int], bytes | str]


def described(unit: str) -> Maker:
    return lambda n: d.as_file(d.actor(description=unit * (n * RUN // len(unit))))


def skill_named(unit: str) -> Maker:
    return lambda n: d.as_file(d.actor(d.skill("a" + unit * (n * RUN // len(unit)), "agi", 3)))


def powers_box(unit: str) -> Maker:
    return lambda n: d.as_file(d.roll20(dexterity=3, forcePowers="a" + unit * (n * RUN // len(unit))))


def block_with(start: str, unit: str) -> Maker:
    return lambda n: f"Ysa\nDEXTERITY 3D\n{start}{unit * (n * RUN // len(unit))}."


def rows(n: int) -> dict[str, object]:
    return {f"repeating_dexskills_-{i}_dexskill{key}": f"{i % 9}" for i in range(n) for key in ("name", "dice")}


INPUTS: dict[str, Maker] = {
    "decoding: Windows-1251": lambda n: ("Люк " * n * RUN).encode("cp1251"),
    "decoding: one endless word": lambda n: b"\xe9" * n * RUN * 4,
    "decoding: UTF-8 with stray bytes": lambda n: ("éé".encode() + b"\x92 ") * n * RUN,
    "decoding: UTF-16 of carriage returns": lambda n: ("\r" * n * RUN * 4 + "a").encode("utf-16-le"),
    "JSON: a long list": lambda n: json.dumps({"a": [[1, {"b": 2}]] * n * RUN}),
    "JSON: never closed": lambda n: '{"a": "' + '\\"' * n * RUN * 10,
    "JSON: an open fence": lambda n: "```json\n{" + "``` " * n * RUN + ".",
    "JSON: broken lines": lambda n: '{"a": x}\n' * n * 2000,
    "Foundry: compendium": lambda n: d.as_file(*[d.full_actor()] * n * 20),
    "Foundry: superseded lines": lambda n: d.as_file(*[d.actor() | {"_id": "a"}] * n * 500),
    "Foundry: starships": lambda n: d.as_file(*[d.starship()] * n * 50),
    "Foundry: templates": lambda n: d.as_file(*[d.template(d.STAT_BLOCK)] * n * 10),
    "Foundry: unknown skills": lambda n: d.as_file(
        d.actor(*(d.skill(f"blastor {i}", "agi", 3) for i in range(n * 250)))
    ),
    "Foundry: unknown powers": lambda n: d.as_file(
        d.actor(*(d.item(f"Rag {i}", "manifestation") for i in range(n * 250)))
    ),
    "Foundry: gear": lambda n: d.as_file(d.actor(*(d.weapon(f"Gun {i}", 12) for i in range(n * 250)))),
    **{f"Foundry: HTML of {unit!r}": described(unit) for unit in ("<", "<a ", "<!--", "<p>", "<script>", "&#1", "@a[")},
    **{
        f"Foundry: a skill of {unit!r}": skill_named(unit) for unit in ("a ", "(", "(a)", ":", "\u0301\u0323", "\ufdfa")
    },
    "Roll20: rows": lambda n: d.as_file(d.roll20(**rows(n * 250))),
    "Roll20: unknown fields": lambda n: d.as_file(d.roll20(dexterity=3, **{f"f{i}": i for i in range(n * 2000)})),
    "Roll20: escaped bio": lambda n: d.as_file(d.roll20("%3Cp%u20" * n * RUN, dexterity=3)),
    **{f"Roll20: powers of {unit!r}": powers_box(unit) for unit in ("(", " ", "sense and ", "(a, b)")},
    "swd6: skills": lambda n: d.as_file(d.swd6(skills={f"dex|Art {i}": {"c": 1} for i in range(n * 250)})),
    "swd6: powers": lambda n: d.as_file(d.swd6(powers=[f"Life Web (Kin {i})" for i in range(n * 250)])),
    "swd6: gear": lambda n: d.as_file(d.swd6(armor=["Blast Vest"] * n * 250, armorWorn=[True] * n * 250)),
    "text: many blocks": lambda n: f"{d.STAT_BLOCK}\n" * n * 20,
    "text: many skills": lambda n: (
        "DEXTERITY 3D\n" + ", ".join(f"art {i:b} 4D".replace("0", "o").replace("1", "i") for i in range(n * 200))
    ),
    **{
        f"text: a run of {unit!r}": block_with("", unit)
        for unit in ("(", " ", "<a", "[b", "*", "1", "a-", "\u0301\u0323")
    },
    **{f"text: wiki of {unit!r}": block_with("", unit) for unit in ("{{", "{{a|", "<ref>", "[[File:", "[[a|")},
    "text: endless equipment": block_with("Equipment: ", "a (b, "),
    "text: endless power": block_with("Force Powers: ", "sense and "),
    "spreadsheet: rows": lambda n: d.POWERS + "Glow,10,0,5,Rage,yes,It glows.\n" * n * 60,
    "spreadsheet: columns": lambda n: d.POWERS + "a," * n * RUN,
    "spreadsheet: quotes": lambda n: d.POWERS + 'a,"' + '""' * n * 5000,
}


def seconds(content: bytes) -> tuple[float, str]:
    """The better of two, and how it ended."""
    times = []
    for _ in range(2):
        gc.collect()
        start = time.process_time()
        try:
            convert(content)
            ending = "read"
        except Unreadable:
            ending = "refused"
        times.append(time.process_time() - start)
    return min(times), ending


def main(word: str = "") -> int:
    convert(d.STAT_BLOCK.encode())  # the rulebook loads once
    gc.freeze()
    steepest = 0.0
    print(f"{'input':42}{'KB':>7}  {'ms at each size':27}{'power':>6}")
    for name, make in INPUTS.items():
        if word not in name:
            continue
        contents = [made if isinstance(made := make(n), bytes) else made.encode() for n in SIZES]
        times, endings = zip(*map(seconds, contents), strict=True)
        power = math.log(times[-1] / times[0]) / math.log(len(contents[-1]) / len(contents[0]))
        steepest = max(steepest, power if times[-1] > NOISE else 0)
        shown = "".join(f"{time * 1000:7.1f}" for time in times)
        print(f"{ascii(name)[1:-1]:42}{len(contents[-1]) // 1000:7,} {shown}{power:6.2f}  {endings[-1]}", flush=True)
    print(f"steepest: {steepest:.2f}")
    return int(steepest > STEEPEST)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
