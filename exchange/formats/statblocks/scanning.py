"""Cuts plain text at its labels. Whether a word is a label depends on where it stands: a capsule may say anything."""

import re
from dataclasses import dataclass

from exchange.formats.statblocks.codes import CODE, DICE, GAP
from exchange.formats.statblocks.labels import BULLET, FREE_TEXT, HEADING, LABEL, RATED, Field, Kind, meaning
from exchange.formats.statblocks.phrases import HIDDEN, masked, tidy

NEARBY = 120  # characters of a line that are looked back over
ATTRIBUTES_APART = 800

_AFTER_A_BREAK = re.compile(rf"(?:[,;:.!?|{BULLET}·—–)\"”]| [/-]|{DICE}\*?) ?$")
_RUN_IN_NAME = re.compile(r"(?<=[.)] )[^\s.:][^.:]*+[:.] $")
_ANOTHER_ATTRIBUTE = re.compile(rf"\b(?:dex|kno|mec|per|str|tec)[a-z]{{0,7}}{GAP}{DICE}", re.I)
_LONE_VALUE = re.compile(r"[ :=–—-]*+(?:[0-9,]++|yes|no) ?(?:[.,;(|/•]|$)", re.I | re.M)
_VALUE = re.compile(r"[\s|]*+(?:[-–—0-9]|none\b|varies\b|\Z)", re.I)
_HULL = re.compile(rf"(?:hull(?: code)?|body strength|(?<![^\n])body(?=:)){GAP}{DICE}", re.I)


@dataclass
class _Candidate:
    field: Field
    match: re.Match[str]
    before: str  # on its line
    beside_label: bool  # the field in hand began on that line
    is_lower: bool  # where the last label was not

    @property
    def set_off(self) -> bool:
        return self.field.starts_line or bool(_AFTER_A_BREAK.search(self.before[-20:]))


