"""Plain text, cut at its labels. Whether a word is a label depends on where it stands: a capsule may say anything."""

import re
from dataclasses import dataclass

from exchange.statblocks import vocabulary
from exchange.statblocks.codes import CODE, DICE, GAP
from exchange.statblocks.labels import LABEL, MEANINGS, NO_ATTRIBUTES, Kind, squeezed
from exchange.statblocks.markup import BULLET, HEADING
from exchange.statblocks.phrases import HIDDEN, masked, tidy

NEARBY = 120
RATED = (Kind.ATTRIBUTE, Kind.ALL_STATS, Kind.SKILLS)
FREE_TEXT = (Kind.STORY, Kind.ASIDE, Kind.GEAR)

_AFTER_A_BREAK = re.compile(rf"(?:[,;:.!?|{BULLET}·—–)\"”]| [/-]|{DICE}\*?) ?$")
_RUN_IN_NAME = re.compile(r"(?:^|(?<=[.)] ))([^\s.:][^.:]*)(?:[:.]| [—–-]) $")
_ANOTHER_ATTRIBUTE = re.compile(rf"\b(?:dex|kno|mec|per|str|tec)[a-z]{{0,7}}{GAP}{DICE}", re.I)
_LONE_VALUE = re.compile(r"[ :=–—-]*(?:[0-9,]+|yes|no) ?(?:[.,;(|/•]|$)", re.I | re.M)


@dataclass
class Field:
    kind: Kind
    key: str
    label: str = ""  # as written: the labels and texts of all the fields make up the whole
    text: str = ""
    starts_line: bool = True
    remark: str = ""  # in brackets, within the label

    @property
    def written(self) -> str:
        return self.label + self.text


