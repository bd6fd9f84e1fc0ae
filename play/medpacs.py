"""The medpacs in a character's equipment. A line that runs out stays, so that a Take back can refill it."""

from django.db.models import F, QuerySet

from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from characters.models import Character, Item


def _lines(character: Character) -> QuerySet[Item]:
    return Item.objects.filter(character=character, name__iregex=r"medi?[ -]?pa(c|k)")


def carried(character: Character) -> int:
    return sum(line.quantity for line in _lines(character))


def use(character: Character, number: int = 1) -> None:
    """A negative number puts them back. The caller holds the lock."""
    line = _lines(character).filter(quantity__gte=number).first()
    if line:
        Item.objects.filter(pk=line.pk).update(quantity=F("quantity") - number)
    elif number > 0:
        raise Refusal(f"{character} has no medpac. Add one under Gear.", code=Code.EMPTY)
    else:
        Item.objects.create(character=character, name="Medpac", quantity=-number)
    character.campaign.write.changed(character.pk, audience=Audience.of(secret=character.kind != Character.Kind.PLAYER))
