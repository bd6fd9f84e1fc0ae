from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.refusal import Code, Refusal
from campaigns.web.pages import Request, back, gm_membership, membership, number_in, page
from characters.party.inbox import Inbox
from characters.training.forms import ApprovalForm
from characters.training.models import Training
from d6.words import counted

NOTICES_SHOWN = 30


def inbox(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    notices = member.read_notices(at_least=NOTICES_SHOWN)
    return page(request, "characters/inbox.html", member=member, inbox=Inbox(member), notices=notices)


@require_POST
def approve(request: Request, campaign_id: int) -> HttpResponse:
    """The inbox is one form, so that "Approve all" honours every pick that the GM changed on the page."""
    member = gm_membership(request, campaign_id)
    pressed = request.POST.get("approve", "")
    shown = request.POST.getlist("step") if pressed == "all" else [pressed]
    forms = {int(pk): ApprovalForm(request.POST, prefix=pk) for pk in shown if number_in(pk)}
    if bad_price := next((form.errors["parts"] for form in forms.values() if "parts" in form.errors), None):
        raise Refusal(f"Nothing is approved, because of the price of the parts. {bad_price[0]}", code=Code.INVALID)
    if not forms or not all(form.is_valid() for form in forms.values()):
        raise Refusal("There was nothing to approve. Reload the page.", code=Code.STALE)
    terms = {pk: form.terms for pk, form in forms.items()}
    approved, refused = Training.objects.approve_each(member.campaign, terms, by=request.user)
    if approved:
        what = approved[0] if len(approved) == 1 else counted(len(approved), "step")
        messages.success(request, f"Approved {what}.")
    if refused:
        more = f" Nor were {len(refused) - 1} more: each says why below." if refused[1:] else ""
        messages.error(request, f"Not approved: {refused[0]}{more}")
    return HttpResponseRedirect(back(request, reverse("inbox", args=[campaign_id])))
