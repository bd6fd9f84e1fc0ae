"""Attributes, and the skills and specializations that follow each, with their totals."""

import re
from dataclasses import replace

from d6.dice import code
from d6.stats import ATTRIBUTES
from d6.words import listed
from exchange.formats.parsed import WrittenSkill
from exchange.formats.statblocks import gear, vocabulary
from exchange.formats.statblocks.builder import Builder
from exchange.formats.statblocks.codes import CODE, DICE, leading_code, rating
from exchange.formats.statblocks.labels import RATED, Field, Kind
from exchange.formats.statblocks.phrases import HIDDEN, masked, split, tidy
from exchange.formats.statblocks.skill_lists import ADVANCED, ListedSkill, base, entries
from exchange.formats.statblocks.verbatim import is_verbatim
from exchange.formats.words import quoted

_BRACKETED = re.compile(rf" ?[(\[]({HIDDEN}+)[)\]]")
_FULL_STOP = re.compile(rf"{DICE}\.\s")

_SPECIALIZED = re.compile(r"([^:(\[]+)(?::(.+)|[(\[](.+)[)\]])")
_MARKED_SPECIAL = re.compile(r"^(?:\((?:s|sp|spec)\)|(?:s|spec|specialization):) ?| ?\((?:s|sp|spec)\)$", re.I)
_ENDS_A_SKILL = re.compile(r"\b(?:repair|engineering|operation|ops?|parry|combat|piloting|gunnery|prog\w*)\b", re.I)


def read(fields: list[Field], builder: Builder) -> None:
    rated = [field for field in fields if field.kind in RATED]
    lists = [_read_attribute(field, builder) for field in rated]
    _fill_in(rated, builder)
    reader = _SkillReader(builder, coded=any(CODE.search(text) for text in lists))
    some_left_out = any(field.key == "all" for field in rated)
    for place, (field, text) in enumerate(zip(rated, lists, strict=True)):
        side_by_side = not field.starts_line and place > 0 and not tidy(lists[place - 1])
        under = field.key if field.kind is Kind.ATTRIBUTE else ""
        reader.read(_without_gear(text, builder), under, loosely=some_left_out or side_by_side)
    reader.report()


def _read_attribute(field: Field, builder: Builder) -> str:
    """Returns the rest of the field."""
    written, rest = leading_code(field.text)
    if field.kind is Kind.ALL_STATS:
        return re.sub(r"^[\s,]*(?:except(?: for)?|but)\b", "", rest, flags=re.I)
    if field.kind is Kind.SKILLS or not written:
        return field.text
    if (pips := rating(written, field.key.title(), builder.assumed)) is not None:
        builder.rate(builder.character.attributes, field.key, pips)
    if (listed := _BRACKETED.match(masked(rest))) and _skills_in(inner := rest[listed.start(1) : listed.end(1)]):
        return f" {inner}, {rest[listed.end() :]}"
    if remark := re.match(r" ?(?:\([^()]{2,80}\)|/ ?[0-9][^\s,]*)", rest):
        builder.skip_after(f"{field.label} {written}", remark[0])
        return rest[remark.end() :]
    return rest


def _fill_in(rated: list[Field], builder: Builder) -> None:
    attributes = builder.character.attributes
    labels = {tidy(field.label): field.key for field in rated if field.kind is Kind.ATTRIBUTE}
    if odd := {label: name for label, name in labels.items() if not _spells(label.lower(), name)}:
        were = "was" if len(odd) == 1 else "were"
        builder.assume(f"{listed(odd)} {were} read as {listed(name.title() for name in odd.values())}.")
    for field in rated:
        if (
            field.key == "all"
            and (pips := rating(leading_code(field.text)[0], "all stats", builder.assumed)) is not None
        ):
            if len(attributes) == len(ATTRIBUTES):
                builder.assume(f"Every attribute has a code of its own, so the {code(pips)} for all was not used.")
            attributes |= {name: pips for name in ATTRIBUTES if name not in attributes}
    builder.character.attributes = {name: attributes[name] for name in ATTRIBUTES if name in attributes}


def _spells(label: str, attribute: str) -> bool:
    """In full or cut short, with no slip."""
    return label.startswith(attribute) or attribute.startswith(label)


def _without_gear(text: str, builder: Builder) -> str:
    """With no label, equipment may stand among the skills, or in a paragraph follow the last one's full stop."""
    stop = _FULL_STOP.search(masked(text))
    if stop and gear.has_weapon(rest := text[stop.end() :]):
        gear.read(rest, builder)
        text = text[: stop.end()]
    lines = []
    for line in text.split("\n"):
        pieces = list(filter(gear.is_piece, phrases := split(line)))
        for piece in pieces:
            gear.read(piece, builder)
        lines.append("".join(f"{phrase}, " for phrase in phrases if phrase not in pieces) if pieces else line)
    return "\n".join(lines)


