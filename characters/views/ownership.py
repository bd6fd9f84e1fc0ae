"""Whose a character is, and whether it is in play."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from campaigns.pages import Request, back, done, page, posted, refusals_on
from characters.forms.sheet import OwnerForm
from characters.views.loading import managed_character, visible_character


@login_required
def manage(request: Request, character_id: int) -> HttpResponse:
    character, member = managed_character(request, character_id)
    character.require_accepted()
    form = OwnerForm(posted(request), character=character)
    if form.is_valid():
        with refusals_on(form):
            owner = form.cleaned_data["owner"]
            character.hand_to(owner, by=request.user)
            news = f"{owner} plays {character} now." if owner else f"The GM keeps {character}'s sheet now."
            return done(request, news, character.get_absolute_url())
    return page(request, "characters/manage.html", member=member, character=character, form=form)


@login_required
@require_POST
def claim(request: Request, character_id: int) -> HttpResponse:
    character, _ = visible_character(request, character_id)
    character.claim(by=request.user)
    return done(request, f"{character} is yours once the GM confirms it.", character.get_absolute_url())


@login_required
@require_POST
def refuse_claim(request: Request, character_id: int) -> HttpResponse:
    character, _ = visible_character(request, character_id)
    character.refuse_claim(by=request.user)
    return done(request, f"You keep {character}'s sheet.", back(request))


@login_required
@require_POST
def retire(request: Request, character_id: int) -> HttpResponse:
    character, _ = visible_character(request, character_id)
    character.retire(by=request.user)
    return done(request, f"{character} is out of play.", character.get_absolute_url())


@login_required
@require_POST
def bring_back(request: Request, character_id: int) -> HttpResponse:
    character, _ = visible_character(request, character_id)
    character.bring_back(by=request.user)
    return done(request, f"{character} is back in play.", character.get_absolute_url())
