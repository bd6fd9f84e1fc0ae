"""Loads what a URL names, as this user may see it. What they may not see doesn't exist."""

from django.http import Http404

from campaigns.bundle import Bundle, Parts, Slot
from campaigns.games import require_game
from campaigns.models import Campaign, Member
from campaigns.web.pages import Request
from characters.sheet.character import Character


@Bundle
def _at_the_table(character: Slot, user: Slot) -> Parts:
    return {
        "character": Character.objects.visible_to(user).filter(pk=character).order_by(),
        "seat": Member.objects.filter(user=user, campaign__characters=character).order_by(),
        "campaign": Campaign.objects.filter(characters=character),
    }


def visible_character(request: Request, character_id: int) -> tuple[Character, Member]:
    found = _at_the_table(character=character_id, user=request.user.pk)
    if not found["character"]:
        raise Http404
    [character], [member], [campaign] = found.values()
    require_game(request, campaign.game)
    character.campaign = member.campaign = campaign
    member.user = request.user
    if character.owner_id == member.pk:
        character.owner = member
    return character, member


def managed_character(request: Request, character_id: int) -> tuple[Character, Member]:
    character, member = visible_character(request, character_id)
    character.require_manager(member)
    return character, member


def gms_character(request: Request, character_id: int) -> tuple[Character, Member]:
    character, member = visible_character(request, character_id)
    member.require_gm()
    return character, member
