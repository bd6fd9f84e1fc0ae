"""The ways in which GMs write a difficulty, a list or a yes in a cell. Each raises ValueError, in words fit to show."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from d6.difficulty import Base, Level

VARIES = "Varies"
ALWAYS = "always"  # kept up

_NOTHING = {"", "0", "-", "–", "—", "none", "n/a", "na", "nil", "no", "n", "false", "f", "off", "✗", "☐"}
_YES = {"yes", "y", "true", "t", "1", "x", "on", "✓", "✔", "☑"}
_UNRATED = {"varies", "variable", "special", "opposed", "see effect", "see text", "?"} | _YES - {"1"}
_LEVELS = {level.label.lower(): level for level in Level} | {
    **dict(zip(("ve", "e", "m", "d", "vd", "h"), Level, strict=True)),
    "mod": Level.MODERATE,
    "hard": Level.DIFFICULT,
    "very hard": Level.VERY_DIFFICULT,
}
_NUMBER = re.compile(r"\+?([0-9]{1,3})(?:[.,]0+)?\+?")
_MODIFIED = re.compile(r"[ ,.;(+]*(?:(?:as )?modified by |plus |and )?\b(proximity|relationship)\b[ .)]*")
_LONGEST_DIFFICULTY = 200


@dataclass(frozen=True)
class WrittenDifficulty:
    base: Base | None  # None where the cell says only that the skill is used
    modified_by: tuple[str, ...] = ()
    number: int = 0  # if that is how it was written


def is_nothing(text: str) -> bool:
    return text.lower().rstrip(".") in _NOTHING or bool(re.fullmatch("0[.,]0+", text))


def read_yes(text: str) -> bool:
    if text.lower() not in _YES and not is_nothing(text):
        raise ValueError(f"“{text[:40]}” is neither yes nor no.")
    return not is_nothing(text)


def read_count(text: str) -> int:
    """A number, where yes is one."""
    if number := _NUMBER.fullmatch(text):
        return int(number[1])
    try:
        return int(read_yes(text))
    except ValueError:
        raise ValueError(f"“{text[:40]}” is not a whole number.") from None


def read_names(text: str) -> list[str]:
    return [name for part in re.split(r"[,;|\n]", text) if not is_nothing(name := " ".join(part.split()))]


def read_skills(text: str, force_skills: Sequence[str]) -> list[str]:
    """From `Control and Sense powers`, or `control/alter`."""
    rest, skills = text.lower(), []
    for skill in sorted(force_skills, key=len, reverse=True):
        rest, found = re.subn(rf"\b{re.escape(skill)}\b", "", rest)
        skills += [skill] if found else []
    if re.sub(r"\b(and|powers?)\b|\W", "", rest):
        raise ValueError(f"“{text[:40]}” is not a list of Force skills, like “control and sense”.")
    return skills


def difficulty_by_skill(own: Mapping[str, str], named: Sequence[str], shared: str) -> dict[str, str]:
    """Each skill's difficulty. One that is only ticked in its `own` cell, or only `named`, takes the `shared` one."""
    shared = "" if is_nothing(shared) else shared
    unrated = [skill for skill in named if is_nothing(own.get(skill, ""))]
    ticked = [skill for skill, text in own.items() if shared and text.lower() in _YES]
    return {**own, **dict.fromkeys((*unrated, *ticked), shared or VARIES)}


def read_difficulty(text: str) -> WrittenDifficulty | None:
    """None if the skill is not used."""
    if is_nothing(text):
        return None
    plain = " ".join(normalize("NFKC", text[:_LONGEST_DIFFICULTY]).lower().split())
    modified_by, plain = tuple(_MODIFIED.findall(plain)), _MODIFIED.sub("", plain).rstrip(".")
    if plain in _UNRATED:
        return WrittenDifficulty(None, modified_by)
    levels = [_level(end.strip()) for end in re.split(r" to |[-–]", re.sub(r" ?\([-–+0-9 ]+\)$", "", plain))]
    low, high = levels[0], levels[-1]
    if len(levels) > 2 or low is None or high is None or low > high or len(text) > _LONGEST_DIFFICULTY:
        raise ValueError(f"“{text[:60]}” is not a difficulty. Write it like 15, Moderate, Easy to Difficult or Varies.")
    number = _NUMBER.fullmatch(plain)
    return WrittenDifficulty(Base(low, high), modified_by, int(number[1]) if number else 0)


def _level(text: str) -> Level | None:
    if number := _NUMBER.fullmatch(text):
        return max((level for level in Level if level.lowest <= int(number[1])), default=None)
    return _LEVELS.get(re.sub(r"^v\.? ", "very ", text))
