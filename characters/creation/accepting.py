"""An opening sheet becomes the first entry of a ledger. The caller holds the lock, and has checked the actor."""

from collections import Counter
from dataclasses import replace

from django.urls import reverse

from campaigns.models import User
from campaigns.refusal import Refusal
from characters.creation.numbers import Numbers
from characters.creation.opening import Opening
from characters.creation.under_way import UnderWay
from characters.house_rules.powers import CampaignPowers, Rewrite
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.ledger import Entry
from characters.training import transitions
from characters.training.apprenticeship import Apprenticeship
from characters.training.models import Training
from characters.training.queue import Place, Queue
from d6.powers import Catalogue, slugify
from d6.stats import Kind, Stat
from d6.training.steps import ABOUT_THE_STUDENT
from d6.words import counted


def accept(opening: Opening, by: User) -> None:
    character, under_way = opening.character, opening.under_way
    opening.numbers.add_own_skills(character.campaign)
    numbers = _with_own_powers_added(opening, by)
    teacher = opening.named_teacher()  # before the character is active, and could be found itself
    character.status = Character.Status.ACTIVE
    character.save()
    if hasattr(opening, "draft"):
        opening.draft.delete()

    amounts, reason = Counter(numbers.balances), ""
    if under_way:
        # Put in and then spent, so that the ledger can refund or undo this step like any other.
        paid = under_way.quote(opening.sheet(), rulebook(character.campaign)).character_points
        amounts.update({Currency.CP: paid, Currency.DAYS: under_way.days_done})
        reason = f"With the {paid} CP and {counted(under_way.days_done, 'day')} already put into training."
    Entry.objects.record(
        character, Entry.Kind.OPENING, "Opening sheet", by=by, amounts=amounts, values=numbers.stats, reason=reason
    )
    _tell_its_player(character, by)
    if under_way:
        _carry_on(opening, under_way, teacher, by)


def _tell_its_player(character: Character, by: User) -> None:
    news = f"The GM accepted {character}'s sheet."
    if character.lacks_gear():
        gear = reverse("gear", args=[character.pk])
        character.tell(f"{news} It has no gear yet: add weapons, armor and equipment.", unless=by, url=gear)
    else:
        character.tell(news, unless=by, routine=True)


def _with_own_powers_added(opening: Opening, by: User) -> Numbers:
    """One that the campaign has after all, secret or added since, goes on the sheet by its right name."""
    numbers, campaign = opening.numbers, opening.character.campaign
    if not numbers.own_powers:
        return numbers
    amended, in_the_party = lore(campaign).amended, opening.character.kind == Character.Kind.PLAYER
    stats, existing, new = dict(numbers.stats), Catalogue(amended.powers.values()), []
    for power in numbers.own_powers:
        if found := existing.find(power.name):
            if in_the_party and found.name not in amended.catalogue:
                text = f"{found.name} is hidden or switched off here. Bring it back, or take it off the sheet."
                raise Refusal(text, field="own_powers")
            stats[Stat(Kind.POWER, found.name)] = stats.pop(Stat(Kind.POWER, power.name), 1)
        else:
            # What only one of the GM's characters knows is not yet the party's to see.
            new.append(Rewrite(power.name, power.values, secret=not in_the_party))
    if new:
        CampaignPowers(campaign).load(new, by=by)
    for power_name, *_ in new:
        news = f"{opening.character} brought a new power, {power_name}. Write its rules."
        campaign.member(by).tell(news, url=reverse("edit_power", args=[campaign.pk, slugify(power_name)]))
    return replace(numbers, stats=stats)


def _carry_on(opening: Opening, under_way: UnderWay, teacher: Character | None, by: User) -> None:
    character, sheet = opening.character, opening.sheet()
    book = rulebook(character.campaign)
    if not teacher and (least := under_way.least_teacher(sheet, book)):
        teacher = Opening.objects.enter(
            character.campaign, Numbers(least.stats), {"name": least.name}, by=by, kind=Character.Kind.GM
        )
        news = f"{teacher} is a new teacher, with only the ratings that {character}'s training needs. Fill them in."
        character.campaign.member(by).tell(news, url=teacher.get_absolute_url())
    if teacher:
        Apprenticeship.objects.arrange(teacher=teacher, student=character, by=by)
    quoted = under_way.quote(sheet, book)
    waived = sorted({reason.rule for reason in quoted.reasons} & ABOUT_THE_STUDENT)
    training = Training(character=character, teacher=teacher, waived=waived)
    training.step = under_way.step
    training.take_terms(Place(training, sheet, quoted, behind_attribute=False))
    training.save()
    transitions.pay(training, Queue(character, book), by)
    if under_way.days_done:
        transitions.spend_days(training, under_way.days_done, by)
