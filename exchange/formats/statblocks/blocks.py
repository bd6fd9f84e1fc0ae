"""Where one stat block ends and the next begins, and which line is a block's heading."""

import re
from collections.abc import Iterator

from exchange.formats.statblocks.codes import CODE, leading_code
from exchange.formats.statblocks.labels import BULLET, RATED, Field, Kind

LONGEST_HEADING = 120
STATS = (Kind.ATTRIBUTE, Kind.ALL_STATS, Kind.FORCE_SKILL, Kind.SHIP)
_ONCE = (Kind.NAMING, Kind.NUMBER, Kind.ANSWER, Kind.FORCE)
# "Fen Lurker. A flat grey hunter that waits…", as the last paragraph above the stats.
_RUN_IN = re.compile(
    r"(?:\A\s*+|\n\n *+)(?P<name>[A-Z][\w'’-]{2,}+(?: [A-Z0-9][\w'’-]*+){0,4})\. "
    r"(?P<words>[A-Z]\S*+(?:(?: |\n *+)\S++){3,200})(?<=\.)\s*+\Z"
)


class _Block:
    def __init__(self, fields: list[Field]) -> None:
        self.fields: list[Field] = []
        self.keys: set[str] = set()
        self.kinds: set[Kind] = set()
        self.repeats: set[int] = set()  # the places of fields that a block has but once, and this one had already
        self.last_stat = self.last_attribute = -1
        self.renamed = False
        for field in fields:
            self.add(field)

    def add(self, field: Field) -> None:
        place = len(self.fields)
        if field.kind in _ONCE and field.key in self.keys:
            self.repeats.add(place)
            self.renamed |= field.key in ("name", "template") and self.last_stat >= 0
        if field.kind in STATS:
            self.last_stat = place
        if field.kind in STATS and field.kind is not Kind.FORCE_SKILL:
            self.last_attribute = place
        self.fields.append(field)
        self.keys.add(field.key)
        self.kinds.add(field.kind)

    def ends_before(self, field: Field, following: list[Field]) -> bool:
        if field.kind not in STATS or self.last_stat < 0:
            return False
        if self.renamed or field.key == "craft":
            return True
        if field.kind is Kind.SHIP:
            return "hull" in self.keys or "craft" not in self.keys
        if field.kind is Kind.FORCE_SKILL:
            return field.key in self.keys and len(self.fields) - 1 in self.repeats
        if "craft" in self.keys and "hull" not in self.keys:  # the crew's attributes
            return False
        if Kind.SHIP in self.kinds and field.key == "strength":  # alone, it is a tractor beam's
            return any(other.kind is Kind.ATTRIBUTE and other.key != field.key for other in following[:1])
        if Kind.SHIP in self.kinds or "none" in self.keys:
            return field.kind is Kind.ALL_STATS or bool(leading_code(field.text)[0])
        moved_on = self.fields[-1].kind not in RATED
        if field.kind is Kind.ALL_STATS:
            return self.last_attribute >= 0 and (moved_on or "other" not in field.label.lower())
        if field.key not in self.keys:
            return moved_on and "all" in self.keys
        # An attribute that is given twice by mistake is not followed by the others again.
        again = [other.key in self.keys for other in following if other.kind is Kind.ATTRIBUTE]
        return moved_on or any(again[:2])

    def split_off_next(self, stat: Field) -> list[Field]:
        """Take off the end those fields that belong with the next block's first stat."""
        by_force = stat.kind is Kind.FORCE_SKILL or self.last_attribute < 0
        tail = range((self.last_stat if by_force else self.last_attribute) + 1, len(self.fields))
        fields = self.fields
        starts = [at for at in tail if at in self.repeats or fields[at].key in ("name", "template")][:1]
        starts += [at for at in tail if fields[at].kind is Kind.TITLE][-1:]
        if not starts and not (_heading_in(fields[-1]) or _RUN_IN.search(fields[-1].text)):
            starts = [at for at in tail if _heading_in(fields[at - 1]) and fields[at].kind is not Kind.STORY][-1:]
        start = min(starts, default=len(fields))
        while start - 1 in tail and start in tail and _belong_together(fields[start - 1], fields[start]):
            start -= 1
        self.fields, head = fields[:start], fields[start:]
        return head if head and (head[0].kind is Kind.TITLE or head[0].key == "name") else _cut(self.fields[-1]) + head


def split(fields: list[Field]) -> Iterator[list[Field]]:
    opening, *rest = fields
    titled = bool(rest) and (rest[0].kind is Kind.TITLE or rest[0].key == "name")
    block = _Block([opening] if titled else [opening, *_cut(opening)])
    for place, field in enumerate(rest):
        if block.ends_before(field, rest[place + 1 : place + 5]):
            head = block.split_off_next(field)
            yield block.fields
            block = _Block(head)
        block.add(field)
    yield block.fields


def _belong_together(field: Field, following: Field) -> bool:
    return field.kind is Kind.TITLE or (field.kind in _ONCE and not following.starts_line)


def _is_heading(line: str) -> bool:
    words = line.split()
    is_long = len(words) > 4 or (line.lstrip()[:1].islower() and line.rstrip().endswith("."))
    sentence = line.rstrip().endswith((",", ";", "?")) or (line.rstrip().endswith((".", "!", ":")) and is_long)
    return 0 < len(words) <= 14 and len(line) <= LONGEST_HEADING and not sentence and not CODE.search(line)


def _heading_in(field: Field) -> int:
    """How many lines, at the end of a field's text, are the heading of what follows."""
    lines = field.text.rstrip(f" \n{BULLET}").split("\n")
    if field.kind is Kind.OPENING:
        spare = lines
    else:
        spare = lines[next((at for at, line in enumerate(lines) if line.strip()), 0) + 1 :]
    count = 0
    while count < min(len(spare), 3) and _is_heading(line := spare[-1 - count]):
        if field.kind is not Kind.OPENING and (BULLET in line or ": " in line or line.lstrip()[0].islower()):
            break
        count += 1
    # With no gap above them, the lines before the last may be the end of a list.
    return (
        count
        if (count == len(spare) and field.kind is Kind.OPENING) or spare[-1 - count :][:1] == [""]
        else min(count, 1)
    )


def _cut(field: Field) -> list[Field]:
    if (run_in := _RUN_IN.search(field.text)) and (run_in.start() or field.kind is Kind.OPENING):
        field.text = field.text[: run_in.start()]
        words = Field(Kind.STORY, "description", text=f"{run_in['words']}\n")
        return [Field(Kind.TITLE, "last of a list", text=f"{run_in['name']}\n"), words]
    if not (count := _heading_in(field)):
        return []
    lines = field.text.rstrip(f" \n{BULLET}").split("\n")
    field.text = "\n".join(lines[:-count])
    in_list = (
        field.kind in (Kind.GEAR, Kind.POWERS) and lines[-count - 1].strip() and not {",", BULLET} & set(field.text)
    )
    return [Field(Kind.TITLE, "last of a list" if in_list else "line", text="\n".join(lines[-count:]) + "\n")]