def _skills_in(brackets: str) -> list[ListedSkill]:
    """None, if they hold a comment."""
    found = [item for item in entries(brackets) if isinstance(item, ListedSkill) and item.code]
    is_comment = re.search(r"\b(?:to|in|with|without|when|if|at|from|for|max\w*|was|vs)\b", masked(brackets), re.I)
    return [] if is_comment or len(found) < len(split(brackets)) else found


class _SkillReader:
    def __init__(self, builder: Builder, *, coded: bool) -> None:
        self.builder, self.coded = builder, coded
        self.relative = False
        self.by_indent: list[str] = []

    def read(self, text: str, attribute: str, *, loosely: bool) -> None:
        """Where a block lists skills `loosely`, the attribute before one says little about it."""
        parent: WrittenSkill | None = None
        margin: int | None = None
        for entry in entries(text):
            if isinstance(entry, str) or self._is_stray(entry):
                self.builder.skip(entry if isinstance(entry, str) else entry.written)
                continue
            indented = margin is not None and entry.indent is not None and entry.indent > margin
            skill = self._named(entry, parent, indented)
            skill.attribute = (loosely and vocabulary.likely_attribute(skill.name)) or attribute
            below = parent if parent and skill.specialization and parent.name.lower() == skill.name.lower() else None
            if below is None or not (indented or _MARKED_SPECIAL.search(entry.name)):
                parent, margin = skill, entry.indent
            if self._rate(skill, entry.code, below):
                self.builder.character.skills.append(skill)
                self._read_remark(entry, skill)

    def _is_stray(self, entry: ListedSkill) -> bool:
        if entry.code or is_verbatim(entry.name) or vocabulary.resembles_skill(base(entry.name)):
            return False
        return self.coded or bool(re.search(r"[0-9]|^none$", entry.name, re.I)) or len(entry.name.split()) > 3

    def _named(self, entry: ListedSkill, parent: WrittenSkill | None, indented: bool) -> WrittenSkill:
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
            self.builder.skip(entry.written)  # "dodge (+2D) 5D"
            self.builder.assume(f"Of {quoted(entry.written)}, only {quoted(f'{general} {entry.code}')} was read.")
            return replace(skill, name=general)
        words = name.split()
        for length in () if vocabulary.resembles_skill(name) else range(len(words) - 1, 0, -1):
            general, special = tidy(" ".join(words[:length])), tidy(" ".join(words[length:]))
            if vocabulary.skill(general) and not _ENDS_A_SKILL.search(special) and "/" not in name[len(general) :][:2]:
                self.builder.assume(f"“{name}” was read as a specialization of {general}.")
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
            self.builder.assume(f"{written} for {_title(skill)} was added to {under}, though it is a skill of {own}.")
        if start is None:
            self.builder.assume(f"{written} for {_title(skill)} has no attribute to be added to, so it has no rating.")
            return True
        skill.pips = rating(written, _title(skill), self.builder.assumed, start)
        return skill.pips is not None

    def _attribute_of(self, skill: WrittenSkill) -> int | None:
        known = vocabulary.skill(skill.name)
        return self.builder.character.attributes.get(skill.attribute or (known.attribute if known else ""))

    def _read_remark(self, entry: ListedSkill, skill: WrittenSkill) -> None:
        """Brackets after a code hold specializations, as in "blaster 4D (blaster rifle 5D)", or a comment."""
        if not entry.remark or ADVANCED.fullmatch(f"({entry.remark})"):
            return
        if not (inner := _skills_in(entry.remark)) or any(item.remark for item in inner):
            self.builder.skip_after(f"{entry.name} {entry.code}", f"({entry.remark})")
            return
        for item in inner:
            special = replace(skill, pips=None, specialization=_MARKED_SPECIAL.sub("", item.name))
            self.builder.assume(f"“{special.specialization}” was read as a specialization of {skill.name}.")
            if self._rate(special, item.code, skill):
                self.builder.character.skills.append(special)

    def report(self) -> None:
        if self.relative:
            self.builder.assume("A code with a plus was added to its attribute, or for a specialization to its skill.")
        if self.by_indent:
            self.builder.assume(f"Indented lines were read as specializations: {listed(self.by_indent)}.")


def _title(skill: WrittenSkill) -> str:
    return f"{skill.name}: {skill.specialization}" if skill.specialization else skill.name