def scan(text: str) -> list[Field]:
    return _Scanner(text).run()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.mask = text, masked(text)
        self.fields = [Field(Kind.OPENING, "")]
        self.start = 0  # of the last field's text
        self.attributes: set[str] = set()  # those of the block in hand
        self.has_ship = bool(re.search(rf"(?:hull|body strength){GAP}{DICE}", text, re.I))

    def run(self) -> list[Field]:
        for match in LABEL.finditer(self.text):
            if not (meaning := _meaning(match)):
                continue
            before = self.text[max(match.start() - NEARBY, 0) : match.start()].rpartition("\n")[2]
            remark = match["remark"] or match["aside"] or ""
            field = Field(*meaning, match[0], starts_line=not before.strip(f" {BULLET}{HEADING}"), remark=remark)
            if field.kind is Kind.TITLE or self._is_label(field, match, before):
                self._add(field, match, before)
        self.fields[-1].text = self.text[self.start :]
        return [field for field in self.fields if field.kind is not Kind.TITLE or field.text.strip()]

    def _add(self, field: Field, match: re.Match[str], before: str) -> None:
        end = match.start()
        if field.kind in (Kind.ATTRIBUTE, Kind.ALL_STATS) and (name := self._run_in_name(end, before)):
            self.fields[-1].text, self.start = self.text[self.start : end - len(name)], end - len(name)
            self.fields.append(Field(Kind.TITLE, "run-in"))
        if field.kind is Kind.ATTRIBUTE:
            self.attributes = {field.key} | (set() if field.key in self.attributes else self.attributes)
        self.fields[-1].text, self.start = self.text[self.start : end], match.end()
        self.fields.append(field)

    def _run_in_name(self, at: int, before: str) -> str:
        """The "Stormtrooper: " that a block in one paragraph begins with."""
        if len(before) == NEARBY or len(before) > at - self.start:  # the line has more on it than a name
            found = self.fields[-1].kind in (Kind.GEAR, Kind.NUMBER) and _RUN_IN_NAME.search(before)
            return found[0] if found and found.start() and len(found[0]) < at - self.start else ""
        return before if tidy(before) and not CODE.search(before) and not before.endswith((", ", "; ")) else ""

    def _is_label(self, field: Field, match: re.Match[str], before: str) -> bool:
        current = self.fields[-1]
        firm = field.starts_line and (bool(match["colon"]) or field.label.isupper())
        if self.mask[match.start()] == HIDDEN and not firm:
            return False
        set_off = field.starts_line or bool(_AFTER_A_BREAK.search(before[-20:]))
        match field.kind:
            case Kind.ATTRIBUTE | Kind.ALL_STATS:
                return self._is_attribute(field, match, before, set_off)
            case Kind.FORCE_SKILL | Kind.POWERS if not match["word"]:
                if field.kind is Kind.POWERS and not field.label.endswith(":"):
                    return field.starts_line and field.label[0].isupper()
                in_story = current.kind in FREE_TEXT and current.key != "abilities"
                return (field.starts_line or (set_off and not in_story)) or self._follows_a_list(field)
            case Kind.SHIP:
                labelled = bool(match["colon"]) or field.key == "hull"
                return self.has_ship and labelled and (set_off or not field.label.islower())
            case Kind.STATEMENT:
                return set_off or current.kind not in FREE_TEXT or current.key == "abilities"
        if not (match["colon"] or match["points"]):
            return self._is_label_without_colon(field, match, set_off)
        if (current.kind, current.key) == (Kind.STORY, "description") and (
            (field.kind, field.key) == (Kind.DETAIL, "description") or match.start() == self.start + 1
        ):
            return False  # "Description: Type: Scout", and "Age: 19" below it
        if field.key == "note" and current.kind is Kind.STORY:
            return False
        if field.key in ("armor", "weapon", "skills") and current.key == "abilities" and not field.label.isupper():
            return False  # a creature's hide or claws
        if field.label[0].islower() and (current.kind in FREE_TEXT or not field.starts_line):
            return field.kind is Kind.NUMBER and set_off
        if current.kind in FREE_TEXT and not field.starts_line and field.kind is not Kind.NUMBER:
            return (
                set_off or (current.kind is not Kind.STORY and field.kind is Kind.STORY) or self._follows_a_list(field)
            )
        return set_off or (current.kind not in (*RATED, Kind.TITLE) and len(before) >= match.start() - self.start)

    def _follows_a_list(self, field: Field) -> bool:
        """A PDF runs "…resist stun Sense: life detection" together."""
        if field.kind is Kind.FORCE_SKILL:
            return self.fields[-1].kind in (Kind.NUMBER, Kind.ANSWER)
        in_force = self.fields[-1].kind in (Kind.POWERS, Kind.FORCE_SKILL)
        return in_force and field.kind is Kind.POWERS and field.label[0].isupper() and field.label.endswith(":")

    def _is_label_without_colon(self, field: Field, match: re.Match[str], set_off: bool) -> bool:
        current = self.fields[-1]
        if self.text[match.end() : match.end() + 1] in ("", "\n"):
            wrapped = field.label[0].islower() and current.kind in (*FREE_TEXT, Kind.POWERS)
            return not wrapped and (field.starts_line or (field.kind is Kind.ANSWER and set_off))
        if field.kind not in (Kind.NUMBER, Kind.ANSWER):
            return False
        if current.kind in FREE_TEXT:
            return set_off and field.label[0].isupper() and bool(_LONE_VALUE.match(self.text, match.end()))
        return set_off or current.kind is Kind.NUMBER

    def _is_attribute(self, field: Field, match: re.Match[str], before: str, set_off: bool) -> bool:
        current = self.fields[-1]
        if match["bare_attribute"]:
            return field.starts_line and current.kind not in FREE_TEXT and not field.label.islower()
        if field.kind is Kind.ALL_STATS:
            return set_off or current.kind not in FREE_TEXT
        if current.kind in FREE_TEXT:
            if field.starts_line and field.key not in self.attributes:
                return True
            begins = field.starts_line or before.endswith((": ", ". ", "— "))
            return begins and bool(_ANOTHER_ATTRIBUTE.search(self.text, match.end(), match.end() + 800))
        in_full = field.label.lower() == field.key and not field.label.islower()
        return set_off or (in_full and (current.kind in RATED or len(before.split()) <= 5))


def _meaning(match: re.Match[str]) -> tuple[Kind, str] | None:
    if word := match["attribute"] or match["bare_attribute"]:
        return (Kind.ATTRIBUTE, name) if (name := vocabulary.attribute(word)) else None
    if match["word"]:
        return MEANINGS[squeezed(match["word"])]
    if match["all_stats"]:
        return Kind.ALL_STATS, "none" if match[0].lower() == NO_ATTRIBUTES.lower() else "all"
    if match["force_skill"]:
        return Kind.FORCE_SKILL, match[0].lower()
    if match["points"] or match["statement"]:
        return Kind.NUMBER if match["points"] else Kind.STATEMENT, squeezed(match["points"] or match["statement"])
    return (Kind.POWERS, "group") if match["powers"] else (Kind.TITLE, "heading")
