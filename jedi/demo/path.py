"""The Jedi's path in the demo."""

from campaigns.models import User
from characters.models import Character, Currency, Entry, Training
from d6.training import Advance, Step
from d6.training.steps import Blade


def walk(tessa: Character, joran: Character, *, gm: User) -> None:
    assert joran.owner
    design = Step(Advance.LIGHTSABER, "Second Chance", blade=Blade("green"))
    saber = Training.objects.request(joran, design, by=joran.owner.user)
    saber.move_earlier(by=joran.owner.user)
    saber.approve(by=gm, parts=60)
    Entry.objects.adjust(joran, {Currency.DAYS: saber.days}, by=gm, reason="Every night watch since Kessel.")
    saber.roll_for_it(by=gm, totals=[26])
