"""What a GM keeps at hand to put into play: characters, craft, gear and species."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from django.db import models
from django.dispatch import receiver
from django.urls import reverse
from pydantic import TypeAdapter

from campaigns.models import Campaign, User
from campaigns.refusal import Code, Refusal
from campaigns.writes import Audience
from characters.house_rules.powers import renamed
from d6.powers import spelling
from exchange.formats.parsed import WrittenCharacter, WrittenGear, WrittenShip

MOST_ENTRIES = 10_000

SpeciesRow = dict[str, str]
Written = WrittenCharacter | WrittenShip | WrittenGear | SpeciesRow

# Exports carry these values, so a field may be added to them with a default, but not renamed.
_TYPES: dict[str, TypeAdapter[Any]] = {
    "character": TypeAdapter(WrittenCharacter),
    "ship": TypeAdapter(WrittenShip),
    "gear": TypeAdapter(WrittenGear),
    "species": TypeAdapter(SpeciesRow),
}
_KEYS = {WrittenCharacter: "character", WrittenShip: "ship", WrittenGear: "gear", dict: "species"}


def stored(written: Written) -> dict[str, Any]:
    key = _KEYS[type(written)]
    return {key: _TYPES[key].dump_python(written, mode="json", exclude_defaults=True, exclude={"source"})}


def restored(raw: Mapping[str, Any]) -> Written:
    [(key, values)] = raw.items()
    written: Written = _TYPES[key].validate_python(values)
    return written


class LibraryQuerySet(models.QuerySet["LibraryEntry"]):
    def add(self, campaign: Campaign, entries: Sequence["LibraryEntry"], *, by: User) -> list["LibraryEntry"]:
        """Returns those passed over, since the library has one of the same kind and name."""
        with campaign.changing(by, audience=Audience.GMS) as member:
            member.require_gm()
            held = [(kind, name.casefold()) for kind, name in campaign.library.values_list("kind", "name")]
            taken = set(held)
            new = [entry for entry in entries if (entry.kind, entry.name.casefold()) not in taken]
            if len(held) + len(new) > MOST_ENTRIES:
                text = f"A library holds {MOST_ENTRIES:,} entries, and this has {len(held):,}. Remove some."
                raise Refusal(text, code=Code.LIMIT)
            for entry in new:
                entry.campaign = campaign
            self.bulk_create(new, batch_size=500)
            return [entry for entry in entries if not entry.pk]

    def remove(self, campaign: Campaign, *, by: User) -> int:
        """Whatever was made from them stays."""
        with campaign.changing(by, audience=Audience.GMS) as member:
            member.require_gm()
            return self.filter(campaign=campaign).delete()[0]


class LibraryEntry(models.Model):
    """A campaign's own, or else a built-in one, which is never saved."""

    class Kind(models.TextChoices):
        CHARACTER = "character"
        FORCE_USER = "force user", "Force user"
        HOLOCRON = "holocron"
        SHIP = "ship"
        WEAPON = "weapon"
        ARMOR = "armor"
        ITEM = "item"
        SPECIES = "species"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="library")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=100)
    summary = models.CharField(max_length=200, blank=True, help_text="Its line in a list, which is searched too.")
    price = models.PositiveBigIntegerField(null=True, help_text="Of gear.")
    tags = models.JSONField(default=list)
    remarks = models.JSONField(default=list, help_text="What was matched, assumed or not read when it was added.")
    raw_written = models.JSONField(db_column="written")

    objects = LibraryQuerySet.as_manager()

    slug = ""  # of a built-in one

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return self.slug or str(self.pk)

    @cached_property
    def written(self) -> Written:
        return restored(self.raw_written)

    def address_in(self, campaign_id: int) -> str:
        return reverse("library_entry", args=[campaign_id, self.key])

    def set_tags(self, tags: Iterable[str], *, by: User) -> None:
        with self.campaign.changing(by, audience=Audience.GMS) as member:
            member.require_gm()
            LibraryEntry.objects.filter(pk=self.pk).update(tags=list(tags))


@receiver(renamed)
def _follow_a_power(campaign: Campaign, old: str, new: str, **_: object) -> None:
    """Or the entry would add the old name to the campaign again, as another power."""

    def now(name: str) -> str:
        return new if spelling(name) == spelling(old) else name

    for entry in campaign.library.filter(raw_written__character__has_any_keys=["powers", "picks"]):
        written = entry.written
        if isinstance(written, WrittenCharacter) and any(now(n) != n for n in (*written.powers, *written.picks)):
            written.powers = list(map(now, written.powers))
            written.picks = {now(name): picks for name, picks in written.picks.items()}
            LibraryEntry.objects.filter(pk=entry.pk).update(raw_written=stored(written))
