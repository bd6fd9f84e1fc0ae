"""Turns tables, columns and forms into lines in which each label comes before its value."""

import csv
import re
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from typing import NamedTuple

from exchange.formats.statblocks import vocabulary
from exchange.formats.statblocks.codes import CODE, DICE
from exchange.formats.statblocks.labels import BULLET, HEADING, Kind, any_of, kind_of
from exchange.formats.statblocks.phrases import masked

FEWEST_BLANKS = 5  # with fewer, the text is no form, and its underscores are its own
LONGEST_ROW = 5_000
MOST_ROWS = 100  # of columns side by side, and of lines in one cell
MOST_ODD_ROWS = 3  # together, within a table of characters

_FLAGS = re.I | re.M | re.A
_NUMBER = "[0-9]++(?:,[0-9]{3})*"
_DASHED = re.compile(rf"^( *+(?:{any_of(Kind.NAMING, Kind.DETAIL, Kind.ANSWER)})) [-–—=] (?=\S)", _FLAGS)
_QUOTED = re.compile(
    rf"""^( *+(?:{any_of(Kind.NAMING)}): )"([^"\n]*+)",?$|(?<=[:=] )["']({DICE}|{_NUMBER})["']""", _FLAGS
)
_BLANK = re.compile(rf"(?<![._])(?:[._]{{3,}}+ ?(?={DICE})|\.{{3,}}+ ?(?=[0-9,]++$))", re.M)
# Only a run from 1 is a list: a lone "10." may be a Move that a page's edge cut off.
_NUMBERED = re.compile(r"^ *+1[.)] .*+(?:\n++ *+[0-9]{1,2}[.)] .*+)++", re.M)
_RULED = re.compile(r"(?P<colon>: ?)?(?<!_)_{4,}+(?: _{4,}+)*+(?P<last>$)?", re.M)
_COLUMN_HEADINGS = re.compile(
    r"^(?:name|skill|attribute|stat)s?[ \n|]{1,3}(?:dice|code|rating)(?: \| skills)?$", _FLAGS
)
_GEAR_HEADINGS = re.compile(
    r"(?:(?:name|notes?|qty|(?P<label>skill|ranges?|damage|dmg|ammo|difficulty|cost|physical|energy|dex\w*|penalty"
    r"|fire (?:arc|control)|scale|crew)):? ?)+",
    re.I,
)
_HEADINGS_OR_WORDS = re.compile(rf"(?:{any_of(Kind.NUMBER)})\b|\S+", re.I)
_VALUE = re.compile(rf"(?<![\w+−–/.-])(?:(?P<dice>{DICE})|{_NUMBER}|yes|no|y|n)(?![\w/'’-])", re.I)
_STATS = (Kind.ATTRIBUTE, Kind.FORCE_SKILL, Kind.NUMBER)
_GAP = f" \n,;|·:?.{BULLET}"
_END_OF_A_LABEL = re.compile(rf"[\n,;|·:?.({BULLET}]")


def in_lines(text: str) -> str:
    lines, plain, at = text.split("\n"), [], 0
    while at < len(lines):
        found, at = _table(lines, at) or _columns(lines, at) or ([lines[at]], at + 1)
        for line in "\v".join(found).split("\v"):
            indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            plain.append(" " * min(indent, 40) + words if (words := " ".join(line.split()).strip("| ")) else "")
    # A form, on paper or on the web, has labels that lack their colons, and blanks that are ruled.
    text = re.sub(r"(?<=\S)  +", " ", _BLANK.sub(" ", re.sub(r"\n{3,}", "\n\n", "\n".join(plain))))
    text = _NUMBERED.sub(lambda run: re.sub(r"(?m)^( *)[0-9]+[.)]", rf"\1{BULLET}", run[0]), text)
    unruled, blanks = _RULED.subn(_for_blank, text)
    text = _COLUMN_HEADINGS.sub("", unruled if blanks >= FEWEST_BLANKS else text)
    return _QUOTED.sub(r"\1\2\3", _DASHED.sub(r"\1: ", text))


def _for_blank(blank: re.Match[str]) -> str:
    """A dash keeps a label from taking the next line for its value."""
    return "," if not blank["colon"] else ": " if blank["last"] is None else ": —"


def _suits(label: str, value: str) -> bool:
    if CODE.fullmatch(value):
        return kind_of(label) in (Kind.ATTRIBUTE, Kind.FORCE_SKILL) or bool(vocabulary.skill(label))
    if re.fullmatch(_NUMBER, value):
        return kind_of(label) in (Kind.NUMBER, Kind.DETAIL)
    return value.isalpha() and kind_of(label) is Kind.ANSWER


def _cells(line: str, mark: str) -> list[str]:
    if mark.strip(" "):
        cells = next(csv.reader([line.strip(" ").removeprefix("|")[:LONGEST_ROW]], delimiter=mark), [])
        return [cell.strip() for cell in cells] + [line[LONGEST_ROW:]]
    return re.split(r"\s{2,}", line.strip()) if mark else _HEADINGS_OR_WORDS.findall(line)


