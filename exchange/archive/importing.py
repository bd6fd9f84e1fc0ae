"""Makes a new campaign of a file, or brings a file's character into one. Either is all or nothing."""

from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from campaigns.models import Campaign, Member, User
from campaigns.refusal import Code, Refusal
from characters.creation.numbers import require_a_place_for_each_skill
from characters.models import Character, Entry, Opening
from characters.rules.rulebook import rulebook
from d6.house_rules import HouseRules
from exchange.archive.compatibility import new_rules, respelled
from exchange.archive.document import Archive
from exchange.archive.exporting import withhold_secrets
from exchange.archive.storing import Given, audit, store
from exchange.archive.table import Row


@transaction.atomic
def import_campaign(archive: Archive, *, by: User) -> Campaign:
    """The importer is its GM and only member."""
    values = dict(archive.campaign)
    rules = HouseRules(**values.pop("house_rules"))
    campaign = Campaign.objects.start(by=by, name=values["name"], game=values["game"], rules=rules)
    Campaign.objects.filter(pk=campaign.pk).update(**values)
    campaign.refresh_from_db()
    characters = [row | {"player_name": str(by)} if row["yours"] else row for row in archive["characters"]]
    archive = replace(archive, rows=archive.rows | {"characters": characters})
    audit(store(archive, campaign.member(by)), archive)
    return campaign


def place_character(archive: Archive, member: Member, *, kept: bool = False) -> Character:
    """Store it as the member's, or as a sheet that the GM keeps. The caller holds the lock, and a GM has agreed.

    Its history happened on another calendar, so here all of it is dated today.
    """
    campaign = member.campaign
    require_same_game(archive, campaign)
    campaign.write.changes_tables()
    archive = respelled(archive, campaign)
    subject, *teachers = archive["characters"]
    Character.objects.require_room(member)
    if not member.is_gm:
        withhold_secrets(archive)
        if subject["kind"] != Character.Kind.PLAYER:
            text = f"{subject['name']} is not a player's character, so only a GM can bring it in."
            raise Refusal(text, code=Code.NEEDS_GM)
    owned = subject["kind"] == Character.Kind.PLAYER and not kept
    subject = subject | {"yours": owned} | ({"player_name": str(member)} if owned else {})
    rows = {"characters": [subject, *map(_placeholder, teachers)], **new_rules(archive, campaign)}
    if kept:  # they are the player's, who brings them from the same file
        rows["private_notes"] = []
    # Or an entry could pass for one that someone of the same name had made here.
    rows["entries"] = [row | {"elsewhere": row["elsewhere"] or archive.campaign["name"]} for row in archive["entries"]]
    archive = replace(archive, rows=archive.rows | rows)

    adventure = campaign.latest_adventure()
    dating: Given = {
        "characters": {"arrived_at": timezone.now()},
        "entries": {"day": campaign.day, "adventure": adventure.pk if adventure else None},
    }
    character, *placeholders = stored = store(archive, member, dating)
    for teacher in placeholders:
        Opening.objects.create(character=teacher)
        reason = f"Taught {character} in {archive.campaign['name']}, and is here in name only."
        Entry.objects.record(teacher, Entry.Kind.OPENING, "Opening sheet", by=member.user, reason=reason)
    audit(stored, archive)
    require_a_place_for_each_skill(character.sheet(), rulebook(campaign))
    return character


def require_same_game(archive: Archive, campaign: Campaign) -> None:
    if archive.campaign["game"] != campaign.game:
        theirs = Campaign(game=archive.campaign["game"]).get_game_display()
        text = f"{archive.subject['name']} is made for {theirs}, and {campaign} plays another game."
        raise Refusal(text, code=Code.ANOTHER_GAME)


def _placeholder(teacher: Row) -> Row:
    """Retired, so that a step which needs them waits for its student to choose how to go on."""
    kind = Character.Kind.GM if teacher["kind"] == Character.Kind.PLAYER else teacher["kind"]
    return teacher | {"kind": kind, "status": Character.Status.RETIRED, "yours": False}
