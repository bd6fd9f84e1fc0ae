from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch
from django.http import HttpResponse

from campaigns.web.pages import Request, membership, page
from characters.sheet import referee
from characters.sheet.character import Character
from characters.training.models import Training


@login_required
def home(request: Request) -> HttpResponse:
    seats = request.user.memberships.select_related("campaign").prefetch_related("characters").order_by("-id")
    return page(request, "characters/home.html", seats=seats)


@login_required
def party(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    campaign = member.campaign
    steps = Prefetch("trainings", Training.objects.open().order_by("state", "paused", "position"), to_attr="queued")
    characters = (
        campaign.characters.visible_to(request.user)
        .filter(kind=Character.Kind.PLAYER)
        .select_related("owner__user", "portrait")
        .defer("portrait__image")
        .prefetch_related("stat_rows", "balance_rows", steps)
    )
    own_first = sorted(characters, key=lambda character: character.owner_id != member.pk)
    return page(
        request,
        "characters/party.html",
        member=member,
        drafts=member.drafts.filter(opening=None),
        stuck=set(Training.objects.stuck().filter(character__campaign=campaign)),
        wounds=referee.appointed().wounds(campaign),
        adventure=campaign.latest_adventure(),
        characters=[character for character in own_first if character.status != Character.Status.RETIRED],
        retired=[character for character in own_first if character.status == Character.Status.RETIRED],
    )
