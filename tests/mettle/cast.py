"""The fixed cast, playing Mettle."""

from characters.models import Character, Currency
from mettle import creation, learning
from mettle.sheet import TRAITS, Sheet, skill, talent, trait
from tests.cast import Table, fresh

MELEE, SUBTERFUGE, SURVIVAL = map(talent, ("Melee", "Subterfuge", "Survival"))
TRAPS = skill("Traps", "Subterfuge")


def sheet(name="Bill", ranks=None, scores=(7, 11, 8, 6)):
    ranks = {SUBTERFUGE: 3, MELEE: 1} if ranks is None else ranks
    return Sheet(name, dict(zip(map(trait, TRAITS), scores, strict=True)) | ranks)


def xp(character):
    return character.balances()[Currency.XP]


def ranks(character):
    return Sheet.of(character).abilities


class MettleTable(Table):
    def __init__(self):
        super().__init__("mettle")

    def submitted(self, name="Bill", ranks=None, *, by=None):
        return creation.create(self.campaign, sheet(name, ranks), by=by or self.player)

    def character(self, name="Bill", ranks=None, *, by=None, xp=0):
        character = self.submitted(name, ranks, by=by)
        if not character.is_accepted:
            character.opening.accept(by=self.gm)
        if xp:
            self.award({character: xp})
        return fresh(character)

    def teacher(self, *students, name="Old Marta", ranks=None):
        made = sheet(name, {TRAPS: 2} if ranks is None else ranks)
        return creation.create(self.campaign, made, by=self.gm, kind=Character.Kind.GM, students=students)

    def ask(self, character, ability, teacher=None, **seen):
        by = character.owner.user if character.owner else self.gm
        return learning.ask(character, ability, by=by, teacher=teacher and teacher.pk, **seen)

    def correct(self, character, changes):
        creation.correct(character, Sheet.of(character).with_ranks(changes), by=self.gm, reason="A slip")
        return character.entries.last()
