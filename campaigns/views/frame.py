from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.http import require_safe

from campaigns.web.pages import Request, page, seat

TABS = ("sheet", "party", "play", "inbox", "teachers", "chronicle", "setup", "powers")


@login_required
@require_safe
def frame(request: Request, campaign_id: int) -> HttpResponse:
    """What is around every page of a campaign. A page with no live region of its own refetches only this."""
    tab = request.GET.get("tab")
    return page(request, "base.html", member=seat(request, campaign_id), tab=tab if tab in TABS else "party")
