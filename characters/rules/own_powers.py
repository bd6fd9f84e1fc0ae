"""Writing a campaign's own powers. `characters.house_rules.powers` adds the changes that reach into sheets."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from campaigns.models import Campaign, Event, User
from campaigns.refusal import Code, Refusal
from characters.rules.lore import hide_in_news, lore
from characters.rules.rulebook import rulebook
from d6.powers import Catalogue, Power, spelling
from d6.words import listed, sentence
from powers.models import OwnPower
from powers.own import SOURCE
from powers.own.catalogue import AmendedCatalogue, Discoveries, blank, chain_between
from powers.own.values import Values, difference, power_from, values_of

MOST_OWN_POWERS = 200


class Rewrite(NamedTuple):
    """A power as it is to be, whether or not the campaign has one of that name."""

    name: str
    values: Values
    secret: bool = False


class OwnPowers:
    after: Discoveries  # as the last change left them

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    def load(self, rewrites: Sequence[Rewrite], *, by: User) -> None:
        """Add and change many as one: all or none. They may require one another, in any order."""
        with self._changing(by) as amended:
            new = [rewrite.name for rewrite in rewrites if rewrite.name not in amended.powers]
            self._require_room(len(new))
            if len(set(map(spelling, new))) < len(new):
                raise Refusal("Two of these powers have the same name.", code=Code.NAME_TAKEN)
            links = _links(amended) | {name: tuple(values["requires"]) for name, values, _ in rewrites}
            for name, requires in links.items():
                if absent := [required for required in requires if required not in links]:
                    raise Refusal(f"{name} requires {absent[0]}, which is left out. Take both, or neither.")
            for name, values, secret in rewrites:
                if name in new:
                    self._require_free(name, amended)
                    row, original = OwnPower(campaign=self.campaign, name=name, is_own=True), blank(name)
                else:
                    row, original = self._row(name, amended), amended.original(name)
                row.secret = secret
                self._write(row, original, values, amended, links)

    @contextmanager
    def _changing(self, by: User) -> Iterator[AmendedCatalogue]:
        """Lock, and yield the powers as they stand. Afterwards, tell the table what it can see of the change."""
        campaign = self.campaign
        with campaign.locked() as write:
            campaign.require_gm(by)
            # Before any change is declared, while they can still come from the cache.
            before, self._force_skills = lore(campaign), rulebook(campaign, with_secrets=True).force_skills
            write.by = by
            write.changes_tables()
            yield before.amended
            after = self.after = lore(campaign)
            if after.unfound.intersection(before.common):
                hide_in_news(campaign, since=campaign.created_at, already=before.unspoken)
            if news := list(_news(before.common, after.common, unspoken=after.unfound)):
                campaign.chronicle(Event.Kind.RULES_CHANGED, " ".join(news), by=by)

    def _row(self, name: str, amended: AmendedCatalogue) -> OwnPower:
        if name not in amended.powers:
            raise Refusal(f"There is no power called “{name}” any more.", code=Code.UNKNOWN_NAME)
        if amendment := amended.amendments.get(name):
            return self.campaign.own_powers.get(name=amendment.name)
        return OwnPower(campaign=self.campaign, name=name, is_own=False)

    def _write(
        self,
        row: OwnPower,
        original: Power,
        values: Values,
        amended: AmendedCatalogue,
        links: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        try:
            power = power_from(values, original)
        except ValueError as error:
            raise Refusal(f"{sentence(str(error))}.") from None
        # A skill that the campaign has since dropped may stay.
        allowed = {*amended.powers.get(power.name, original).skills, *self._force_skills}
        if strange := [skill for skill in power.skills if skill not in allowed]:
            raise Refusal(f"“{strange[0]}” is not a Force skill in this campaign.", code=Code.UNKNOWN_NAME)
        requires = links or _links(amended)
        for required in power.requires:
            if required not in requires:
                text = f"There is no power called “{required}” any more."
                raise Refusal(text, field="requires", code=Code.UNKNOWN_NAME)
            if loop := chain_between(requires, required, power.name):
                circle = " → ".join((power.name, *loop))
                text = f"The prerequisites would run in a circle: {circle}. Take one of these links out."
                raise Refusal(text, field="requires")
        row.patch = json.dumps(difference(values_of(original), values_of(power)))
        self._store(row)

    @staticmethod
    def _store(row: OwnPower) -> None:
        if row.patch != "{}" or row.secret or row.hidden:
            row.save()
        elif row.pk:
            row.delete()

    def _require_room(self, more: int) -> None:
        if more and (over := self.campaign.own_powers.filter(is_own=True).count() + more - MOST_OWN_POWERS) > 0:
            way_out = "Delete one first" if more == 1 else f"Leave out or delete {over} first"
            raise Refusal(f"A campaign has at most {MOST_OWN_POWERS} powers of its own. {way_out}.", code=Code.LIMIT)

    def _require_free(self, name: str, amended: AmendedCatalogue) -> None:
        if not (letters := spelling(name)):
            raise Refusal("A name needs a letter or a digit.", field="name")
        for power in amended.powers.values():
            if letters in map(spelling, (power.name, *power.aliases)):
                whose = "this campaign's own" if power.source == SOURCE else "the built-in"
                text = f"That already means {whose} {power.name}. Edit that, or rename this."
                raise Refusal(text, field="name", code=Code.NAME_TAKEN)
        self.campaign.own_powers.filter(name=name, is_own=False).delete()  # it amended a built-in that is gone


def _links(amended: AmendedCatalogue) -> dict[str, tuple[str, ...]]:
    return {name: power.requires for name, power in amended.powers.items()}


def _news(before: Catalogue, after: Catalogue, unspoken: frozenset[str]) -> Iterator[str]:
    if added := [name for name in after if name not in before]:
        yield f"New to the campaign's powers: {listed(added)}."
    if gone := [name for name in before if name not in after and name not in unspoken]:
        yield f"No longer among the campaign's powers: {listed(gone)}."
    if changed := [name for name, power in after.items() if before.get(name, power) != power]:
        yield f"The rules changed for {listed(changed)}."
