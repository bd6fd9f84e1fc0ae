"""The attack's page, the buttons that answer or amend one, and those of any fighter."""

from collections.abc import Callable
from contextlib import nullcontext

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import Member
from campaigns.refusal import Code, Refusal
from campaigns.web.games import View
from campaigns.web.pages import Request, back, membership, page, refusals_on, sent
from d6.strikes import HIT, MISS, RULINGS
from play.aiming import Aiming
from play.forms.attack import AnswerForm, AttackForm, RulingForm
from play.forms.taps import ActionsForm
from play.forms.wounds import HitForm
from play.log import log
from play.models import Move, State
from play.moves import attacks, rounds, turns
from play.pending import Pending, waiting_for
from play.roster import Roster
from play.views.current import require_same_fight
from play.views.screen import screen_url
from play.views.showing import shown


def attack(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    with (
        member.campaign.locked() if request.method == "POST" else nullcontext()
    ):  # so that the roster is read only once
        return _attack(request, member, request.GET.get("who", ""))


def _attack(request: Request, member: Member, who: str) -> HttpResponse:
    roster, data = Roster(member.campaign), request.POST if request.method == "POST" else request.GET
    attacks.require_runs(roster, roster.members(who)[0], member)
    form = AttackForm(data, who=who, roster=roster, member=member)
    row, from_screen = roster.row(form.attacker.key), request.GET.get("via") == "play"
    character = row.character if isinstance(row, State) else None

    def fire() -> HttpResponse:
        attacker = sent(form).get("by") or who
        require_same_fight(request, member.campaign)
        move = attacks.attack(
            member.campaign,
            attacker,
            form.data["weapon"],
            form.targets,
            form.terms,
            by=request.user,
            totals=form.totals,
            roster=roster,
        )
        return (
            shown(move, character.get_absolute_url())
            if character and not from_screen
            else shown(None, screen_url(member))
        )

    if request.method == "POST" and from_screen:  # which shows a refusal as a toast, and keeps what was chosen
        return fire()
    if request.method == "POST" and form.is_valid():
        with refusals_on(form):
            return fire()
    context = {"aiming": Aiming(form), "waiting": waiting_for(member, roster), "screen_url": screen_url(member)}
    return page(request, "play/attack.html", member=member, about=character, **context)


def for_a_fighter(act: Callable[[Request, Member, str], object], *, passes_the_turn: bool = False) -> View:
    """Its key is in the address. Once the turn has passed, the GM's screen follows it."""

    @require_POST
    def view(request: Request, campaign_id: int) -> HttpResponse:
        member = membership(request, campaign_id)
        require_same_fight(request, member.campaign)
        act(request, member, request.GET.get("who") or request.POST.get("who", ""))
        onward = back(request, screen_url(member))
        return shown(None, onward.partition("?")[0] if passes_the_turn else onward)

    return view


def plain(move: Callable[..., Move], *named: str, passes_the_turn: bool = False) -> View:
    """`named` are its further arguments, which are in the address too."""

    def act(request: Request, member: Member, who: str) -> Move:
        return move(member.campaign, who, *(request.GET.get(name, "") for name in named), by=request.user)

    return for_a_fighter(act, passes_the_turn=passes_the_turn)


@for_a_fighter
def declare(request: Request, member: Member, who: str) -> Move:
    return turns.declare(member.campaign, who, by=request.user, **sent(ActionsForm(request.POST)))


@for_a_fighter
def deal(request: Request, member: Member, who: str) -> Move:
    form = HitForm(request.POST)
    resisted = sent(form)["resisted"]
    return attacks.deal(member.campaign, form.hit_on(who), by=request.user, resisted=resisted)


def visible_move(request: Request, move_id: int) -> tuple[Move, Member]:
    """To a player: those in their log, and their own, unless they made it in secret when they were a GM."""
    move = get_object_or_404(Move, pk=move_id, campaign__members__user=request.user)
    member = membership(request, move.campaign_id)
    if not (member.is_gm or log(member).filter(move=move).exists() or (move.is_own(member) and not move.is_secret)):
        raise Http404
    move.campaign = member.campaign
    return move, member


@require_safe
def scene(request: Request, move_id: int) -> HttpResponse:
    move, member = visible_move(request, move_id)
    entry = get_object_or_404(log(member).filter(move=move, terms=[]).exclude(move__account=[])[:1])
    pending = Pending(move, member, Roster(member.campaign))
    rulings = {kind: (MISS, HIT, *names) for kind, names in RULINGS.items()}
    return page(request, "play/scene.html", member=member, entry=entry, pending=pending, rulings=rulings)


def for_a_move(amend: Callable[[Request, Move], object]) -> View:
    @require_POST
    def view(request: Request, move_id: int) -> HttpResponse:
        move, member = visible_move(request, move_id)
        amend(request, move)
        return HttpResponseRedirect(back(request, screen_url(member)))

    return view


@for_a_move
def react(request: Request, move: Move) -> None:
    sent(form := AnswerForm(request.POST))
    attacks.react(move, request.GET.get("who", ""), form.chosen, by=request.user)
    is_on_their_sheet = State.objects.filter(last_move=move, character__owner__user=request.user).exists
    if "tell" in request.GET or not (membership(request, move.campaign_id).is_gm or is_on_their_sheet()):
        messages.info(request, " ".join(line for roll in move.rolls.filter(secret=False) for line in roll.outcome))


@for_a_move
def buy_a_die(request: Request, move: Move) -> Move:
    return attacks.buy_a_die(move, request.POST.get("slot", ""), by=request.user)


@for_a_move
def overrule(request: Request, move: Move) -> Move:
    data = sent(RulingForm(request.POST))
    return attacks.overrule(move, request.POST.get("slot", ""), data["ruling"] or data["total"], by=request.user)


@for_a_move
def take_back(request: Request, move: Move) -> Move:
    if move.adds_to_id:
        raise Refusal("Take back the roll that this die was bought for.", code=Code.INVALID)
    return rounds.take_back_move(move, by=request.user)
