"""Finds each written power in the catalogue, or keeps it as the campaign's own."""

import re

from characters.creation.forms.power_lines import LONGEST_POWER
from characters.creation.numbers import NewPower
from d6.powers import Power, slugify, spelling
from d6.rulebook import Rulebook
from d6.stats import Kind, Stat
from exchange.formats.parsed import WrittenCharacter
from exchange.formats.statblocks.codes import dice_by_name
from exchange.formats.words import one_line, quoted
from exchange.importing.matching.names import names_of, power_names
from exchange.importing.matching.remarks import Remarks

LONGEST_DESCRIPTION = 10_000
LONGEST_SPECIES = 50
LONGEST_WEB = 1_000
MOST_PICKS = 9


class PowerMatcher:
    def __init__(self, book: Rulebook, remarks: Remarks) -> None:
        self.book, self.remarks = book, remarks
        self.names = power_names(book)
        self.stats: dict[Stat, int] = {}
        self.own: dict[str, NewPower] = {}

    def read(self, written: WrittenCharacter) -> None:
        unused = dict(written.power_notes)
        for text in written.powers:
            skills = tuple(skill for skill in self.book.force_skills if skill in written.power_skills.get(text, ()))
            if not slugify(name := one_line(text)):
                if name:
                    self.remarks.unread(f"Left out: {quoted(name)}, which is no name for a power.")
            elif not self._known(name, skills) and not self._known_with_note(name):
                self._keep(name, skills, unused.pop(text, ""))
        for name, picks in written.picks.items():
            if name in self.book.powers and Stat(Kind.POWER, name) not in self.stats and 0 < picks <= MOST_PICKS:
                self.stats[Stat(Kind.PICKS, name)] = picks
        if names := ", ".join(dice_by_name({name: text}) or name for name, text in unused.items() if text):
            self.remarks.assumed(f"The rules' text is used for these powers, and not the file's: {names}.")

    def _known(self, text: str, skills: tuple[str, ...]) -> bool:
        if not (match := self.names.find(text)):
            return False
        for power in self._variants(self.book.powers[match.name], skills):
            if not match.exact or power.name != match.name:
                self.remarks.matched(text, power.name)
            if power.per_species:
                self.remarks.assumed(f"The file names no species for {power.name}.")
            self.stats[Stat(Kind.POWER, power.name)] = 1
        return True

    def _variants(self, power: Power, skills: tuple[str, ...]) -> list[Power]:
        """Instinctive Astrogation is two powers, which a file may tell apart only by the skills that it is under."""
        if not skills or power.skills == skills:
            return [power]
        return [self.book.powers.find(f"{power.name} {skill}") or power for skill in skills]

    def _known_with_note(self, text: str) -> bool:
        """`Life Web (Wookiee)`, or `Concentration (kept up)`."""
        name, *note = re.split(r"[(:\[]| [-–—] ", text, maxsplit=1)
        if not note or not (match := self.names.find(name)):
            return False
        power = self.book.powers[match.name]
        if not (match.exact and power.per_species):
            self.remarks.matched(text, power.name)
        if power.per_species:
            self._web(power, note[0])
        self.stats[Stat(Kind.POWER, power.name)] = 1
        return True

    def _web(self, power: Power, note: str) -> None:
        note = self.remarks.line(f"the species of {power.name}", note, LONGEST_WEB)
        for text in filter(None, (part.strip(" ()[].") for part in re.split("[,;/&]| and ", note))):
            known = self.remarks.match(names_of(self.book.species), text)
            species = known or self.remarks.line(f"a species of {power.name}", text, LONGEST_SPECIES)
            self.stats[Stat(Kind.LIFE_WEB, species)] = 1

    def _keep(self, text: str, skills: tuple[str, ...], notes: str) -> None:
        name = self.remarks.line("a power's name", text.replace(",", " "), LONGEST_POWER)
        if (key := spelling(name)) and key not in self.own:
            self.own[key] = NewPower(
                name, skills, self.remarks.passage(f"the text of {name}", notes, LONGEST_DESCRIPTION)
            )
            self.remarks.own(name, "power", self.names.nearest(name))
