"""The GM's page for everyone who isn't in the party, and the library beside it."""

from dataclasses import asdict
from typing import Any

from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import Member
from campaigns.refusal import Code, Refusal
from campaigns.web.pages import Request, back, done, gm_membership, number_in, page, posted, refusals_on, sent
from campaigns.web.sizes import takes_up_to
from characters.house_rules.tables import CampaignTables
from characters.rules.rulebook import rulebook_for
from characters.sheet.loading import gms_character
from d6.words import listed
from exchange.cast import loading, using
from exchange.cast.entries import entry_of, printed
from exchange.cast.forms import LoadForm, UseForm, editing_tags
from exchange.cast.searching import Search
from exchange.cast.stock import stock
from exchange.formats.parsed import WrittenCharacter, WrittenGear, WrittenShip
from exchange.formats.words import one_line, shortened
from exchange.importing.forms import MOST_MEGABYTES
from exchange.library.models import LibraryEntry
from exchange.printing.stat_block import transcribe
from play.models import Combatant, Fight

AT_FIRST, AT_MOST = 15, 500  # rows of a list
MOST_REPORTED = 200


@require_safe
def cast(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    search, rows = _search(request.GET, member), min(number_in(request.GET.get("most", "")) or AT_FIRST, AT_MOST)
    fight = Fight.objects.running(campaign_id).first()
    return page(
        request,
        "exchange/cast/cast.html",
        search=search,
        cast=search.cast(rows),
        editing_tags=editing_tags,
        library=search.library(rows) if search.has_library else None,
        more=min(rows * 4, AT_MOST) if rows < AT_MOST else None,
        fighting=set(Combatant.objects.filter(fight=fight, size=0).values_list("character", flat=True))
        if fight
        else (),
        **_choices(request, member),
    )


def _search(query: QueryDict, member: Member) -> Search:
    return Search(member.campaign, *(one_line(query.get(name, "")[:100]) for name in ("q", "tag")))


def _choices(request: Request, member: Member) -> dict[str, Any]:
    """For the buttons of `UseForm`. The buyer stays chosen, since one seldom buys a single thing."""
    party = list(member.campaign.characters.party().values_list("pk", "name"))
    return {"member": member, "party": party, "buyer": request.session.get("buyer"), "sending": UseForm(None, member)}


@require_POST
def use_entry(request: Request, campaign_id: int) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    data = sent(form := UseForm(request.POST, member))
    use, _, key = data["use"].partition(":")
    if use == "cast":
        return done(request, *_send_from_the_cast(form, key))
    if not (entry := _entry(member, key)):
        raise Refusal("That is no longer in the library.", code=Code.GONE)
    onward = back(request, reverse("cast", args=[campaign_id]))
    match use, entry.written:
        case "character", WrittenCharacter() as written:
            news = f"{using.make_character(written, member, entry.tags)} is in the cast, unseen by the players."
        case "teacher", WrittenCharacter() as written:
            teacher, students = using.make_teacher(written, member, entry.tags)
            news = (
                f"{teacher} is ready to teach {listed(map(str, students))}."
                if students
                else f"{teacher} has nobody to teach yet, since nobody in the party is Force-sensitive. "
                "You can add students later, on the Teachers page."
            )
        case "squad", WrittenCharacter() | WrittenShip() as fighter:
            with member.campaign.locked():
                news, onward = form.send(using.find_or_make(fighter, member, entry.tags), as_type=True)
        case "ship" | "mine", WrittenShip() as written:
            ship = using.make_ship(written, member, is_gms=use == "mine")
            news = f"{ship} has a card, which {'no player' if ship.is_gms else 'the whole table'} sees."
            onward = ship.get_absolute_url()
        case "buy" | "give", WrittenGear() as written:
            piece = using.hand_over(written, member, data["buyer"], pay=use == "buy")
            request.session["buyer"] = piece.character_id
            news = f"{piece.character} {f'paid {piece.price:,} credits for' if piece.purchase else 'has'} {piece}."
        case "species", dict() as row:
            CampaignTables(member.campaign).save_species(row, by=request.user, new=True)
            news = f"A new character can now be of the species {entry}."
        case _:
            raise Refusal(f"{entry} can't be used in that way.", code=Code.INVALID)
    return done(request, news, onward)


def _send_from_the_cast(form: UseForm, key: str) -> tuple[str, str]:
    """One that the library has too is a type, and goes as it would from there. Anyone else usually goes alone."""
    campaign = form.member.campaign
    if not (character := campaign.characters.filter(pk=number_in(key) or 0).first()):
        raise Refusal("That character is no longer in the cast.", code=Code.GONE)
    is_stock = any(entry.name == character.name for entry in stock().values())
    is_type = is_stock or campaign.library.filter(name=character.name).exists()
    return form.send(character, as_type=is_type, alone=not is_type)


def library_entry(request: Request, campaign_id: int, entry_key: str) -> HttpResponse:
    member = gm_membership(request, campaign_id)
    if not (entry := _entry(member, entry_key)):
        raise Http404
    form = editing_tags(entry.tags, posted(request))
    if entry.pk and form.is_valid():
        entry.set_tags(form.cleaned_data["tags"], by=request.user)
        return done(request, f"{entry}'s tags are saved.", request.path)
    shape, values = printed(entry.written, rulebook_for(member))
    context = {"entry": entry, "shape": shape, "values": values, "form": form}
    return page(request, "exchange/cast/entry.html", **context, **_choices(request, member))


def _entry(member: Member, key: str) -> LibraryEntry | None:
    return member.campaign.library.filter(pk=key).first() if number_in(key) else stock().get(key)


@takes_up_to(megabytes=MOST_MEGABYTES)
def add_to_library(request: Request, campaign_id: int) -> HttpResponse:
    member, kept_as = gm_membership(request, campaign_id), f"library-report-{campaign_id}"
    form = LoadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            report = loading.load(form.sources(), member, tags := form.cleaned_data["tags"])
            lines = [shortened(line, 400) for line in report.left_out[:MOST_REPORTED]]
            shown = {"left_out": lines, "more": len(report.left_out) - len(lines), "tag": tags[0] if tags else ""}
            request.session[kept_as] = asdict(report) | shown
            return redirect(request.path)
    report = request.session.pop(kept_as, None)
    return page(request, "exchange/cast/add.html", member=member, form=form, report=report)


@require_POST
def remove_from_library(request: Request, campaign_id: int) -> HttpResponse:
    """One entry, or all of the campaign's own that have a tag."""
    member = gm_membership(request, campaign_id)
    entry, search = _entry(member, request.POST.get("key", "")), _search(request.POST, member)
    chosen = search.own_entries() if search.tag else LibraryEntry.objects.filter(pk__in=[entry.pk] if entry else [])
    removed = chosen.remove(member.campaign, by=request.user)
    return done(request, f"Removed {removed:,} from the library.", reverse("cast", args=[campaign_id]))


@require_POST
def copy_to_library(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    character.require_accepted()
    written = transcribe(character)
    if not character.is_living and "holocron" not in f"{written.name} {written.template}".lower():
        written.template = f"Holocron · {written.template}".removesuffix(" · ")  # the word marks it as one
    entry = entry_of(written, rulebook_for(member), character.tags or ["characters"])
    if LibraryEntry.objects.add(member.campaign, [entry], by=request.user):
        text = f"The library has {entry} already. Remove that first, or rename this sheet."
        raise Refusal(text, code=Code.NAME_TAKEN)
    return done(request, f"{entry} is in the library.", back(request, entry.address_in(member.campaign_id)))


@require_POST
def tag_character(request: Request, character_id: int) -> HttpResponse:
    character, member = gms_character(request, character_id)
    character.set_tags(sent(editing_tags(character.tags, request.POST))["tags"], by=request.user)
    return done(request, f"{character}'s tags are saved.", back(request, reverse("cast", args=[member.campaign_id])))
