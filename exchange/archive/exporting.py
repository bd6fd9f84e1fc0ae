"""Takes a campaign or a character out of the database, as one member may see it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import Q, QuerySet

from campaigns.models import Campaign, Member, User
from characters.journal.reading import Journal
from characters.models import Character
from characters.rules.rulebook import rulebook_for
from characters.sheet.game import game_of
from characters.sheet.secrets import Secrets
from d6.stats import RATINGS, Kind, parent_skill
from exchange.archive.codecs import Transfer
from exchange.archive.document import Archive, tables_of
from exchange.archive.table import Row, Scope, Table
from exchange.archive.tables import CAMPAIGN
from exchange.snapshot import snapshot
from powers import tables
from powers.own import SOURCE
from powers.own.values import as_set


def export_campaign(campaign: Campaign, *, by: User) -> Archive:
    with _consistent_read(campaign):
        member = campaign.require_gm(by)
        wanted = {table: Q(**{table.to_campaign: campaign.pk}) for table in tables_of(Scope.CAMPAIGN)}
        archive = _gather(Scope.CAMPAIGN, member, wanted)
        for seat in campaign.members.select_related("user"):
            archive.members.append(
                {"name": str(seat), "role": seat.role} | ({"exporter": True} if seat == member else {})
            )
        return archive


def export_character(character: Character, *, by: User) -> Archive:
    campaign = character.campaign
    with _consistent_read(campaign):
        member = campaign.member(by)
        character = campaign.characters.get(pk=character.pk)
        character.require_manager(member)
        character.require_accepted()
        own_rules = _own_rules_of(character, member)
        wanted = {
            table: Q(table.of_character, **{table.to_character: character.pk})
            if table.to_character
            else Q(campaign=campaign, name__in=own_rules[table.name])
            for table in tables_of(Scope.CHARACTER)
        }
        lessons = (*character.trainings.select_related("teacher"), *character.purchases.select_related("teacher"))
        teachers = list(dict.fromkeys(lesson.teacher for lesson in lessons if lesson.teacher))
        archive = _gather(Scope.CHARACTER, member, wanted, teachers)
        archive["characters"].extend(
            {"id": number, "name": teacher.name, "kind": _teachers_kind(teacher), "status": Character.Status.RETIRED}
            for number, teacher in enumerate(teachers, start=2)
        )
        archive.subject["first_student"] = Journal(character, member).first_student()
        _date_entries(archive, character)
        _redact(archive, game_of(campaign).secrets(character, member))
        powers = rulebook_for(member).powers
    for power in archive["own_powers"]:
        if "requires" in power["patch"]:  # as the member knows them: one that was found may rest on one that wasn't
            power["patch"]["requires"] = as_set(powers[power["name"]].requires)
    if not member.is_gm:
        withhold_secrets(archive)
        for plan in archive["plans"]:
            plan["powers"] = [name for name in plan["powers"] if name in powers]
    return archive


def withhold_secrets(archive: Archive) -> None:
    """Take out what only a GM may read, or write."""
    for profile in archive["profiles"]:
        if profile["count_is_secret"]:
            profile |= {"midichlorians": None, "count_is_secret": False}
        profile["gm_notes"] = ""
    for power in archive["own_powers"]:
        power["secret"] = False
    # No page shows these once a sheet is accepted, and they may be from when it was the GM's or another player's.
    for opening in archive["openings"]:
        opening |= {"note": "", "remarks": [], "numbers": opening["numbers"] | {"own_powers": []}}


def _redact(archive: Archive, secrets: Secrets) -> None:
    for entry in archive["entries"]:
        words = secrets.words_of(entry["kind"], entry["summary"], entry["reason"], of_a_step=bool(entry["training"]))
        entry["summary"], entry["reason"] = words
        entry["changes"] = secrets.left_out_of(entry["changes"])
    for step in archive["training"]:
        step["power"] = secrets.hidden_in(step["power"])
    for opening in archive["openings"]:
        opening["numbers"]["stats"] = secrets.left_out_of(opening["numbers"].get("stats", ()))
        opening["broken_limits"] = list(map(secrets.hidden_in, opening["broken_limits"]))
        if under_way := opening["under_way"]:
            under_way["power"] = secrets.hidden_in(under_way["power"])


@contextmanager
def _consistent_read(campaign: Campaign) -> Iterator[None]:
    """Play goes on meanwhile. Only a transaction that is under way, too late for a snapshot, has to stop it."""
    with campaign.locked() if connection.in_atomic_block else snapshot():
        try:
            campaign.refresh_from_db()
        except Campaign.DoesNotExist:
            raise PermissionDenied("This campaign has been deleted.") from None
        yield


def _teachers_kind(teacher: Character) -> str:
    return Character.Kind.GM if teacher.kind == Character.Kind.PLAYER else teacher.kind


def _date_entries(archive: Archive, character: Character) -> None:
    """This calendar stays here, so each entry says in words when it was written."""
    dates = character.entries.order_by("pk").values_list("adventure__number", "day")
    for entry, (adventure, day) in zip(archive["entries"], dates, strict=True):
        since = f", adventure {adventure}" if adventure else ""
        entry["elsewhere"] = entry["elsewhere"] or f"{character.campaign}{since}, day {day}"


def _gather(kind: Scope, member: Member, wanted: Mapping[Table, Q], teachers: list[Character] | None = None) -> Archive:
    found = {table: _rows(table, which & table.only(member)) for table, which in wanted.items()}
    transfer = Transfer(member, {User: {}})
    for table, rows in found.items():
        transfer.ids[table.model] = {pk: number for number, pk in enumerate(rows.values_list("pk", flat=True), start=1)}
    transfer.ids[Character] |= {teacher.pk: number for number, teacher in enumerate(teachers or (), start=2)}

    (campaign,) = _dump(CAMPAIGN, kind, _rows(CAMPAIGN, Q(pk=member.campaign_id)), transfer)
    archive = Archive(kind, campaign)
    for table, rows in found.items():
        dumped = enumerate(_dump(table, kind, rows, transfer) if transfer.ids[table.model] else (), start=1)
        archive.rows[table.name] = [{"id": number} | row for number, row in dumped]
    users = User.objects.in_bulk(transfer.ids[User])
    archive.people = [{"id": number, "name": str(users[pk])} for pk, number in transfer.ids[User].items()]
    return archive


def _rows(table: Table, which: Q) -> QuerySet[Any]:
    # Not the model's manager, because gear whose purchase was undone is history too.
    return QuerySet(table.model).filter(which).order_by("pk")


def _dump(table: Table, kind: Scope, rows: QuerySet[Any], transfer: Transfer) -> Iterator[Row]:
    columns = table.columns(kind)
    for values in rows.values_list(*(column.field.attname for column in columns)).iterator():
        yield {
            column.key: None if value is None else column.codec.dump(value, transfer)
            for column, value in zip(columns, values, strict=True)
        }


def _own_rules_of(character: Character, member: Member) -> dict[str, set[str]]:
    """The campaign's own skills, species and powers that it needs, by table. They cover its past too, for an undo.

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

    species = book.species_of(character.sheet())
    return {
        "own_powers": {name for name in powers if book.powers[name].source == SOURCE},
        "own_skills": book.with_needed_skills(skills) - tables.skills().keys(),
        "own_species": {species.name} - tables.species().keys() if species else set(),
    }
