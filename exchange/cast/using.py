"""Puts a library's entry into play. Each is one write by a GM."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from campaigns import batch
from campaigns.models import Member
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from characters.creation.copying import spare_name
from characters.creation.opening import NewSheet
from characters.gear.forms import GEAR_FORMS
from characters.gear.models import Gear
from characters.models import Apprenticeship, Character, Opening, Profile
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook_for
from characters.sheet import referee
from characters.sheet.character import TEACHERS
from d6.powers import Catalogue
from d6.stats import FORCE_SENSITIVE, RATINGS, Kind, Stat
from exchange.cast.entries import TO_CHECK, piece_of
from exchange.formats.parsed import WrittenCharacter, WrittenGear, WrittenShip
from exchange.importing.matching.character import recognise
from exchange.importing.matching.remarks import Recognised
from exchange.importing.matching.ships import recognise_ship
from play.models import Ship


def make_character(written: WrittenCharacter, member: Member, tags: Iterable[str]) -> Character:
    with member.campaign.locked():
        return _make(_read(written, member), written, member, tags)


def _make(read: Recognised, written: WrittenCharacter, member: Member, tags: Iterable[str]) -> Character:
    # A power can't be without a skill. The GM is asked to write its rules.
    own = tuple(power._replace(skills=power.skills or ("alter",)) for power in read.own_powers)
    stats = {**read.numbers.stats, **{Stat(Kind.POWER, power.name): 1 for power in own}}
    living = Character.Kind.CREATURE if read.is_creature else Character.Kind.GM
    sheet = NewSheet(
        replace(read.numbers, stats=stats, own_powers=own),
        {"name": spare_name(read.name, member), "template": read.template, "species": read.species},
        kind=Character.Kind.HOLOCRON if read.is_holocron else living,
        remarks=list(map(str, read.remarks)),
        tags=[tag for tag in dict.fromkeys(tags) if tag != TO_CHECK],
    )
    [character] = Opening.objects.enter_all(member.campaign, [sheet], by=member.user)
    notes = "\n\n".join((*written.secrets, *written.unread))
    Profile.objects.create(character=character, gm_notes=notes, **read.story)
    with batch.collect():
        for piece in read.gear:
            batch.save(GEAR_FORMS[piece.kind].model(character=character, **piece.values))
    return character


def make_teacher(written: WrittenCharacter, member: Member, tags: Iterable[str]) -> tuple[Character, list[Character]]:
    """Of the party's Force-sensitives, who are returned too. One who is in the cast is not made again."""
    campaign = member.campaign
    with campaign.changing(member.user, audience=Audience.GMS) as gm:
        gm.require_gm()
        teacher = _in_the_cast(written, gm, [*tags, TEACHERS])
        if TEACHERS not in teacher.tags:
            teacher.set_tags([*teacher.tags, TEACHERS], by=gm.user)
        sensitive = campaign.characters.party().filter(
            stat_rows__kind=FORCE_SENSITIVE.kind, stat_rows__name=FORCE_SENSITIVE.name
        )
        students = list(referee.alive(sensitive).select_related("owner"))
        taught = set(teacher.mentorships.unended().values_list("student", flat=True))
        if untaught := [student for student in students if student.pk not in taught]:
            referee.require_alive(teacher)
        with batch.collect():
            for student in untaught:
                campaign.write.changed(student.pk)
                Apprenticeship(teacher=teacher, student=student).begin(gm.user)
        return teacher, students


def find_or_make(written: WrittenCharacter | WrittenShip, member: Member, tags: Iterable[str]) -> Character | Ship:
    """One that the GM has already is not made again. The caller holds the lock."""
    if isinstance(written, WrittenCharacter):
        return _in_the_cast(written, member, tags)
    read = recognise_ship(written, rulebook_for(member))
    wanted = [(gun["damage"], gun["fire_control"]) for gun in read.weapons]
    same = {field: value for field, value in read.values.items() if field not in ("craft", "notes")}
    for ship in member.campaign.ships.filter(is_gms=True, **same):
        if wanted == list(ship.weapons.values_list("damage", "fire_control")):
            return ship
    return make_ship(written, member, is_gms=True)


def _in_the_cast(written: WrittenCharacter, member: Member, tags: Iterable[str]) -> Character:
    """One who was made from this entry, or copied to it. A namesake with other ratings is somebody else."""
    cast = member.campaign.characters.active().exclude(kind=Character.Kind.PLAYER).select_related("opening")
    read = _read(written, member)
    wanted = _ratings(read.numbers.stats)
    for each in cast.filter(name__regex=rf"^{re.escape(read.name)}( [0-9]+)?$", owner=None):
        if wanted == _ratings(each.opening.numbers.stats) or wanted == _ratings(each.sheet().stats):
            return each
    return _make(read, written, member, tags)


def _ratings(stats: Mapping[Stat, int]) -> dict[Stat, int]:
    return {stat: pips for stat, pips in stats.items() if pips and stat.kind in RATINGS}


def make_ship(written: WrittenShip, member: Member, *, is_gms: bool = False) -> Ship:
    with member.campaign.locked():
        read = recognise_ship(written, rulebook_for(member))
        gms = {"gm_notes": "\n\n".join((*written.secrets, *written.unread)), "is_gms": is_gms}
        ship = Ship.objects.launch(member.campaign, read.values | gms, by=member.user)
        for weapon in read.weapons:
            ship.mount(weapon, by=member.user)
        return ship


def hand_over(written: WrittenGear, member: Member, to: Character | None, *, pay: bool) -> Gear:
    if not to:
        raise Refusal("Choose whom the gear is for. It takes a character in the party.", code=Code.INVALID)
    read, _ = piece_of(written, rulebook_for(member))
    piece = GEAR_FORMS[read.kind].model(character=to, **read.values)
    piece.add(by=member.user, pay=pay)
    return piece


def _read(written: WrittenCharacter, member: Member) -> Recognised:
    every_power = Catalogue(lore(member.campaign).amended.powers.values())  # the GM's characters keep a hidden one
    read = recognise(written, replace(rulebook_for(member), powers=every_power))
    if read.questions:
        raise Refusal(read.questions[0].text)
    return replace(read, name=read.name or "Unnamed character")
