"""Loads what a URL names, as this user may see it. What they may not see doesn't exist."""

from django.shortcuts import get_object_or_404

from campaigns.models import Member
from campaigns.pages import Request, seat
from characters.models import Character


def visible_character(request: Request, character_id: int) -> tuple[Character, Member]:
    characters = Character.objects.visible_to(request.user).select_related("owner__user", "pinned_plan")
    character = get_object_or_404(characters, pk=character_id)
    member = seat(request, character.campaign_id)
    character.campaign = member.campaign
    return character, member


def managed_character(request: Request, character_id: int) -> tuple[Character, Member]:
    character, member = visible_character(request, character_id)
    character.require_manager(member)
    return character, member


def gms_character(request: Request, character_id: int) -> tuple[Character, Member]:
    character, member = visible_character(request, character_id)
    member.require_gm()
    return character, member
