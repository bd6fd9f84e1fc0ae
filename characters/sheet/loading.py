"""Loads what a URL names, as this user may see it. What they may not see doesn't exist."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from campaigns.models import Member
from campaigns.web.games import seat
from campaigns.web.pages import Request
from characters.sheet.character import Character


def visible_character(request: Request, character_id: int, *, or_met: bool = False) -> tuple[Character, Member]:
    """`or_met` is for the little that a student sees of a teacher whose sheet is secret."""
    # The campaign first, so that nothing older than its revision is cached under it.
    member = seat(request, campaign__characters=character_id)
    character = get_object_or_404(Character, pk=character_id)
    if not (character.is_visible_to(member) or (or_met and character.has_taken_on(member))):
        raise Http404
    character.campaign, member.campaign.loaded = member.campaign, [member, character]
    if character.owner_id == member.pk:
        character.owner = member
    return character, member


def accepted_character(request: Request, character_id: int) -> tuple[Character, Member]:
    character, member = visible_character(request, character_id)
    character.require_accepted()
    return character, member


def managed_character(request: Request, character_id: int) -> tuple[Character, Member]:
    character, member = visible_character(request, character_id)
    character.require_manager(member)
    return character, member


def gms_character(request: Request, character_id: int) -> tuple[Character, Member]:
    character, member = visible_character(request, character_id)
    member.require_gm()
    return character, member