def _rows(lines: list[str], at: int, mark: str) -> Iterator[tuple[str, int]]:
    """Each row from here on, and where it ends. A cell may have several lines, which are joined by \\v."""
    while at < len(lines):
        row, below, more = lines[at], lines[at + 1 : at + MOST_ROWS], 0
        if row.count('"') % 2 and f'{mark}"' in f"{mark}{row}":  # up to a spreadsheet's closing quote
            more = next((n + 1 for n, line in enumerate(below) if line.count('"') % 2), 0)
        elif row.startswith("|") and not row.rstrip().endswith("|"):  # up to the next row, or the closing bar
            spill = list(takewhile(lambda line: line.strip() and not line.startswith("|"), below))
            more = len(spill) if "|" in "".join(line[:LONGEST_ROW] for line in below[: len(spill) + 1]) else 0
        at += more + 1
        yield from [("\v".join([row, *below[:more]]), at)] if row.strip(f" {mark}") else []


def _table(lines: list[str], at: int) -> tuple[list[str], int] | None:
    """A row of headings, and a row of values for each character. Gives their lines, and where the table ends."""
    if len(lines[at]) > LONGEST_ROW or re.search("[0-9]", lines[at]):
        return None
    for mark in (mark for mark in ("|", "\t", ";", ",", "  ", "") if mark in lines[at]):
        headings, found, end, odd = _cells(lines[at], mark), list[str](), at + 1, list[str]()
        stats = [n for n, each in enumerate(headings) if kind_of(each) in _STATS]
        if headings and not kind_of(headings[0]) and not re.search(r"(?i)\bname\b", lines[at]):
            headings[0] = "Name"
        for row, after in _rows(lines, end, mark) if stats[1:] else ():
            values = [re.sub(r"^([0-9]+)\.0+$", r"\1", value) for value in _cells(row, mark)]
            given = [_suits(headings[n], value) for n, value in enumerate(values) if n in stats and value not in "-–—"]
            is_rated = any(given) and (CODE.search(row) or Kind.ATTRIBUTE not in map(kind_of, headings))
            if len(values) > stats[-1] and is_rated and (all(given) or len(values) == len(headings)):
                cells = [pair for pair in zip_longest(headings, values, fillvalue="") if pair[1].strip("-–— ")]
                found += [*odd, *_row(cells)]
                odd, end = [], after
            elif not mark.strip(" ") or mark not in row or odd[MOST_ODD_ROWS - 1 :] or headings[stats[0]] in values:
                break
            else:  # such as a subheading, which is to be listed as not read
                odd.append(f"Note: ({' '.join(row.split())})")
        if found:
            return found, end
    return None


def _row(cells: list[tuple[str, str]]) -> list[str]:
    naming, rated, rest = list[str](), list[str](), list[str]()
    for heading, value in cells:
        if CODE.fullmatch(value) and _suits(heading, value):
            rated.append(f"{heading} {value}")
        else:
            (naming if kind_of(heading) is Kind.NAMING else rest).append(f"{heading.rstrip(':')}: {value}")
    return [*naming, ", ".join(rated), *rest]


def _placed(line: str) -> list[tuple[int, str, Kind | None]]:
    """Each cell, with how far along the line it is, and the kind of label that it begins with."""
    if re.search("[|\t]", line):
        cells = [(3 * n, cell.strip()) for n, cell in enumerate(re.split("[|\t]", line.strip(" ").removeprefix("|")))]
    else:
        cells = [(cell.start(), cell[0]) for cell in re.finditer(r"\S+(?: \S+)*", line)]
    return [(start, cell, kind_of(re.split("[:0-9]", cell, maxsplit=1)[0])) for start, cell in cells if cell]


