"""The campaigns that are measured, and the others that only fill the host's database."""

from typing import Any

from django.db import connection
from django.test import Client

from campaigns.models import Campaign, Member, Role, User
from characters.models import (
    Armor,
    Balance,
    Character,
    Currency,
    Entry,
    Item,
    Line,
    Opening,
    StatValue,
    Training,
    Weapon,
)
from characters.rules.rulebook import default_rulebook
from play.models import Roll
from powers import gear_tables, tables
from tests.cast import numbers, pip, skill, stats

SKILLS = [name for name, each in tables.skills().items() if not each.advanced][::2][:40]
POWERS = sorted(default_rulebook().powers, key=lambda name: len(default_rulebook().powers[name].requires))
MASTER = {"control": "9D", "sense": "9D", "alter": "8D", "powers": POWERS[:60], "skills": dict.fromkeys(SKILLS, "6D+1")}
KNIGHT = {"control": "3D", "sense": "3D", "powers": POWERS[:8], "skills": dict.fromkeys(SKILLS[:15], "4D")}
PLAYERS = 4


def played(number: int, entries: int) -> list[dict[str, Any]]:
    """A GM and four players, the first of whom has a master. Each has gear, a teacher, and two steps in the queue."""
    gm = User.objects.create(username=f"gm-{number}")
    campaign = Campaign.objects.start(by=gm, name=f"Table {number}")
    party = []
    for seat in range(PLAYERS):
        player = User.objects.create(username=f"player-{number}-{seat}")
        campaign.members.create(user=player, role=Role.PLAYER)
        sheet = numbers(**(KNIGHT if seat else MASTER), cp=500, fp=3, credits=1000)
        character = Opening.objects.enter(campaign, sheet, {"name": f"Jedi {seat}", "species": "Human"}, by=player)
        character.opening.accept(by=gm)
        equip(character, player)
        party.append((player, character))
    sage = numbers(**MASTER | {"control": "12D", "sense": "12D", "alter": "12D", "powers": POWERS[:70]})
    students = [character for _, character in party]
    teacher = Opening.objects.enter(campaign, sage, {"name": "Sage"}, by=gm, kind=Character.Kind.GM, students=students)
    for player, character in party:
        Training.objects.request(character, pip("control"), by=player, teacher=teacher).approve(by=gm)
        Training.objects.request(character, skill(SKILLS[0]), by=player)
    _write_ledger(students[0], gm, entries)
    return [_seat(user, character) for user, character in (*party, (gm, students[0]))]


def equip(character: Character, by: User) -> None:
    for name in ("Lightsaber", "Blaster Pistol", "Knife"):
        Weapon(character=character, **gear_tables.weapons()[name]).add(by=by)
    Armor(character=character, **gear_tables.armor()["Blast Vest"]).add(by=by)
    for name in ("Comlink", "Medpac", "Glow rod", "Datapad", "Breath mask", "Rations"):
        Item(character=character, name=name).add(by=by)


def _write_ledger(character: Character, gm: User, entries: int) -> None:
    for done in range(character.ledger_version(), entries, 100):
        with character.campaign.locked():
            for _ in range(min(100, entries - done)):
                Entry.objects.record(character, Entry.Kind.AWARD, "An award", by=gm, amounts={Currency.CP: 1})


def _seat(user: User, character: Character) -> dict[str, Any]:
    browser = Client()
    browser.force_login(user)
    return {"session": browser.session.session_key, "campaign": character.campaign_id, "character": character.pk}


def idle(count: int) -> None:
    """Each has four characters with 100 entries and 25 rolls apiece. They are written in bulk, past the rules."""
    for number in range(count):
        user = User.objects.create(username=f"idle-{number}")
        campaign = Campaign.objects.create(name=f"Idle {number}")
        seat = Member.objects.create(campaign=campaign, user=user, role=Role.GM)
        party = Character.objects.bulk_create(
            Character(campaign=campaign, owner=seat, name=f"Jedi {n}", status="active") for n in range(PLAYERS)
        )
        StatValue.objects.bulk_create(
            StatValue(character=character, kind=stat.kind, name=stat.name, value=value)
            for character in party
            for stat, value in stats(**KNIGHT).items()
        )
        Balance.objects.bulk_create(Balance(character=character, currency="cp", amount=100) for character in party)
        Item.objects.bulk_create(Item(character=character, name="Comlink") for character in party * 5)
        entries = Entry.objects.bulk_create(
            Entry(character=character, sequence=n, kind="award", summary="An award", actor=user, day=1)
            for character in party
            for n in range(1, 101)
        )
        Line.objects.bulk_create(Line(entry=each, currency="cp", amount=1, balance=each.sequence) for each in entries)
        Roll.objects.bulk_create(
            Roll(campaign=campaign, actor=user, terms=[["", 2, 0]], plain=[3], wild=[4], removes=False)
            for _ in party * 25
        )


def analyze() -> None:
    """As autovacuum would have done long since, and might otherwise do in the middle of a measurement."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
