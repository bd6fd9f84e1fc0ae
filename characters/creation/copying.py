"""A copy is a new character whose opening sheet is the original as it stands today."""

import re
from contextlib import ExitStack
from itertools import count

from campaigns import batch
from campaigns.models import Campaign, Member, Role, User
from campaigns.refusal import Code, Refusal
from characters.creation.numbers import NewPower, Numbers, require_a_place_for_each_skill
from characters.creation.opening import Opening
from characters.gear.models import Armor, Item, Weapon
from characters.rules.rulebook import rulebook, rulebook_for
from characters.sheet import referee
from characters.sheet.character import Character
from characters.sheet.holdings import Currency
from characters.sheet.portrait import Portrait
from characters.sheet.story import COUNT, GM_NOTES, NAME, PASSAGES, Story
from d6.stats import RATINGS, parent_skill
from powers.own import SOURCE

NOT_NEW = "This is a copy of a character who has been in play, with all that they have earned."


def copy_character(original: Character, into: Campaign, *, name: str = "", by: User) -> Character:
    """A player's copy waits for the GM of `into`. A GM's is accepted, and theirs to keep or hand over."""
    into = original.campaign if into == original.campaign else into  # or each would be loaded again in turn
    with ExitStack() as locks:
        # Always in one order, or two copies that cross between campaigns would wait on each other.
        for campaign in sorted({original.campaign, into}, key=lambda campaign: campaign.pk):
            locks.enter_context(campaign.locked())
        here, there = locks.enter_context(original.changing(by)), into.member(by)
        original.require_manager(here)
        original.require_accepted()
        _require_settled(original)
        if into.game != original.campaign.game:
            raise Refusal(f"{into} plays another game.", field="into", code=Code.ANOTHER_GAME)
        if original.kind != Character.Kind.PLAYER and not there.is_gm:
            text = f"No player has {original}'s sheet, so only a GM of {into} can bring it in."
            raise Refusal(text, field="into", code=Code.NEEDS_GM)
        name = name or spare_name(original.name, there)
        copy = Opening.objects.enter(
            into,
            _numbers(original, there),
            {"name": name, "species": original.species, "past_teachers": original.past_teachers},
            by=by,
            kind=Character.Kind(original.kind),
            kept=there.is_gm and original.owner_id != here.pk,
            broken_limits=[NOT_NEW],
        )
        _copy_belongings(original, copy)
        _copy_story(Story(original, here), Story(copy, there), secrets=_may_carry_secrets(here, there))
        return copy


def _require_settled(original: Character) -> None:
    if original.balances()[Currency.WITHHELD] or referee.appointed().may_yet_fall(original):
        text = f"{original} has a roll to fall that is not settled. Settle it first, or the copy would escape it."
        raise Refusal(text, code=Code.UNSETTLED)
    if referee.appointed().awaits_judgement(original):
        text = f"{original} risks a Dark Side Point that the GM has yet to judge, and the copy would escape it."
        raise Refusal(text, code=Code.UNSETTLED)
    in_the_party = original.is_active and original.kind == Character.Kind.PLAYER  # only theirs are ever settled
    if in_the_party and original.entries.unsettled_force_points().exists():
        raise Refusal(
            f"{original} has spent a Force Point that is not settled, and the copy would never get it back.",
            "Wait for the adventure's end, or export the character, which takes the ledger along.",
            code=Code.UNSETTLED,
        )


def spare_name(name: str, member: Member) -> str:
    """The name itself, or with the first number that is free. A name that the member can't see gives nothing away."""
    cast = member.campaign.characters.order_by()
    cast = cast if member.is_gm else cast.visible_to(member.user)
    taken = {other.casefold() for other in cast.values_list("name", flat=True)}
    if name.casefold() not in taken:
        return name
    stem = re.sub(r" [0-9]{1,2}$", "", name)[: NAME.longest - len(" 9999")]
    return next(numbered for number in count(2) if (numbered := f"{stem} {number}").casefold() not in taken)


def _numbers(original: Character, there: Member) -> Numbers:
    """Training stays behind, so its days do too, and what was paid for unfinished steps comes back."""
    sheet, held = original.sheet(), original.balances()
    for step in original.trainings.open():
        held[Currency.CP] += step.refund()
        held[Currency.CREDITS] += step.parts if step.is_approved else 0
    del held[Currency.DAYS]
    balances = {currency: amount for currency, amount in held.items() if amount}

    ours, theirs = rulebook(original.campaign, with_secrets=True), rulebook_for(there)
    powers = [ours.powers[name] for name in sheet.powers if name in ours.powers and name not in theirs.powers]
    powers = [power for power in powers if power.source == SOURCE]
    names = [stat.name for stat in sheet.stats if stat.kind in RATINGS]
    names += [weapon.skill for weapon in original.weapons.all()] + [skill for each in powers for skill in each.skills]
    unknown = ours.with_needed_skills(map(parent_skill, names)) - {*theirs.skills, *theirs.force_skills}
    own_skills = tuple(skill.as_skill() for skill in original.campaign.own_skills.filter(name__in=unknown))
    numbers = Numbers(sheet.stats, balances, own_skills, tuple(NewPower(each.name, each.skills) for each in powers))
    require_a_place_for_each_skill(sheet, numbers.extend(theirs))
    return numbers


@batch.collect()
def _copy_belongings(original: Character, copy: Character) -> None:
    for model in (Weapon, Armor, Item):
        for piece in model.objects.filter(character=original):
            piece.pk, piece.character, piece.purchase = None, copy, None
            batch.save(piece)
    for portrait in Portrait.objects.filter(character=original).values("image", "digest"):
        Portrait.objects.create(character=copy, **portrait)


def _may_carry_secrets(here: Member, there: Member) -> bool:
    """Only between campaigns that the copier runs, and only if the copy has no GM who is new to them."""
    if not (here.is_gm and there.is_gm):
        return False
    trusted = here.campaign.members.filter(role=Role.GM).values("user")
    return not there.campaign.members.filter(role=Role.GM).exclude(user__in=trusted).exists()


def _copy_story(original: Story, copy: Story, *, secrets: bool) -> None:
    behind = {NAME}
    if not secrets:
        behind |= {GM_NOTES, COUNT} if original.count_is_secret else {GM_NOTES}
    elif original.count_is_secret:
        copy.keep_count_secret(True)
    for key, passage in PASSAGES.items():
        if key in original and passage not in behind and original[key].text:
            copy.write(passage, original[key].words)
