"""The text under an attribute, cut into names and codes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from exchange.formats.statblocks import phrases, vocabulary
from exchange.formats.statblocks.codes import CODE, DICE
from exchange.formats.statblocks.phrases import Line, tidy

MOST_WORDS = 8
ADVANCED = re.compile(r"[(\[](?:a|adv|advanced)\.?[)\]]", re.I)
_BRACKETED = re.compile(r" ?[(\[](\x02*)[)\]]")
_CODE_IN_BRACKETS = re.compile(rf"([^(\[]{{1,50}}) [(\[]({DICE})[)\]]")
_NOT_A_NAME = re.compile(
    r"^[+\d]|^(?:any|all|adds?|gains?|has|gets?)\b|\b(?:to|by|of|dice|total|initiative|orneriness)$"
    r"|^damage\b|[=!?<>{}]|\. [A-Z][a-z]* [a-z]",
    re.I,
)


@dataclass
class ListedSkill:
    name: str
    code: str = ""
    remark: str = ""  # in brackets after the code
    indent: int | None = None  # where it has a line to itself

    @property
    def written(self) -> str:
        return " ".join(filter(None, (self.name, self.code, f"({self.remark})" if self.remark else "")))


def entries(text: str) -> Iterator[ListedSkill | str]:
    """Each skill in turn, and as plain text whatever can't be one."""
    own_line = not text.partition("\n")[0].strip(phrases.PUNCTUATION)
    for line in phrases.lines(text, _runs_on):
        found = _in_line(line.text)
        if len(found) == 1 and own_line:
            found[0].indent = line.indent
        own_line = True
        named = [entry for entry in found if _is_name(entry.name)]
        if (named != found and not any(entry.code for entry in named)) or _is_sentence(line.text, found):
            yield line.text
        else:
            yield from (entry if _is_name(entry.name) else entry.written for entry in found)


def _is_sentence(line: str, found: list[ListedSkill]) -> bool:
    """Whether a line with a code in it goes on like "Adds 2D to sneak at night"."""
    trails_off = len(found) > 1 and not found[-1].code and len(base(found[-1].name).split()) > 2
    return trails_off and not any(vocabulary.resembles_skill(base(entry.name)) for entry in found) and len(line) > 20


def _is_name(name: str) -> bool:
    skill = base(name)
    return (
        bool(skill)
        and len(skill.split()) <= 5
        and len(name.split()) <= MOST_WORDS + 4
        and not _NOT_A_NAME.search(skill)
    )


def base(name: str) -> str:
    """Without a specialization, a code or the mark of an advanced skill."""
    name = re.sub(r"^\(s\)", "", ADVANCED.sub("", name), flags=re.I)
    return tidy(re.split(rf"[:(\[]|{CODE.pattern}", name, maxsplit=1)[0])


def _in_line(line: str) -> list[ListedSkill]:
    found: list[ListedSkill] = []
    for phrase in phrases.split(line):
        if (bracketed := _CODE_IN_BRACKETS.fullmatch(tidy(phrase))) and vocabulary.skill(bracketed[1]):
            phrase = f"{bracketed[1]} {bracketed[2]}"
        mask, start = phrases.masked(phrase), 0
        for code in CODE.finditer(mask):
            name, start = _name(phrase[start : code.start()]), code.end()
            if name or not found or found[-1].code:
                found.append(ListedSkill(name))
            found[-1].code = code[0]
            remark = _BRACKETED.match(mask, start)
            # "(A)" or "(s)" between two skills with no comma belongs to the second.
            if remark and (len(remark[1]) > 1 or not tidy(mask[remark.end() : remark.end() + 3])):
                found[-1].remark, start = phrase[remark.start(1) : remark.end(1)], remark.end()
        if name := _name(phrase[start:]):
            found.append(ListedSkill(name))
    return found


def _name(text: str) -> str:
    name = tidy(tidy(text).strip("*†_="))
    return re.sub(r"^and\b ?| at$", "", name)


def _runs_on(above: Line, below: Line) -> bool:
    end, start = phrases.edges(above, below)
    if not end or CODE.search(end[-12:]):
        return False
    if CODE.match(start):
        return end == above.text or start != below.text or bool(CODE.search(above.text))
    if end.endswith((":", "/", "-")) or ADVANCED.fullmatch(end) or start.startswith("/"):
        return True
    if vocabulary.skill(base(f"{end} {start}")) and base(end) != base(f"{end} {start}"):
        return True
    if vocabulary.skill(base(start)) and vocabulary.skill(end):
        return False
    amid_codes = bool(CODE.search(above.text) and CODE.search(start))
    return amid_codes or (start[:1].islower() and not above.text.islower() and not vocabulary.skill(base(start)))
