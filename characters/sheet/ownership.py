"""Whose a character is, and whether it is in play. The caller holds the campaign's lock, and has checked the actor."""

from typing import TYPE_CHECKING

from campaigns.models import Event, Member, User
from campaigns.refusal import Refusal

if TYPE_CHECKING:
    from characters.sheet.character import Character
    from characters.training.models import Training


def claim(character: "Character", member: Member) -> None:
    if character.owner_id or character.kind != character.Kind.PLAYER or not character.is_accepted:
        raise Refusal(f"{character} is not waiting for a player.")
    if character.claimant not in (None, member):
        raise Refusal(f"{character.claimant} has claimed {character} already. Ask the GM.")
    character.claimant = member
    character.save(update_fields=["claimant"])


def refuse_claim(character: "Character") -> None:
    if character.claimant:
        character.claimant.tell(f"The GM keeps {character}'s sheet for now.", url=character.get_absolute_url())
    character.claimant = None
    character.save(update_fields=["claimant"])


def hand_to(character: "Character", owner: Member | None, by: User) -> None:
    if owner and not character.campaign.members.filter(pk=owner.pk).exists():
        raise Refusal(f"{owner} is not in this campaign.", field="owner")
    if not character.is_living:
        raise Refusal(f"Nobody plays a {character.kind}.", field="owner")
    if owner != character.owner:
        character.share_links.all().delete()  # whether the sheet is public is for its new player to say
        if owner and not owner.is_gm:
            _ask_anew_whether_it_teaches(character, owner, by)
    character.owner, character.claimant = owner, None
    if owner:
        character.kind, character.player_name = character.Kind.PLAYER, str(owner)
    character.save(update_fields=["owner", "claimant", "kind", "player_name"])
    character.tell(f"{character} is yours to play now.", unless=by)


def _ask_anew_whether_it_teaches(character: "Character", player: Member, by: User) -> None:
    """Only a player who comes back to a sheet, and agreed while they had it, isn't asked again."""
    bonds = character.mentorships.filter(state="active").exclude(agreed_by=player.user)
    for bond in bonds:
        news = f"{character} has changed hands, so {player} must agree before teaching {bond.student} goes on."
        bond.student.tell(news, unless=by)
    bonds.update(state="offered")


def retire(character: "Character", by: User) -> list["Training"]:
    if not character.is_active:
        return []
    lessons = list(character.lessons.open())
    for lesson in lessons:
        lesson.character.tell(lesson.teacher_gone_news)
    _set_status(character, character.Status.RETIRED, f"{character} is out of play.", by)
    return lessons


def bring_back(character: "Character", by: User) -> None:
    if not character.is_active:
        _set_status(character, character.Status.ACTIVE, f"{character} is back in play.", by)


def _set_status(character: "Character", status: "Character.Status", news: str, by: User) -> None:
    character.status = status
    character.save(update_fields=["status"])
    # The players read the chronicle, so it names only those whom they all know of.
    if character.kind == character.Kind.PLAYER or _has_taught_the_party(character):
        character.campaign.chronicle(Event.Kind.RETIREMENT, news, by=by)


def _has_taught_the_party(character: "Character") -> bool:
    """Every player can read the party's ledgers, where a lesson that was paid for names its teacher."""
    return character.lessons.filter(character__kind=character.Kind.PLAYER).exclude(entries=None).exists()