def _columns(lines: list[str], at: int) -> tuple[list[str], int] | None:
    """Attributes side by side with skills below each, or a table of gear. Gives one column after another."""
    heads = _placed(lines[at]) if len(lines[at]) < LONGEST_ROW else []
    starts = [start for start, _, kind in heads if kind in (Kind.ATTRIBUTE, Kind.GEAR, Kind.FORCE, Kind.POWERS)]
    needed = bool(heads and heads[0][2] is Kind.GEAR and _GEAR_HEADINGS.fullmatch(" ".join(h[1] for h in heads[1:])))
    if not (needed or (starts[1:] and heads[0][2] is Kind.ATTRIBUTE)):
        return None
    # A cell takes its heading along, since "2D" alone could be damage or fire control.
    labels = {start: f"{cell.rstrip(':')}: " for start, cell, _ in heads if needed and _is_label(cell)}
    starts = starts[:1] if needed else starts
    columns, of_gear, end = {start: list[str]() for start in starts}, set[int](), at
    for line in lines[at : at + MOST_ROWS]:
        if (cells := _placed(line)) and end > at and _ends_columns(cells, heads[0][1], not lines[end - 1].strip()):
            break
        end += 1
        row, column = dict[int, list[str]](), starts[0]
        for start, cell, kind in cells:
            if not CODE.match(cell):  # a code stays with its name, however it is aligned
                column = max(each for each in starts if each <= max(start + 2, starts[0]))
                needed |= column != starts[0] and end > at + 1 and not kind
            if kind and column not in row:
                of_gear = of_gear | {column} if kind is Kind.GEAR else of_gear - {column}
            if not (column in row and _GEAR_HEADINGS.fullmatch(cell)):
                row.setdefault(column, []).append(f"{labels.get(start, '')}{cell}")
        for column, (name, *more) in row.items():
            is_piece = column in of_gear and more and not kind_of(name)
            columns[column].append(f"{BULLET} {name} ({', '.join(more)})" if is_piece else " ".join((name, *more)))
    return ([line for column in columns.values() for line in column] + [""], end) if needed else None


def _is_label(heading: str) -> bool:
    return bool((found := _GEAR_HEADINGS.fullmatch(heading)) and found["label"])


def _ends_columns(cells: list[tuple[int, str, Kind | None]], first: str, after_a_gap: bool) -> bool:
    _, cell, kind = cells[0]
    is_next_block = cell.startswith((HEADING, first.split()[0]))
    return is_next_block or kind not in (None, Kind.ATTRIBUTE) or (after_a_gap and not kind and len(cells) == 1)


class _Figure(NamedTuple):
    value: re.Match[str]
    before: str  # the label on each side, unless the one on the other side is nearer
    after: str
    end: int  # of the label after it


def readings(text: str) -> tuple[str, str]:
    """The text with any figures that stand before their labels put after them, and its other reading if it has one.

    A run of figures and labels is read the way that more of them fit.
    """
    likely: list[_Figure] = []
    other: list[_Figure] = []
    turned: dict[bool, bool] = {}  # how the last run of dice, or of numbers, that left no doubt was read
    for run in _runs(text):
        first, is_dice = run[0], bool(run[0].value["dice"])
        forward = sum(_suits(each.before, each.value[0]) for each in run)
        backward = sum(_suits(each.after, each.value[0]) for each in run)
        lead_in = text[max(first.value.start() - 30, 0) : first.value.start()]
        mid_sentence = re.search(r"(?:\w |\b[a-z]+\s+)\Z" if backward < 2 else r"\w \Z", lead_in)
        if forward > backward or kind_of(first.before) is Kind.ATTRIBUTE:
            turned[is_dice] = False
        elif backward >= 2 - is_dice and not mid_sentence:
            in_doubt = forward and backward > 1 and backward - forward < 2 and is_dice not in turned
            turn = backward > forward or turned.get(is_dice, False)
            likely += run if turn else []
            other += run if turn != bool(in_doubt) else []
            turned |= {} if in_doubt else {is_dice: turn}
    return _turned(text, likely), _turned(text, other)


def _runs(text: str) -> Iterator[list[_Figure]]:
    """Of figures with one label between each and the next."""
    values, run = list(_VALUE.finditer(masked(text))), list[_Figure]()
    for place, value in enumerate(values):
        left = text[values[place - 1].end() if place else 0 : value.start()]
        right = text[value.end() : values[place + 1].start() if place + 1 < len(values) else None]
        gaps = left[len(left.rstrip(_GAP)) :], right[: len(right) - len(right.lstrip(_GAP))]
        near, far = (0 if ":" in gap else 2 if "\n" in gap else bool(gap.strip()) for gap in gaps)
        before = _END_OF_A_LABEL.split(left.rstrip(_GAP)[-50:])[-1].strip()
        after = _END_OF_A_LABEL.split(right.lstrip(_GAP)[:50])[0].rstrip()
        is_labelled = ":" in gaps[0] and (near < far or right.startswith(f"{gaps[1]}{after}:"))
        is_settled = is_labelled and _suits(before, value[0])  # and no guide to the other figures
        follows = run and before and before == left.strip(_GAP) and bool(value["dice"]) == bool(run[-1].value["dice"])
        if run and (is_settled or not follows):
            yield run
            run = []
        if not is_settled:
            end = value.end() + len(gaps[1]) + len(after)
            run.append(_Figure(value, before if near <= far else "", after if far <= near or not before else "", end))
    yield from [run] if run else []


def _turned(text: str, figures: list[_Figure]) -> str:
    parts, at = [], 0
    for value, _, label, end in figures:
        if label and (value["dice"] or _suits(label, value[0])):
            parts += [text[at : value.start()], label, " " if value["dice"] else ": ", value[0]]
            at = end
    return "".join([*parts, text[at:]])
