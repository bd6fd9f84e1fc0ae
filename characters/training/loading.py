"""Loads the step that a URL names, as this user may see it."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from campaigns.models import Member
from campaigns.web.games import seat
from campaigns.web.pages import Request
from characters.training.models import Training


def visible_step(request: Request, training_id: int) -> tuple[Training, Member]:
    """One on a sheet that the user sees, or one that their own character teaches."""
    member = seat(request, campaign__characters__trainings=training_id)
    training = get_object_or_404(Training.objects.select_related("character", "teacher"), pk=training_id)
    student, teacher = training.character, training.teacher
    if not (student.is_visible_to(member) or (teacher and teacher.owner_id == member.pk)):
        raise Http404
    student.campaign, member.campaign.loaded = member.campaign, [member, student, training]
    return training, member


def managed_step(request: Request, training_id: int) -> tuple[Training, Member]:
    training, member = visible_step(request, training_id)
    training.character.require_manager(member)
    return training, member


def gms_step(request: Request, training_id: int) -> tuple[Training, Member]:
    training, member = visible_step(request, training_id)
    member.require_gm()
    return training, member