def scan(text: str) -> list[Field]:
    return _Scanner(text).run()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.mask = text, masked(text)
        self.current = Field(Kind.OPENING, "")
        self.fields = [self.current]
        self.start = 0  # of the current field's text
        self.attributes: set[str] = set()  # those of the block in hand
        self.has_ship, self.all_capitals = bool(_HULL.search(text)), text.isupper()

    def run(self) -> list[Field]:
        for match in LABEL.finditer(self.text):
            if (found := self._candidate(match)) and self._is_label(found):
                if name := self._run_in_name(found):
                    self._begin(Field(Kind.TITLE, "run-in"), match.start() - len(name))
                self._begin(found.field, match.start())
        self.current.text = self.text[self.start :]
        return [field for field in self.fields if field.kind is not Kind.TITLE or field.text.strip()]

    def _candidate(self, match: re.Match[str]) -> _Candidate | None:
        if not (meant := meaning(match)):
            return None
        before = self.text[max(match.start() - NEARBY, 0) : match.start()].rpartition("\n")[2]
        starts_line = not before.strip(f" {BULLET}{HEADING}")
        field = Field(*meant, match[0], starts_line=starts_line, remark=match["remark"] or match["aside"] or "")
        beside_label = len(before) == NEARBY or len(before) > match.start() - self.start
        is_lower = field.label[0].islower() and not self.current.label[:1].islower()
        return _Candidate(field, match, before, beside_label, is_lower)

    def _begin(self, field: Field, at: int) -> None:
        self.current.text = self.text[self.start : at]
        self.current, self.start = field, at + len(field.label)
        self.fields.append(field)
        if field.kind is Kind.ATTRIBUTE:
            self.attributes = {field.key} | (set() if field.key in self.attributes else self.attributes)

    def _run_in_name(self, found: _Candidate) -> str:
        """The "Stormtrooper: " that a block in one paragraph begins with."""
        before = found.before
        if found.field.kind not in (Kind.ATTRIBUTE, Kind.ALL_STATS):
            return ""
        if found.beside_label:
            name = self.current.kind in (Kind.GEAR, Kind.NUMBER) and _RUN_IN_NAME.search(before)
            return name[0] if name and len(name[0]) < found.match.start() - self.start else ""
        goes_on = CODE.search(before) or before.endswith((", ", "; ")) or "except" in before.lower()
        return before if tidy(before) and not goes_on else ""

    def _is_label(self, found: _Candidate) -> bool:
        field, match, current = found.field, found.match, self.current
        is_firm = field.starts_line and (match["colon"] or field.label.isupper())
        if self.mask[match.start()] == HIDDEN and not (is_firm or match["title"]):
            return False
        if current.key == "secret" and current.starts_line and not (field.starts_line or match["title"]):
            return False  # or the rest of its line would be public
        in_story = current.kind in FREE_TEXT and current.key != "abilities"
        match field.kind:
            case Kind.TITLE:
                return True
            case Kind.ATTRIBUTE:
                return self._is_attribute(found)
            case Kind.ALL_STATS | Kind.STATEMENT:
                return found.set_off or not in_story
            case Kind.POWERS if match["powers"] and not field.label.endswith(":"):
                return field.starts_line and not found.is_lower
            case Kind.FORCE_SKILL | Kind.POWERS if not match["word"]:
                return field.starts_line or (found.set_off and not in_story) or self._is_run_together(found)
            case Kind.SHIP:
                is_labelled = bool(match["colon"]) or field.key == "hull"
                return self.has_ship and is_labelled and (found.set_off or not found.is_lower)
        return self._is_label_with_colon(found) if match["colon"] or match["points"] else self._is_bare_label(found)

    def _is_run_together(self, found: _Candidate) -> bool:
        """A PDF's text has "resist stun Sense: life detection", and "Move: 10 Control 1D"."""
        if found.field.kind is Kind.FORCE_SKILL:
            return self.current.kind in (Kind.NUMBER, Kind.ANSWER)
        return self.current.kind in (Kind.POWERS, Kind.FORCE_SKILL) and not found.is_lower

    def _is_label_with_colon(self, found: _Candidate) -> bool:
        field, current, at = found.field, self.current, found.match.start()
        if field.key == "secret" and field.starts_line and (current.kind is not Kind.STORY or not found.is_lower):
            return True
        if current.kind is Kind.STORY and self._is_part_of_story(found):
            return False
        if found.is_lower:
            after_a_word = self.text[max(at - 4, 0) : at].rstrip()[-2:].isalpha()
            begins = field.starts_line and not (after_a_word and current.kind in (*RATED, *FREE_TEXT))
            return begins or (field.kind is Kind.NUMBER and found.set_off)
        if found.set_off:
            return True
        if current.kind in FREE_TEXT:
            return field.kind is Kind.NUMBER or (field.kind is Kind.STORY and current.kind is not Kind.STORY)
        return found.beside_label and current.kind not in (*RATED, Kind.TITLE)

    def _is_part_of_story(self, found: _Candidate) -> bool:
        field = found.field
        if self.current.key == "description":  # "Description: Type: Scout", and "Age: 19" below it
            if (field.kind, field.key) == (Kind.DETAIL, "description") or found.match.start() == self.start + 1:
                return True
        elif self.current.key == "abilities" and field.key in ("armor", "weapon", "skills"):  # a hide, or claws
            return self.all_capitals or not field.label.isupper()
        if field.kind is Kind.NUMBER and not field.starts_line:  # "He wants one thing. Money: lots of it."
            return not _VALUE.match(self.text, found.match.end())
        return field.key == "note"

    def _is_bare_label(self, found: _Candidate) -> bool:
        """One with no colon has a line to itself, or is followed by its value."""
        field, current, end = found.field, self.current, found.match.end()
        if self.text[end : end + 1] in ("", "\n"):
            is_wrapped = found.is_lower and current.kind in (*FREE_TEXT, *RATED, Kind.POWERS)
            return not is_wrapped and (
                field.starts_line or (field.kind in (Kind.ANSWER, Kind.NUMBER) and found.set_off)
            )
        if field.kind not in (Kind.NUMBER, Kind.ANSWER):
            return False
        if current.kind in FREE_TEXT:
            return found.set_off and not found.is_lower and bool(_LONE_VALUE.match(self.text, end))
        return found.set_off or current.kind is Kind.NUMBER

    def _is_attribute(self, found: _Candidate) -> bool:
        field, current, end = found.field, self.current, found.match.end()
        if found.match["bare_attribute"]:
            return field.starts_line and current.kind not in FREE_TEXT and not found.is_lower
        if current.kind in FREE_TEXT:
            if field.starts_line and field.key not in self.attributes:
                return True
            begins = field.starts_line or found.before.endswith((": ", ". ", "— "))
            return begins and bool(_ANOTHER_ATTRIBUTE.search(self.text, end, end + ATTRIBUTES_APART))
        in_full = field.label.lower() == field.key and not found.is_lower
        return found.set_off or (in_full and (current.kind in RATED or len(found.before.split()) <= 5))
