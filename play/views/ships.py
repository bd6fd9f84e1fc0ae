from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.models import Member
from campaigns.web.edits import editing
from campaigns.web.pages import Request, done, membership, page, posted, refusals_on, sent
from characters.rules.rulebook import rulebook
from d6.odds import chance
from play.forms.ships import SeatForm, ShipForm, ShipWeaponForm, SituationForm, WearForm
from play.log import log
from play.models import Ship
from play.models.state import Station
from play.moves.rounds import is_reversible
from play.panel import Panel
from play.roster import Roster
from play.stations import roll_at, stations
from play.views.showing import shown


def ship(request: Request, ship_id: int) -> HttpResponse:
    ship, member = _visible_ship(request, ship_id)
    form = _situation_form(request.POST if request.method == "POST" else request.GET, member, ship)
    if form.is_valid() and request.method == "POST":
        with refusals_on(form):
            roll = roll_at(ship, request.POST.get("station", ""), form.crew_member, form.situation, by=request.user)
            again = (
                f"{request.path}?{urlencode({name: form.data[name] for name in form.fields if form.data.get(name)})}"
            )
            return shown(roll.move, again) if roll.move else done(request, f"{roll}.", again)
    if request.method == "POST":
        # The card's own note of it is at the top, which on a phone is far from the button.
        messages.error(request, " ".join(str(error) for errors in form.errors.values() for error in errors))
    return _card(request, ship, member, form=form)


@require_POST
def take_station(request: Request, ship_id: int) -> HttpResponse:
    ship, member = _visible_ship(request, ship_id)
    data = sent(SeatForm(request.POST, member=member))
    ship.seat(data["character"], None if data["ashore"] else data["stations"], by=request.user)
    return done(request, f"{data['character']} is {'ashore' if data['ashore'] else 'aboard'}.", ship.get_absolute_url())


@require_POST
def mark_wear(request: Request, ship_id: int) -> HttpResponse:
    ship, member = _visible_ship(request, ship_id)
    form = editing(WearForm(request.POST, ship=ship))
    if form.is_valid():
        ship.mark_wear(form.changes, by=request.user)
        return done(request, f"{ship}: {ship.wear}.", ship.get_absolute_url())
    return _card(request, ship, member, wear_form=form)


def new_ship(request: Request, campaign_id: int) -> HttpResponse:
    member = membership(request, campaign_id)
    form = ShipForm(posted(request), member=member, book=rulebook(member.campaign))
    if form.is_valid():
        with refusals_on(form):
            ship = Ship.objects.launch(member.campaign, form.cleaned_data, by=request.user)
            return done(request, f"{ship} is {'yours' if ship.is_gms else 'the party’s'}.", ship.get_absolute_url())
    return page(request, "play/edit_ship.html", member=member, ship=None, form=form)


def edit_ship(request: Request, ship_id: int) -> HttpResponse:
    ship, member = _visible_ship(request, ship_id)
    form = editing(ShipForm(posted(request), member=member, book=rulebook(member.campaign), of=ship))
    if form.is_valid():
        ship.edit(form.changes, by=request.user)
        return done(request, "Saved.", ship.get_absolute_url())
    return page(request, "play/edit_ship.html", member=member, ship=ship, form=form)


@require_POST
def remove_ship(request: Request, ship_id: int) -> HttpResponse:
    ship, member = _visible_ship(request, ship_id)
    ship.remove(by=request.user)
    return done(request, f"{ship} is removed.", reverse("screen", args=[member.campaign_id]))


def ship_weapon(request: Request, ship_id: int, ship_weapon_id: int | None = None) -> HttpResponse:
    ship, member = _visible_ship(request, ship_id)
    weapon = None if ship_weapon_id is None else get_object_or_404(ship.weapons, pk=ship_weapon_id)
    form = editing(ShipWeaponForm(posted(request), book=rulebook(member.campaign), of=weapon))
    if form.is_valid():
        with refusals_on(form):
            if weapon:
                weapon.change(form.changes, by=request.user)
            else:
                ship.mount(form.cleaned_data, by=request.user)
            return done(request, "Saved.", ship.get_absolute_url())
    return page(request, "play/ship_weapon.html", member=member, ship=ship, weapon=weapon, form=form)


@require_POST
def remove_ship_weapon(request: Request, ship_id: int, ship_weapon_id: int) -> HttpResponse:
    ship, _ = _visible_ship(request, ship_id)
    weapon = get_object_or_404(ship.weapons, pk=ship_weapon_id)
    weapon.remove(by=request.user)
    return done(request, f"Removed {weapon}.", ship.get_absolute_url())


def _visible_ship(request: Request, ship_id: int) -> tuple[Ship, Member]:
    ship = get_object_or_404(Ship.objects.visible_to(request.user).prefetch_related("weapons"), pk=ship_id)
    member = membership(request, ship.campaign_id)
    ship.campaign = member.campaign
    return ship, member


def _situation_form(data: QueryDict, member: Member, ship: Ship) -> SituationForm:
    theirs = member.campaign.characters.active().living().filter(Q() if member.is_gm else Q(owner=member))
    form = SituationForm(data, crew=theirs.none() if ship.is_gms else theirs)
    form.full_clean()
    return form


def _card(
    request: Request, ship: Ship, member: Member, form: SituationForm | None = None, **bound: Any
) -> HttpResponse:
    form = form or _situation_form(QueryDict(), member, ship)
    crew, situation = form.crew_member, form.situation
    roster = Roster(member.campaign)
    panel = Panel(crew, member, roster) if crew else None
    rolls = stations(ship, panel.actor if panel else None, situation)
    odds = {
        key: chance(station.working.pool, situation.difficulty, member.campaign.rules.wild)
        for key, station in rolls.items()
        if station.check and situation.difficulty and not station.working.pool.fault
    }
    forms = {"form": form, "wear_form": editing(WearForm(None, ship=ship)), **bound}
    hits = log(member).filter(key=f"{ship.key}: hit", taken_back=False, pk__in=log(member).values("pk")[:20])
    last_hit = hits.first()
    move = last_hit and last_hit.move
    if not (move and (member.is_gm or move.actor_id == member.user_id) and is_reversible(move, roster)):
        last_hit = None
    forms |= {"party": roster.party, "station_names": Station, "last_hit": last_hit}
    return page(request, "play/ship.html", member=member, ship=ship, panel=panel, stations=rolls, odds=odds, **forms)
