"""Takes a campaign or a character out of the database, as one member may see it."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q

from campaigns.models import Campaign, Member, User
from characters.models import Character
from characters.rules.rulebook import rulebook_for
from exchange.archive.columns import Crossing
from exchange.archive.document import Archive, tables_of
from exchange.archive.luggage import own_rules_of
from exchange.archive.table import Kind, Row, Table
from exchange.archive.tables import CAMPAIGN
from powers.own.values import as_set


def export_campaign(campaign: Campaign, *, by: User) -> Archive:
    with campaign.locked():  # so that every table is read at the same moment
        member = campaign.require_gm(by)
        wanted = {table: Q(**{table.to_campaign: campaign.pk}) for table in tables_of(Kind.CAMPAIGN)}
        archive = _gather(Kind.CAMPAIGN, member, wanted)
        for seat in campaign.members.select_related("user"):
            archive.members.append(
                {"name": str(seat), "role": seat.role} | ({"exporter": True} if seat == member else {})
            )
        return archive


def export_character(character: Character, *, by: User) -> Archive:
    campaign = character.campaign
    with campaign.locked():
        member = campaign.member(by)
        character = campaign.characters.get(pk=character.pk)
        character.require_manager(member)
        character.require_accepted()
        own_rules = own_rules_of(character, member)
        wanted = {
            table: Q(**{table.to_character: character.pk})
            if table.to_character
            else Q(campaign=campaign, name__in=own_rules[table.name])
            for table in tables_of(Kind.CHARACTER)
        }
        lessons = (*character.trainings.select_related("teacher"), *character.purchases.select_related("teacher"))
        teachers = list(dict.fromkeys(lesson.teacher for lesson in lessons if lesson.teacher))
        archive = _gather(Kind.CHARACTER, member, wanted, teachers)
        archive["characters"].extend(
            {"id": number, "name": teacher.name, "kind": _teachers_kind(teacher), "status": Character.Status.RETIRED}
            for number, teacher in enumerate(teachers, start=2)
        )
        _date_entries(archive, character)
        powers = rulebook_for(member).powers
    for power in archive["own_powers"]:
        if "requires" in power["patch"]:  # as the member knows them: one that was found may rest on one that wasn't
            power["patch"]["requires"] = as_set(powers[power["name"]].requires)
    if not member.is_gm:
        withhold_secrets(archive)
    return archive


def withhold_secrets(archive: Archive) -> None:
    """Take out what only a GM may read, or write."""
    for profile in archive["profiles"]:
        if profile["count_is_secret"]:
            profile |= {"midichlorians": None, "count_is_secret": False}
        profile["gm_notes"] = ""
    for power in archive["own_powers"]:
        power["secret"] = False


def _teachers_kind(teacher: Character) -> str:
    return Character.Kind.GM if teacher.kind == Character.Kind.PLAYER else teacher.kind


def _date_entries(archive: Archive, character: Character) -> None:
    """This calendar stays here, so each entry says in words when it was written."""
    dates = character.entries.order_by("pk").values_list("adventure__number", "day")
    for entry, (adventure, day) in zip(archive["entries"], dates, strict=True):
        since = f", adventure {adventure}" if adventure else ""
        entry["elsewhere"] = entry["elsewhere"] or f"{character.campaign}{since}, day {day}"


def _gather(kind: Kind, member: Member, wanted: Mapping[Table, Q], teachers: list[Character] | None = None) -> Archive:
    found = {table: _fetch(table, kind, rows & table.only(member)) for table, rows in wanted.items()}
    crossing = Crossing(member, {User: {}})
    for table, records in found.items():
        crossing.ids[table.model] = {record[0]: number for number, record in enumerate(records, start=1)}
    crossing.ids[Character] |= {teacher.pk: number for number, teacher in enumerate(teachers or (), start=2)}

    (campaign,) = _dump(CAMPAIGN, kind, _fetch(CAMPAIGN, kind, Q(pk=member.campaign_id)), crossing)
    del campaign["id"]
    archive = Archive(kind, campaign)
    archive.rows = {table.name: _dump(table, kind, records, crossing) for table, records in found.items()}
    users = User.objects.in_bulk(crossing.ids[User])
    archive.people = [{"id": number, "name": str(users[pk])} for pk, number in crossing.ids[User].items()]
    return archive


def _fetch(table: Table, kind: Kind, which: Q) -> list[tuple[Any, ...]]:
    # The base manager, because gear whose purchase was undone is history too.
    rows = table.model._base_manager.filter(which).order_by("pk")
    return list(rows.values_list("pk", *(slot.field.attname for slot in table.slots(kind))))


def _dump(table: Table, kind: Kind, records: list[tuple[Any, ...]], crossing: Crossing) -> list[Row]:
    slots = [(slot.key, slot.column.dump) for slot in table.slots(kind)]
    return [
        {"id": number}
        | {key: None if v is None else dump(v, crossing) for (key, dump), v in zip(slots, values, strict=True)}
        for number, (_, *values) in enumerate(records, start=1)
    ]
