"""Days to train in: downtime grants them, and the next adventure lets the unused ones lapse."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q

from campaigns import batch
from campaigns.models import Adventure, Campaign, Event, User
from campaigns.refusal import Code, Refusal
from characters.rules.rulebook import rulebook
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.holdings import MOST_DAYS, Currency, balances_of
from characters.sheet.ledger import Entry, ledger_ends
from characters.training.lookahead import Place
from characters.training.models import Queue, Training
from d6.words import counted, listed

MOST_NAMED = 4


@dataclass(frozen=True)
class UnusedDays:
    """What becomes of a character's days when an adventure starts."""

    character: Character
    lapsing: int
    held: dict[Training, int]  # for requests that are still waiting for the GM


def require_days(days: int, field: str, *, least: int) -> None:
    if not least <= days <= MOST_DAYS:
        raise Refusal(f"Enter a number of days from {least} to {MOST_DAYS:,}.", field=field)


@batch.collect()
def grant(campaign: Campaign, days: int, by: User, reason: str) -> Event:
    require_days(days, "downtime", least=1)
    if running := campaign.running_adventure():
        raise Refusal(f"Nobody trains during an adventure. End {running} first.", code=Code.ADVENTURE_RUNNING)
    if referee.appointed().has_a_fight(campaign):
        raise Refusal("A fight is running. End it on the GM's screen before days go by.", code=Code.UNSETTLED)
    summary, amounts = f"{counted(days, 'day')} of downtime", {Currency.DAYS: days}
    event = campaign.chronicle(Event.Kind.DOWNTIME, f"{summary}. {reason}".strip(), by=by, days=days)
    # The GM's own characters get days only while they have a use for them.
    in_training = Q(pk__in=Training.objects.open().values("character"))
    characters = referee.alive(campaign.characters.active()).filter(Q(kind=Character.Kind.PLAYER) | in_training)
    characters = characters.select_related("owner")
    for preload in (balances_of, ledger_ends):
        preload([character.pk for character in characters])
    for character in characters:
        Entry.objects.record(
            character, Entry.Kind.DOWNTIME, summary, by=by, amounts=amounts, reason=reason, event=event, days_ago=days
        )
        character.tell(f"{character} gets {summary}.", unless=by, url=character.training_url, routine=True)
    batch.flush()
    referee.appointed().time_passed(event)
    return event


def finished_in(downtime: Event) -> str:
    """A sentence on the steps that downtime has just finished, or nothing."""
    if not (first := downtime.entries.values_list("pk", flat=True).first()):
        return ""
    since = Entry.objects.filter(character__campaign=downtime.campaign, pk__gt=first)
    gains = since.filter(kind=Entry.Kind.GAIN).select_related("character", "training").order_by("pk")
    named = [f"{gain.character}'s {gain.qualify(gain.training.title)}" for gain in gains if gain.training]
    if named[MOST_NAMED + 1 :]:
        named[MOST_NAMED:] = [counted(len(named) - MOST_NAMED, "more step")]
    return f" That finished {listed(named)}." if named else ""


def unused(campaign: Campaign) -> list[UnusedDays]:
    found = []
    with_days = campaign.characters.filter(balance_rows__currency=Currency.DAYS, balance_rows__amount__gt=0)
    characters = with_days.select_related("owner").in_bulk()
    pending = Training.objects.filter(character__in=characters, state=Training.State.PENDING)
    asking = [characters[pk] for pk in set(pending.values_list("character", flat=True))]
    queues = Queue.of_each(campaign, asking, rulebook(campaign)) if asking else []
    requests = {queue.character: _in_turn(queue) for queue in queues}
    balances = balances_of(characters)
    for character in characters.values():
        left, held = balances[character.pk][Currency.DAYS], {}
        for place in requests.get(character, ()):
            if days := min(left, place.days_left):
                held[place.training] = days
                left -= days
        found.append(UnusedDays(character, left, held))
    return found


def _in_turn(queue: Queue) -> list[Place[Training]]:
    """Days pass over a step that is held up, such as a second pip. So its request keeps only what the others leave."""
    return sorted(queue.pending, key=lambda place: place.stands and place.training not in queue.days_to_finish)


@batch.collect()
def lapse(adventure: Adventure, start: Event) -> None:
    """Days are held afresh, for the requests that are waiting now."""
    unused_days = unused(start.campaign)
    ledger_ends([days.character.pk for days in unused_days])
    _hold({step: held for days in unused_days for step, held in days.held.items()}, adventure)
    for days in unused_days:
        if days.lapsing:
            summary = f"{counted(days.lapsing, 'unused day')} lapsed when the adventure began"
            amounts = {Currency.DAYS: -days.lapsing}
            Entry.objects.record(
                days.character, Entry.Kind.LAPSE, summary, by=start.actor, amounts=amounts, event=start
            )
            days.character.tell(f"{days.character}: {summary}.", unless=start.actor, routine=True)


def _hold(held: dict[Training, int], adventure: Adventure) -> None:
    holding = Training.objects.filter(character__campaign=adventure.campaign).exclude(held_days=0)
    for step in {*holding, *held}:
        if change := held.get(step, 0) - step.held_days:
            step.held_days += change
            step.newly_held[str(adventure.number)] = change
            step.store()


def lapsed_by(adventure: Adventure) -> dict[Character, int]:
    """The days that each character has lost to a running adventure, and would have kept without it."""
    return _lost(adventure, _lapses(adventure))


def _lost(adventure: Adventure, lapses: list[Entry]) -> dict[Character, int]:
    lost: Counter[Character] = Counter()
    for entry in lapses:
        lost[entry.character] -= entry.amounts[Currency.DAYS] + _lapsed_anyway(adventure, entry)
    return dict(+lost)


def give_back(adventure: Adventure, by: User, why: str) -> None:
    """Days that were held since an earlier adventure go back to their step, and to no other."""
    lapses = _lapses(adventure)
    with batch.collect():
        for preload in (balances_of, ledger_ends):
            preload({entry.character_id for entry in lapses})
        for character, days in _lost(adventure, lapses).items():
            character.tell(f"{why} {character} gets {counted(days, 'day')} back.", unless=by, routine=True)
        for entry in lapses:
            entry.character.campaign = adventure.campaign
            entry.reverse(by, why)
        for entry in lapses:
            if entry.training:
                entry.training.lapse_held(_lapsed_anyway(adventure, entry), by)
    number = str(adventure.number)
    for step in Training.objects.filter(character__campaign=adventure.campaign, newly_held__has_key=number):
        change = step.newly_held.pop(number)
        if step.is_open:
            step.held_days = max(step.held_days - change, 0)
        step.save(update_fields=["held_days", "newly_held"])


def _held_by(adventure: Adventure, step: Training | None) -> int:
    return int(step.newly_held.get(str(adventure.number), 0)) if step else 0


def _lapses(adventure: Adventure) -> list[Entry]:
    """Those at its start, and those of days that it held for a step which has closed since."""
    lapses = adventure.entries.standing().filter(kind=Entry.Kind.LAPSE, elsewhere="")
    return [
        entry
        for entry in lapses.select_related("character__owner", "training", "event").prefetch_related("lines")
        if (entry.event and entry.event.adventure_id == adventure.pk) or _held_by(adventure, entry.training) > 0
    ]


def _lapsed_anyway(adventure: Adventure, lapse: Entry) -> int:
    """Of its days, those that an earlier adventure had held for a step which has closed since."""
    return max(0, -lapse.amounts[Currency.DAYS] - _held_by(adventure, lapse.training)) if lapse.training else 0
