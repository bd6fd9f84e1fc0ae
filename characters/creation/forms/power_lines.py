"""Reads and writes the powers on a sheet that the campaign has yet to have: `Force Wave: control, alter`."""

import re
from collections.abc import Iterable

from characters.creation.numbers import NewPower
from d6.powers import spelling
from d6.rulebook import Rulebook

LONGEST_POWER = 60


def read_new_powers(text: str, book: Rulebook, before: Iterable[NewPower] = ()) -> tuple[NewPower, ...]:
    """Raises ValueError, in words fit to show, at the first bad line. Descriptions come from `before`."""
    powers, descriptions = {}, {spelling(power.name): power.description for power in before}
    for line in filter(None, (" ".join(part.split()) for part in text.splitlines())):
        name, _, named = line.rpartition(":")
        skills = [skill for part in re.split(r",|\band\b", named.lower()) if (skill := part.strip())]
        if not spelling(name) or not skills or not set(skills) <= set(book.force_skills):
            raise ValueError(f"Write “{line[:40]}” with the Force skills that it uses, like “Force Wave: alter”.")
        if len(name) > LONGEST_POWER or "," in name:
            raise ValueError(
                f"“{name[:40]}” can't name a power: that takes up to {LONGEST_POWER} letters, and no comma."
            )
        key = spelling(name)
        powers[key] = NewPower(name.strip(), tuple(dict.fromkeys(skills)), descriptions.get(key, ""))
    return tuple(powers.values())


def write_new_powers(powers: Iterable[NewPower]) -> str:
    return "\n".join(f"{name}: {', '.join(skills)}" for name, skills, _ in powers)
