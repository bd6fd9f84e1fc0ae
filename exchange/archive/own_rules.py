"""The campaign's own skills, species and powers that a character can't do without."""

from campaigns.models import Member
from characters.models import Character
from characters.rules.rulebook import rulebook_for
from d6.stats import RATINGS, Kind, parent_skill
from powers import tables
from powers.own import SOURCE


def own_rules_of(character: Character, member: Member) -> dict[str, set[str]]:
    """Names, by table. They cover its past too, which an undo can bring back.

    What a campaign has changed of a built-in is a house rule, and stays. So does a power that the member can't see.
    """
    book = rulebook_for(member)
    written = character.entries.exclude(raw_changes=[]).values_list("raw_changes", flat=True)
    stats = {(kind, name) for changes in written for kind, name, _, _ in changes}
    for step in character.trainings.all():
        stats |= {step.step.stat, (Kind.POWER, step.power)}

    held = {name for kind, name in stats if kind in (Kind.POWER, Kind.PICKS) and name in book.powers}
    powers = held.union(*map(book.powers.prerequisites, held))

    skills = {parent_skill(name) for kind, name in stats if kind in RATINGS}
    skills |= {parent_skill(weapon.skill) for weapon in character.weapons.all()}
    skills |= {skill for name in powers for skill in book.powers[name].skills}
    skills |= {effect.skill for name in powers for effect in book.powers[name].effects}
    for name in (reached := sorted(skills & book.skills.keys())):
        reached += {skill for need in book.skills[name].needs for skill, _ in need.options} & book.skills.keys() - {
            *reached
        }

    species = book.species_of(character.sheet())
    return {
        "own_powers": {name for name in powers if book.powers[name].source == SOURCE},
        "own_skills": skills.union(reached) - tables.skills().keys(),
        "own_species": {species.name} - tables.species().keys() if species else set(),
    }
