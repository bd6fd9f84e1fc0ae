"""Which of a character's skills a roll draws on."""

from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.skills import skill_name
from d6.stats import Kind, Stat, parent_skill


def advanced_bonuses(stat: Stat, sheet: Sheet, book: Rulebook) -> dict[Stat, int]:
    """The advanced skills that add to a roll: those that name this skill among their prerequisites."""
    skill = parent_skill(stat.name)
    held = (book.skills[name] for name in sheet.all(Kind.ADVANCED) if name in book.skills)
    return {
        advanced.stat: sheet[advanced.stat]
        for advanced in held
        if any(name == skill for need in advanced.needs for name, _ in need.options)
    }


def weapon_stat(weapon: str, skill: str, sheet: Sheet, book: Rulebook) -> Stat | None:
    """What a weapon is used with: its skill, or a specialization of the weapon's own name where that is higher."""
    if not (known := book.skills.get(parent_skill(skill))):
        return None
    stat = Stat(Kind.SPECIALIZATION, skill) if ":" in skill else known.stat
    namesake = Stat(Kind.SPECIALIZATION, skill_name(f"{known.name}: {weapon}"))
    return namesake if sheet[namesake] > book.rating(sheet, stat) else stat
