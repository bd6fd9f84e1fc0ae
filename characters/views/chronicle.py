from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse

from campaigns.web.pages import Request, page, seat
from characters.history.almanac import Almanac
from characters.ledger.undo import handles_for_undoing
from characters.rules.lore import chronicle_for

EVENTS_A_PAGE = 50


@login_required
def chronicle(request: Request, campaign_id: int) -> HttpResponse:
    member = seat(request, campaign_id)
    pages = Paginator(chronicle_for(member).select_related("actor", "adventure"), EVENTS_A_PAGE)
    events = pages.get_page(request.GET.get("page"))
    undoable = handles_for_undoing(list(events)) if member.is_gm else {}
    almanac = Almanac(member.campaign)
    return page(request, "characters/chronicle.html", member=member, events=events, undoable=undoable, almanac=almanac)
