"""Force skills, and lists of powers."""

import re

from d6.powers import FORCE_SKILLS
from d6.words import sentence
from exchange.formats.statblocks import gear, phrases, vocabulary
from exchange.formats.statblocks.builder import Builder
from exchange.formats.statblocks.codes import DICE, leading_code, rating
from exchange.formats.statblocks.labels import Field, Kind
from exchange.formats.statblocks.phrases import Line, tidy
from exchange.formats.words import quoted

MOST_WORDS = 6
_QUALIFIED = re.compile(r"([^:(]+)[:(](.*)")
_OWN_SKILL = re.compile(
    rf"[ ,;]*+(?P<name>[^\s,;:.()]++(?: [^\s,;:.()]++){{0,3}}?):? (?P<code>{DICE})(?=[,;.]|$)", re.M
)
_USES = re.compile(r"(.+) \(uses ([^()]+)\)")
_HEADING = re.compile(r"[\w '’/&-]{1,40}")
_ABILITY = re.compile(r"[^:(]+:(?: \S+){4}")  # "Resistance: He is immune to telekinesis, affect mind…"
_LEAD_IN = re.compile(r"^(?:and |\[[xX]\] ?|[☑☒✓✔] ?)")
_UNTICKED = re.compile(r"\[ ?\]|[☐□]")
_NOTHING = re.compile(r"none|n/a|and|", re.I)


class ForceReader:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.known: dict[str, str] = {}  # each power as it was first spelt

    def read(self, field: Field) -> None:
        text = field.text if field.kind is Kind.POWERS else self._read_skills(field)
        label = field.label.removesuffix(f"{field.remark}:").lower() if field.kind is Kind.POWERS else ""
        skills = tuple(skill for skill in FORCE_SKILLS if skill in label)
        # "Alter" by itself is also German for age.
        expected = field.kind is Kind.POWERS and bool(
            "power" in label or not skills or self.builder.character.force or self.known
        )
        for line in phrases.lines(text, _runs_on):
            listing, _, rest = line.text.partition(". ")
            if not gear.has_weapon(rest):
                listing, rest = line.text, ""
            if heading := _own_heading(listing, among_powers=expected):
                self.builder.assume(f"What follows the heading {quoted(heading)} was read as powers that are known.")
                listing, skills = listing.removeprefix(f"{heading}:"), ()
            names = [name for phrase in phrases.split(listing) for name in _names(phrase)]
            if heading or self._is_list(names, expected=expected):
                for name in names:
                    self._read_power(name, skills)
            elif names:
                self.builder.skip_or_add_ability(listing)
            gear.read(rest, self.builder)

    def _read_skills(self, field: Field) -> str:
        """Returns what follows them. Beside a Force skill, any other name with a code is one too."""
        rest = field.text
        if field.kind is Kind.FORCE_SKILL:
            written, rest = leading_code(rest)
            self._rate(field.key, written)
        end = 0
        while (own := _OWN_SKILL.match(rest, end)) and not vocabulary.skill(own["name"]):
            self._rate(own["name"].lower(), own["code"])
            end = own.end()
        return rest[end:]

    def _rate(self, skill: str, written: str) -> None:
        if (pips := rating(written, sentence(skill), self.builder.assumed)) is not None:
            self.builder.rate(self.builder.character.force, skill, pips)

    def _is_list(self, names: list[str], *, expected: bool) -> bool:
        if names and _ABILITY.match(names[0]) and not vocabulary.power(_bare(names[0])):
            return False
        if any(vocabulary.power(_bare(name)) for name in names):
            return True
        return expected and all(_is_name(name) and ":" not in name for name in names)

    def _read_power(self, name: str, skills: tuple[str, ...]) -> None:
        if _UNTICKED.match(name):
            self.builder.skip(name)
            return
        if uses := _USES.fullmatch(name):
            name, skills = uses[1], tuple(uses[2].split(", "))
        power = vocabulary.power(_bare(name))
        if power and _bare(name) != name and not power.per_species:
            self.builder.skip(name)
            self.builder.assume(f"Of {quoted(name)}, only {quoted(_bare(name))} was read, as a power that is known.")
            name = _bare(name)
        if not power and not _is_name(name):
            self.builder.skip(name)
            return
        character = self.builder.character
        if name.casefold() not in self.known:
            self.known[name.casefold()] = name
            character.powers.append(name)
        elif set(skills) <= set(character.power_skills.get(name := self.known[name.casefold()], ())):
            self.builder.assume(f"“{name}” is listed twice, and was read once.")
        if skills:
            character.list_under(name, skills)


def _own_heading(line: str, *, among_powers: bool) -> str:
    """One that names no Force skill: "Dark side powers: rage", or "Next to learn:" on a line of its own."""
    heading, colon, rest = line.partition(":")
    if not colon or not _HEADING.fullmatch(heading) or vocabulary.power(heading):
        return ""
    first = next(iter(phrases.split(rest)), "")
    is_one = vocabulary.power(_bare(first)) or (among_powers and (not first or heading.lower().endswith("powers")))
    return heading if is_one else ""


def _names(phrase: str) -> list[str]:
    name = _LEAD_IN.sub("", tidy(tidy(phrase).strip("*†‡")))
    pair = name.split(" and ")
    return [] if _NOTHING.fullmatch(name) else pair if all(map(vocabulary.power, pair)) else [name]


def _bare(name: str) -> str:
    return tidy(parts[1]) if (parts := _QUALIFIED.fullmatch(name)) else name


def _is_name(name: str) -> bool:
    is_prose = re.search(r"^(?:you|he|she|they|this|these|see|any|all|described)\b|^[(\[]|\b[0-9]", name, re.I)
    return len(_bare(name).split()) <= MOST_WORDS and not is_prose


def _runs_on(above: Line, below: Line) -> bool:
    end, start = phrases.edges(above, below)
    if not end or end.endswith("."):
        return False
    if vocabulary.power(f"{end} {start}"):
        return True
    if vocabulary.power(end) or vocabulary.power(_bare(start)):
        return False
    return start[:1].islower() and (end != above.text or len(end.split()) > MOST_WORDS)
