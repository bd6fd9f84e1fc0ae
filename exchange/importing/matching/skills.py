"""Gives each written skill its place on a sheet."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from characters.creation.forms.skill_lines import LONGEST_SKILL, LONGEST_SPECIALIZATION
from d6.dice import code
from d6.rulebook import Rulebook
from d6.skills import Skill, skill_name
from d6.stats import ATTRIBUTES, Kind, Stat
from d6.words import listed
from exchange.formats.parsed import WrittenSkill
from exchange.formats.words import one_line, quoted
from exchange.importing.matching.names import names_of, skill_names
from exchange.importing.matching.remarks import Remarks
from exchange.importing.matching.spellings import ALSO_COVERED, PAIRS
from powers import gear_tables

# The longest that the sheet's form takes back, once it has "(new)" before it and a code after.
LONGEST_LINE = LONGEST_SPECIALIZATION - len("(new)  100D+2")

_MARK = re.compile(r"\((?:a|s|new)\) ?:?", re.IGNORECASE)


class SkillMatcher:
    def __init__(self, book: Rulebook, attributes: Mapping[str, int], remarks: Remarks) -> None:
        self.book, self.attributes, self.remarks = book, attributes, remarks
        self.names = skill_names(book)
        self.stats: dict[Stat, int] = {}
        self.own: dict[str, Skill] = {}

    @property
    def specializations(self) -> dict[str, str]:
        """From "blaster cannon" to "blaster artillery: blaster cannon"."""
        return {stat.name.partition(": ")[2]: stat.name for stat in self.stats if stat.kind is Kind.SPECIALIZATION}

    def read(self, skills: Iterable[WrittenSkill]) -> None:
        without_code, with_code = [], set()
        for written in skills:
            label = one_line(f"{written.name}: {written.specialization}" if written.specialization else written.name)
            if not written.pips:
                without_code.append(label)
            elif not any(map(str.isalnum, written.name)):
                self.remarks.unread(f"Left out: a skill with no name, {quoted(f'{label} {code(written.pips)}')}.")
            elif rating := self.remarks.rating(quoted(label), written.pips):
                self.remarks.as_words("a skill's name", label)
                with_code.add(label.lower())
                for each in self._unpaired(_taken_apart(written)):
                    if stat := self._place(each):
                        self._hold(stat, rating)
        if untrained := [label for label in without_code if label.lower() not in with_code]:
            self.remarks.assumed(f"Listed with no code, and so left untrained: {listed(untrained)}.")

    def read_force(self, ratings: Mapping[str, int]) -> None:
        for name, pips in ratings.items():
            match = self.names.find(name)
            if not match or match.name not in self.book.force_skills:
                self.remarks.unread(f"Left out: {quoted(name)} {code(pips)}, which is not a Force skill here.")
            elif pips:
                self.read([WrittenSkill(name, pips)])

    def _unpaired(self, written: WrittenSkill) -> list[WrittenSkill]:
        if not (pair := names_of(PAIRS, abbreviated=True).find(written.name)) or pair.name in self.book.skills:
            return [written]
        self.remarks.matched(written.name, f"both {listed(PAIRS[pair.name])}")
        return [replace(written, name=name) for name in PAIRS[pair.name]]

    def _place(self, written: WrittenSkill) -> Stat | None:
        name, speciality = written.name, _plain(written.specialization)
        if match := self.names.find(name):
            if not match.exact:
                others = listed(ALSO_COVERED.get(name.lower(), ()))
                self.remarks.matched(name, match.name, others and f"In the first edition it also covered {others}.")
            if match.name in self.book.force_skills:
                return self._force_skill(match.name, written)
            skill = self.book.skills[match.name]
            if written.advanced and not skill.advanced:
                self.remarks.assumed(f"The file marks {skill.name} as advanced. Here it is an ordinary skill.")
            elif skill.advanced and not written.advanced:
                aside = " In the first edition, that name meant first aid." if skill.name == "medicine" else ""
                self.remarks.assumed(f"Read {skill.name} as the advanced skill, though the file has no (A).{aside}")
        elif not speciality and not written.advanced and (weapon := self._weapon(name)):
            skill, speciality = weapon
            self.remarks.matched(name, f"the specialization {skill.name}: {speciality}")
        else:
            skill = self._own(name, written)
        if not speciality:
            return skill.stat
        full = self.remarks.line("a specialization's name", f"{skill.name}: {speciality}", LONGEST_LINE)
        return Stat(Kind.SPECIALIZATION, full)

    def _force_skill(self, name: str, written: WrittenSkill) -> Stat | None:
        if speciality := _plain(written.specialization):
            line = f"{name}: {speciality} {code(written.pips or 0)}"
            self.remarks.unread(f"Left out: {quoted(line)}, since a Force skill has no specializations.")
            return None
        if written.attribute:
            self.remarks.assumed(f"Read {name} as the Force skill, though it stood under {written.attribute.title()}.")
        return Stat(Kind.FORCE, name)

    def _weapon(self, name: str) -> tuple[Skill, str] | None:
        """`blaster rifle 5D` is a specialization that lacks its skill's name."""
        if match := names_of(gear_tables.weapons()).find(name):
            skill = self.book.skills.get(gear_tables.weapons()[match.name]["skill"])
            return (skill, _plain(match.name)) if skill else None
        return None

    def _own(self, written_name: str, written: WrittenSkill) -> Skill:
        name = self.remarks.line("a skill's name", _plain(written_name) or "unnamed", LONGEST_SKILL)
        if name in self.book.skills:  # only once it was cut short
            return self.book.skills[name]
        if name not in self.own:
            attribute = written.attribute if written.attribute in ATTRIBUTES else "knowledge"
            if attribute != written.attribute:
                self.remarks.assumed(f"{quoted(name)} stood under no attribute, so it is under Knowledge.")
            self.own[name] = Skill(name, attribute, written.advanced)
            self.remarks.own(name, f"{attribute.title()} skill", self.names.nearest(name))
        return self.own[name]

    def _hold(self, stat: Stat, rating: int) -> None:
        if (earlier := self.stats.get(stat)) == rating:
            self.remarks.assumed(f"The file has {stat} {code(rating)} twice. It is on the sheet once.")
        elif earlier:
            low, rating = sorted((earlier, rating))
            self.remarks.assumed(f"The file has {stat} at both {code(low)} and {code(rating)}. Kept the higher.")
        self.stats[stat] = rating
        skill = self.own.get(parent := stat.name.partition(":")[0]) or self.book.skills.get(parent)
        if skill and not skill.advanced and rating < (least := self.attributes.get(skill.attribute, 0)):
            below = f"below its attribute, {skill.attribute.title()} {code(least)}"
            self.remarks.assumed(f"Kept {stat} {code(rating)} as written, though it is {below}.")


def _taken_apart(written: WrittenSkill) -> WrittenSkill:
    """Where a name is free text, it may be `(A) medicine`, `blaster: blaster rifle` or `blaster (blaster rifle)`."""
    text = one_line(written.name)
    name, *narrower = re.split("[:(]", _MARK.sub("", text), maxsplit=1)
    if not any(map(str.isalnum, name)):
        name, narrower = text, []
    speciality = " ".join((*narrower, written.specialization))
    return replace(
        written, name=name.strip(), specialization=speciality, advanced=written.advanced or "(a)" in text.lower()
    )


def _plain(name: str) -> str:
    """Without the marks that, on the sheet's form, part one skill from the next or start a specialization."""
    return skill_name(re.sub("[():]", " ", re.sub("[,;] ?", "/", one_line(name))))
