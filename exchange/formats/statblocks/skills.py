"""Skills and their specializations, with their totals."""

import re
from dataclasses import replace

from d6.words import listed
from exchange.formats.parsed import WrittenSkill
from exchange.formats.statblocks import vocabulary
from exchange.formats.statblocks.codes import CODE, rating
from exchange.formats.statblocks.draft import Draft
from exchange.formats.statblocks.phrases import tidy
from exchange.formats.statblocks.skill_lists import ADVANCED, Entry, base, entries
from exchange.formats.statblocks.verbatim import is_verbatim
from exchange.formats.words import quoted

_SPECIALIZED = re.compile(r"([^:(\[]+)(?::(.+)|[(\[](.+)[)\]])")
_MARKED_SPECIAL = re.compile(r"^(?:\((?:s|sp|spec)\)|(?:s|spec|specialization):) ?| ?\((?:s|sp|spec)\)$", re.I)
_ENDS_A_SKILL = re.compile(r"\b(?:repair|engineering|operation|ops?|parry|combat|piloting|gunnery|prog\w*)\b", re.I)


class Skills:
    def __init__(self, draft: Draft, *, coded: bool) -> None:
        self.draft, self.coded = draft, coded
        self.relative = False
        self.by_indent: list[str] = []

    def read(self, text: str, attribute: str, *, loosely: bool) -> None:
        """Where a block lists skills `loosely`, the attribute before one says little about it."""
        parent: WrittenSkill | None = None
        margin: int | None = None
        for entry in entries(text):
            if isinstance(entry, str) or self._is_stray(entry):
                self.draft.skip(entry if isinstance(entry, str) else entry.written)
                continue
            indented = margin is not None and entry.indent is not None and entry.indent > margin
            skill = self._named(entry, parent, indented)
            skill.attribute = (loosely and vocabulary.likely_attribute(skill.name)) or attribute
            below = parent if parent and skill.specialization and parent.name.lower() == skill.name.lower() else None
            if below is None or not (indented or _MARKED_SPECIAL.search(entry.name)):
                parent, margin = skill, entry.indent
            if self._rate(skill, entry.code, below):
                self.draft.character.skills.append(skill)
                self._read_remark(entry, skill)

    def _is_stray(self, entry: Entry) -> bool:
        if entry.code or is_verbatim(entry.name) or vocabulary.resembles_skill(base(entry.name)):
            return False
        return self.coded or bool(re.search(r"[0-9]|^none$", entry.name, re.I)) or len(entry.name.split()) > 3

    def _named(self, entry: Entry, parent: WrittenSkill | None, indented: bool) -> WrittenSkill:
        name, advanced = ADVANCED.subn("", entry.name)
        name, marked = _MARKED_SPECIAL.subn("", tidy(name))
        skill = WrittenSkill(name, None, advanced=bool(advanced or ADVANCED.fullmatch(f"({entry.remark})")))
        if parent and (marked or indented) and not skill.advanced and not vocabulary.skill(base(name)):
            self.by_indent += [] if marked else [name]
            return replace(parent, pips=None, specialization=name)
        if parts := _SPECIALIZED.fullmatch(name):
            general, special = tidy(parts[1]), tidy(parts[2] or parts[3])
            if not CODE.fullmatch(special):
                return replace(skill, name=general, specialization=special)
            self.draft.skip(entry.written)  # "dodge (+2D) 5D"
            self.draft.assume(f"Of {quoted(entry.written)}, only {quoted(f'{general} {entry.code}')} was read.")
            return replace(skill, name=general)
        words = name.split()
        for length in () if vocabulary.resembles_skill(name) else range(len(words) - 1, 0, -1):
            general, special = tidy(" ".join(words[:length])), tidy(" ".join(words[length:]))
            if vocabulary.skill(general) and not _ENDS_A_SKILL.search(special) and "/" not in name[len(general) :][:2]:
                self.draft.assume(f"“{name}” was read as a specialization of {general}.")
                return replace(skill, name=general, specialization=special)
        return skill

    def _rate(self, skill: WrittenSkill, written: str, parent: WrittenSkill | None) -> bool:
        """False for a skill that has to be left out."""
        if not written:
            return True
        start: int | None = 0
        if written.startswith("+") and not skill.advanced:
            self.relative = True
            start = parent.pips if parent and parent.pips else self._attribute_of(skill)
        if (
            not parent
            and start
            and (known := vocabulary.skill(skill.name))
            and skill.attribute not in ("", known.attribute)
        ):
            under, own = skill.attribute.title(), known.attribute.title()
            self.draft.assume(f"{written} for {_title(skill)} was added to {under}, though it is a skill of {own}.")
        if start is None:
            self.draft.assume(f"{written} for {_title(skill)} has no attribute to be added to, so it has no rating.")
            return True
        skill.pips = rating(written, _title(skill), self.draft.assumed, start)
        return skill.pips is not None

    def _attribute_of(self, skill: WrittenSkill) -> int | None:
        known = vocabulary.skill(skill.name)
        return self.draft.character.attributes.get(skill.attribute or (known.attribute if known else ""))

    def _read_remark(self, entry: Entry, skill: WrittenSkill) -> None:
        """Brackets after a code hold specializations, as in "blaster 4D (blaster rifle 5D)", or a comment."""
        if not entry.remark or ADVANCED.fullmatch(f"({entry.remark})"):
            return
        inner = [item for item in entries(entry.remark) if isinstance(item, Entry) and item.code and not item.remark]
        comment = re.search(r"\b(?:to|in|with|without|when|if|at|from|for|max\w*|was|vs)\b", entry.remark, re.I)
        if comment or len(inner) != entry.remark.count(",") + 1:
            self.draft.skip_after(f"{entry.name} {entry.code}", f"({entry.remark})")
            return
        for item in inner:
            special = replace(skill, pips=None, specialization=_MARKED_SPECIAL.sub("", item.name))
            self.draft.assume(f"“{special.specialization}” was read as a specialization of {skill.name}.")
            if self._rate(special, item.code, skill):
                self.draft.character.skills.append(special)

    def report(self) -> None:
        if self.relative:
            self.draft.assume("A code with a plus was added to its attribute, or for a specialization to its skill.")
        if self.by_indent:
            self.draft.assume(f"Indented lines were read as specializations: {listed(self.by_indent)}.")


def _title(skill: WrittenSkill) -> str:
    return f"{skill.name}: {skill.specialization}" if skill.specialization else skill.name
