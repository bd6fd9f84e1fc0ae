"""Awards to the party. The fallen get none, so one for someone who may yet fall is withheld until that is settled."""

from collections.abc import Collection, Mapping

from django.db.models import Max, Sum

from campaigns import batch
from campaigns.models import Campaign, Event, User
from campaigns.refusal import Code, Refusal
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.game import game_of
from characters.sheet.holdings import MOST_POINTS, Balance, Currency, balances_of, stats_of
from characters.sheet.ledger import Entry, ledger_ends
from d6.stats import FALLEN
from d6.words import listed

MOST_USUAL_POINTS = 15  # for an adventure, by the D6 rules. Mettle's name no number.
RECENT_AWARDS = 5

Awards = Mapping[Character, int]


@batch.collect()
def give(campaign: Campaign, awards: Awards, credits: int, by: User, reason: str) -> Event:
    currency, living = game_of(campaign).points, referee.alive(campaign.characters.party())
    party = living.select_related("owner").in_bulk()
    for preload in (stats_of, balances_of, ledger_ends):
        preload(party)
    given = _checked(awards, party, currency)
    if credits < 0 or not (given or (credits and party)):
        raise Refusal(f"Give at least one character some {currency.name}.", code=Code.INVALID)
    in_doubt = referee.appointed().may_yet_fall(*given)
    event = campaign.chronicle(Event.Kind.AWARD, _announcement(given, currency, credits, in_doubt), by=by)
    for character in party.values() if credits else given:
        points = given.get(character, 0)
        if character in in_doubt:
            summary = f"Withheld {currency.amount(points)} for the roll to fall"
            amounts = {Currency.WITHHELD: points}
        else:
            summary, amounts = _payment(character, currency, points)
        if credits:
            paid = f"Paid {Currency.CREDITS.amount(credits)}"
            summary, amounts = f"{summary}. {paid}" if points else paid, amounts | {Currency.CREDITS: credits}
        _record(character, summary, amounts, by, event, reason)
    return event


def left_out(campaign: Campaign) -> dict[Character, str]:
    """Those of the party whom an award to everyone passes over, and why."""
    party = campaign.characters.party()
    fallen = party.filter(stat_rows__kind=FALLEN.kind, stat_rows__name=FALLEN.name)
    dead = party.filter(referee.appointed().is_dead())
    return dict.fromkeys(fallen, "The fallen get no adventure's award.") | dict.fromkeys(dead, "The dead get no award.")


def is_unusual(campaign: Campaign, points: int) -> bool:
    """Twice what is usual, both by the rules and lately at this table: more likely a slip than a gift."""
    if points < 2 * MOST_USUAL_POINTS:
        return False
    lately = campaign.events.filter(kind=Event.Kind.AWARD)[:RECENT_AWARDS]
    given = Entry.objects.standing().filter(event__in=lately, lines__currency=game_of(campaign).points)
    return bool(points >= 2 * given.aggregate(most=Max("lines__amount", default=0))["most"])


def _announcement(given: Awards, currency: Currency, credits: int, in_doubt: list[Character]) -> str:
    sentences = []
    if len(given) > 1 and len(shares := set(given.values())) == 1:
        sentences.append(f"Awarded {currency.amount(*shares)} each to {listed(map(str, given))}.")
    elif given:
        sentences.append(f"Awarded {listed(f'{who} {currency.amount(points)}' for who, points in given.items())}.")
    if in_doubt:
        sentences.append(f"For {listed(map(str, in_doubt))}, it is withheld until the roll to fall is settled.")
    if credits:
        sentences.append(f"Paid each of the party {Currency.CREDITS.amount(credits)}.")
    return " ".join(sentences)


def settle_withheld(campaign: Campaign, by: User, touched: Collection[int] | None) -> None:
    """Pay those who held on. Those who fell lose it, unless the fall is undone."""
    if touched is None:
        held = Balance.objects.filter(character__campaign=campaign, currency=Currency.WITHHELD, amount__gt=0)
        touched = list(held.values_list("character", flat=True))
    if not (owed := [pk for pk, balances in balances_of(touched).items() if balances[Currency.WITHHELD]]):
        return
    for character in referee.alive(campaign.characters.active()).filter(pk__in=owed):
        fallen = character.sheet().fallen
        if not fallen and referee.appointed().may_yet_fall(character):
            continue
        for event, points in _withheld_by_event(character):
            amounts = {Currency.WITHHELD: -points}
            if fallen:
                # A correction of the sheet can bring a fall too.
                fall = character.entries.standing().filter(raw_changes__contains=[[*FALLEN]]).last()
                _record(character, f"Lost the award of {points} CP by falling", amounts, by, event, cause=fall)
            else:
                summary, paid = _payment(character, Currency.CP, points)
                _record(character, summary, amounts | paid, by, event, "Held on against the dark side.")


def _withheld_by_event(character: Character) -> list[tuple[Event | None, int]]:
    """Each is settled as part of its own award, so that an undo takes them together."""
    entries = character.entries.standing().filter(lines__currency=Currency.WITHHELD).order_by("event_id")
    sums = {pk: points for pk, points in entries.values_list("event").annotate(Sum("lines__amount")) if points}
    if min(sums.values(), default=0) < 0:  # only in a ledger that was imported, and edited on the way
        return [(None, sum(sums.values()))]
    events = character.campaign.events.in_bulk(sums.keys() - {None})
    return [(events.get(pk), points) for pk, points in sums.items()]


def _payment(character: Character, currency: Currency, points: int) -> tuple[str, dict[Currency, int]]:
    repaid = min(points, character.balances()[Currency.OWED])
    summary = f"Awarded {currency.amount(points)}" + (f", less {repaid} owed" if repaid else "")
    return summary, {currency: points - repaid, Currency.OWED: -repaid}


def _record(
    character: Character,
    summary: str,
    amounts: Mapping[Currency, int],
    by: User,
    event: Event | None,
    reason: str = "",
    cause: Entry | None = None,
) -> None:
    Entry.objects.record(
        character, Entry.Kind.AWARD, summary, by=by, amounts=amounts, reason=reason, event=event, cause=cause
    )
    character.tell(
        f"{character}: {summary}.", unless=by, url=character.training_url, routine=Currency.WITHHELD not in amounts
    )


def _checked(awards: Awards, party: Mapping[int, Character], currency: Currency) -> dict[Character, int]:
    for character, points in awards.items():
        if not 0 <= points <= MOST_POINTS:
            most = currency.amount(MOST_POINTS)
            text = f"An award is between 0 and {most}. To take points away, adjust the ledger."
            raise Refusal(text, code=Code.INVALID)
        if points and character.pk not in party:
            referee.require_alive(character)
            raise Refusal(f"{character} is not in the party.", code=Code.INVALID)
        if points and party[character.pk].sheet().fallen:
            rule = "The fallen get no award, only 1 CP for each Dark Side Point that they gain"
            raise Refusal(f"{character} has fallen. {rule}. Give them 0, or adjust their ledger.")
    return {party[character.pk]: points for character, points in awards.items() if points}
