from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from campaigns.notifications import push
from campaigns.notifications.models import COOKIE, Subscription
from campaigns.refusal import Code, Refusal
from campaigns.web.pages import Request, done, page

LONGEST_COOKIE = 400 * 24 * 60 * 60  # seconds; browsers keep none for longer


class BrowserForm(forms.Form):
    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=30)


def notifications(request: Request) -> HttpResponse:
    subscriptions = request.user.subscriptions.all()
    return page(
        request,
        "campaigns/notifications/notifications.html",
        push_key=push.public_key() if settings.SENDS_PUSH else "",
        sends_mail=settings.SENDS_MAIL,
        browsers=[(each, push.browser_of(each.endpoint)) for each in subscriptions if each.endpoint],
        here=next((each for each in subscriptions if each.token == request.COOKIES.get(COOKIE)), None),
        mail=next((each for each in subscriptions if not each.endpoint), None),
    )


@sensitive_post_parameters()
@require_POST
def start_push(request: Request) -> HttpResponse:
    if not settings.SENDS_PUSH:
        raise Refusal("Browsers take notifications only from a site with HTTPS.", code=Code.UNAVAILABLE)
    form = BrowserForm(request.POST)
    if not (form.is_valid() and push.browser_of(endpoint := form.cleaned_data.pop("endpoint"))):
        text = "This site sends only to the push services of Chrome, Firefox, Safari and Edge."
        raise Refusal(text, code=Code.UNAVAILABLE)
    try:
        push.encrypt(endpoint, form.cleaned_data, {})
    except ValueError:
        raise Refusal("This browser's keys can't be used. Reload the page, and try again.", code=Code.INVALID) from None
    Subscription.objects.filter(token=request.COOKIES.get(COOKIE, "")).delete()
    token = Subscription.objects.start(request.user, endpoint, form.cleaned_data).token
    response = done(request, "Turned on. A first notification is on its way.", reverse("notifications"))
    response.set_cookie(COOKIE, token, max_age=LONGEST_COOKIE, secure=True, httponly=True, samesite="Lax")
    return response


@require_POST
def start_mail(request: Request) -> HttpResponse:
    if not Subscription(user=request.user).is_offered:
        text = "That takes a site that sends mail, and a confirmed address on your account."
        raise Refusal(text, code=Code.UNAVAILABLE)
    Subscription.objects.start(request.user)
    return done(request, f"News will go to {request.user.email}.", reverse("notifications"))


@require_POST
def stop(request: Request) -> HttpResponse:
    request.user.subscriptions.filter(token=request.POST.get("subscription", "")).delete()
    return done(request, "Turned off.", reverse("notifications"))
