"""An actor's attributes, and its skills as totals."""

from d6.dice import code
from d6.words import listed
from exchange.formats.parsed import WrittenCharacter, WrittenSkill
from exchange.formats.readers.foundry.fields import ATTRIBUTES, FORCE_SKILLS, THE_FORCE, Item
from exchange.formats.readers.node import Node, total

# A player's actor starts with every skill in the game. More than this many at the attribute's code are that list.
MOST_UNRAISED = 15


def read_skills(character: WrittenCharacter, attributes: Node, items: list[Item]) -> None:
    bases = _attributes(character, attributes)
    unraised: list[WrittenSkill] = []
    for item in items:
        if item.kind not in ("skill", "specialization"):
            continue
        key = item.stats["attribute"].line().lower()
        advanced = bool(item.stats["isAdvancedSkill"].flag())
        above, base = total(item.stats["base"], item.stats["mod"]), 0 if advanced else bases.get(key)
        skill = WrittenSkill(item.name, None, ATTRIBUTES.get(key, ""), advanced=advanced)
        if item.kind == "specialization" and (parent := item.stats["skill"].line()):
            skill.name, skill.specialization = parent, _narrowed(item.name, parent)
        if item.stats["base"].value is None and item.stats["mod"].value is None:
            character.skills.append(skill)
        elif above is None or base is None:
            character.left_out.append(f"{item.name}, whose dice or attribute can't be told")
        elif key == THE_FORCE and item.kind == "skill" and (name := _force_skill(item.name)):
            character.force[name] = max(base + above, character.force.get(name, base + above))
        else:
            skill.pips = base + above
            (character.skills if above else unraised).append(skill)
    if len(unraised) > MOST_UNRAISED:
        character.assumed.append(f"Left off {len(unraised)} skills that were never raised. They roll the attribute.")
    else:
        character.skills += unraised
    if not character.force and (dice := bases.get(THE_FORCE)):
        character.left_out.append(f"{code(dice)} in the Force, with no control, sense or alter to go with it")


def _attributes(character: WrittenCharacter, attributes: Node) -> dict[str, int | None]:
    bases: dict[str, int | None] = {THE_FORCE: 0}
    modified = []
    for key, attribute in attributes.pairs():
        base = bases[key] = total(attribute.inner("base"))
        if key in ATTRIBUTES and base is not None:
            character.attributes[ATTRIBUTES[key]] = base
            if isinstance(attribute.value, dict) and (mod := attribute["mod"].number()):
                modified.append(f"{ATTRIBUTES[key].title()} ({mod:+} pips)")
        elif key != THE_FORCE and base:
            character.left_out.append(f"{'Orneriness' if key == 'orn' else f'the attribute {key}'} {code(base)}")
    if modified:
        character.assumed.append(f"Left out Foundry's passing modifier to {listed(modified)}.")
    return bases


def _force_skill(name: str) -> str | None:
    plain = name.lower().removeprefix("force").strip(" :")
    return plain if plain in FORCE_SKILLS.values() else FORCE_SKILLS.get(plain)


def _narrowed(name: str, parent: str) -> str:
    """Some name a specialization in full: `Blaster: Blaster Rifle`."""
    head, colon, rest = name.partition(":")
    return rest.strip() if colon and rest.strip() and head.strip().lower() == parent.lower() else name
