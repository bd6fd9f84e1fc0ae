"""Sends a character or a ship that has just been made into the fight, or into an encounter."""

from django import forms
from django.http import QueryDict
from django.urls import reverse

from campaigns.models import Member
from characters.models import Character, Currency
from d6.fighters import LARGE
from d6.stats import Kind
from play import fights
from play.models import Fight, Ship
from play.models.fight import MOST_EXTRAS

USUAL_SQUAD = 4


class SendForm(forms.Form):
    how_many = forms.TypedChoiceField(
        label="How many",
        choices=[("", "The usual"), *((n, n) for n in range(1, MOST_EXTRAS + 1))],
        coerce=int,
        required=False,
    )

    def __init__(self, data: QueryDict | None, member: Member) -> None:
        super().__init__(data)
        self.member, self.encounters = member, Fight.objects.prepared(member.campaign)
        self.fields["encounter"] = forms.ModelChoiceField(
            self.encounters, label="Into", required=False, empty_label="The fight"
        )

    def send(self, like: Character | Ship, *, as_type: bool = False, alone: bool = False) -> tuple[str, str]:
        """Returns what to tell the GM, and where to take them. It starts a fight if it needs one.

        `as_type`, even one is an extra unless it has points or powers, so that the next to be sent comes unhurt.
        """
        campaign, by, encounter = self.member.campaign, self.member.user, self.cleaned_data["encounter"]
        character, ship = (None, like) if isinstance(like, Ship) else (like, None)
        how_many = self.cleaned_data["how_many"] or (1 if alone or _comes_alone(like) else USUAL_SQUAD)
        hidden = bool(ship) or how_many == 1
        with campaign.locked():
            if not (encounter or Fight.objects.running(campaign).exists()):
                fights.start(campaign, by=by)
            place = fights.join(
                campaign,
                by=by,
                character=character,
                ship=ship,
                how_many=how_many,
                as_extra=as_type and not _is_unique(like),
                hidden=hidden,
                encounter=encounter,
            )
        news = f"{like}{f' ×{how_many}' * (how_many > 1)} joined {encounter or 'the fight'}"
        news += ", hidden until you show them." if hidden else "."
        if encounter:
            return news, reverse("join_fight", args=[campaign.pk], query={"encounter": encounter.pk})
        return news, reverse("screen", args=[campaign.pk], query={"chosen": place.key})


def _is_unique(like: Character | Ship) -> bool:
    held = like.balances() if isinstance(like, Character) else {}
    return bool(held.get(Currency.CP) or held.get(Currency.FP)) or _comes_alone(like)


def _comes_alone(like: Character | Ship) -> bool:
    return like.scale in LARGE if isinstance(like, Ship) else bool(like.sheet().all(Kind.FORCE))
