"""The GM's changes to the campaign's powers. They reach into sheets and queues, which is why they are here."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db.models import Q
from django.dispatch import Signal

from campaigns.models import User
from campaigns.refusal import Code, Refusal
from characters.creation.draft import Draft
from characters.creation.opening import Opening
from characters.house_rules.requoting import Requoting
from characters.plans.models import PinnedPlan
from characters.rules.own_powers import OwnPowers
from characters.sheet.character import Character
from characters.sheet.holdings import StatValue
from characters.sheet.ledger import RESTATEMENTS, Entry
from characters.training.models import Training
from d6.powers import spelling
from d6.stats import Kind
from d6.words import listed
from powers.models import OwnPower
from powers.own.catalogue import AmendedCatalogue, blank
from powers.own.values import Values, values_of

HELD = (Kind.POWER, Kind.PICKS)

renamed = Signal()  # a `campaign`'s own power has gone from its `old` name to a `new` one


class CampaignPowers(OwnPowers):
    def add(self, name: str, values: Values, *, by: User, secret: bool = False) -> None:
        with self._changing(by) as amended:
            self._require_room(1)
            self._require_free(name, amended)
            row = OwnPower(campaign=self.campaign, name=name, is_own=True, secret=secret)
            self._write(row, blank(name), values, amended)

    def change(self, name: str, values: Values, *, by: User, secret: bool | None = None, new_name: str = "") -> None:
        with self._changing(by) as amended:
            row = self._row(name, amended)
            row.secret = row.secret if secret is None else secret
            self._write(row, amended.original(name), values, amended)
            if new_name not in ("", name):
                self._rename(row, new_name, amended)

    def restore(self, name: str, *, by: User) -> None:
        """Go back to the built-in rules. A secret stays one."""
        with self._changing(by) as amended:
            if name in amended.unused:
                self.campaign.own_powers.filter(name=name).delete()
                return
            row, original = self._row(name, amended), amended.original(name)
            if row.is_own:
                text = f"{name} is this campaign's own, so there is no built-in to go back to."
                raise Refusal(text, code=Code.INVALID)
            self._write(row, original, values_of(original), amended)

    def keep_secret(self, name: str, secret: bool, *, by: User) -> None:
        with self._changing(by) as amended:
            row = self._row(name, amended)
            row.secret = secret
            self._store(row)

    def hide(self, name: str, hidden: bool, *, by: User) -> None:
        """Take a power out of the campaign, or bring it back. The GM's characters keep it for when it returns."""
        with self._changing(by) as amended:
            row = self._row(name, amended)
            if hidden and (party := self._holders(name, kind=Character.Kind.PLAYER)):
                text = f"{name} can't be hidden while it is on the sheet or in the queue of {listed(party)}."
                raise Refusal(text, "Take it off first, or change the power instead.", code=Code.IN_USE)
            row.hidden = hidden
            self._store(row)

    def delete(self, name: str, *, by: User) -> None:
        with self._changing(by) as amended:
            row = self._row(name, amended)
            self._require_unused(row, "deleted", "hide it")
            row.delete()
            self._relink(name, None)

    @contextmanager
    def _changing(self, by: User) -> Iterator[AmendedCatalogue]:
        with self.campaign.locked():
            requoting = Requoting(self.campaign)
            with super()._changing(by) as amended:
                yield amended
            requoting.tell_players(by)

    def _rename(self, row: OwnPower, name: str, amended: AmendedCatalogue) -> None:
        self._require_unused(row, "renamed", "keep the name", field="name")
        if spelling(name) != spelling(row.name):
            self._require_free(name, amended)
        old, row.name = row.name, name
        row.save()
        self._relink(old, name)
        Training.objects.filter(character__campaign=self.campaign, power=old).update(power=name)  # an undo may reopen
        renamed.send(OwnPower, campaign=self.campaign, old=old, new=name)
        for plan in PinnedPlan.objects.filter(character__campaign=self.campaign, powers__contains=[old]):
            plan.powers = _renamed(plan.powers, old, name)
            plan.save(update_fields=["powers"])
        for draft in Draft.objects.filter(author__campaign=self.campaign, raw_build__powers__contains=[old]):
            draft.build = replace(draft.build, powers=tuple(_renamed(draft.build.powers, old, name)))
            draft.save(update_fields=["raw_build"])

    def _relink(self, old: str, new: str | None) -> None:
        """Point the powers that required `old` at its new name, or at nothing."""
        for row in self.campaign.own_powers.all():
            patch = json.loads(row.patch)
            if patch.get("requires", {}).pop(old, None):
                patch["requires"] |= {new: True} if new else {}
                row.patch = json.dumps({key: value for key, value in patch.items() if value != {}})
                self._store(row)

    def _require_unused(self, row: OwnPower, done: str, way_out: str, field: str | None = None) -> None:
        """Sheets, queues and ledgers store a power's name, and no entry of a ledger is ever rewritten."""
        if not row.is_own:
            raise Refusal(f"A built-in power can't be {done}. Hide it, and add one of your own.", field=field)
        if holders := self._holders(row.name):
            text = f"{row.name} can't be {done} while it is on the sheet or in the queue of {listed(holders)}."
            raise Refusal(text, f"Take it off first, or {way_out}.", field=field, code=Code.IN_USE)
        if entry := self.entry_naming(row.name):
            text = f"{row.name} can't be {done}, because {entry.character}'s ledger names it."
            raise Refusal(text, f"You can only {way_out}.", field=field, code=Code.IN_USE)

    def entry_naming(self, name: str) -> Entry | None:
        """The first on the party's ledgers, which every player can read."""
        entries = Entry.objects.filter(character__campaign=self.campaign, character__kind=Character.Kind.PLAYER)
        known, picked = (Q(raw_changes__contains=[[kind, name]]) for kind in HELD)
        steps = Training.objects.filter(character__campaign=self.campaign, power=name)
        # Only a step or a restatement writes a power. Each half has an index, which one filter would not use.
        restated = entries.filter(known | picked, kind__in=RESTATEMENTS).order_by()
        return restated.union(entries.filter(training__in=steps).order_by()).order_by("created_at", "id").first()

    def _holders(self, name: str, **which: str) -> list[str]:
        """Who knows a power, has paid or asked for it, or has it on a sheet that is yet to be accepted."""
        waiting = Opening.objects.filter(character__status__in=[Character.Status.DRAFT, Character.Status.SUBMITTED])
        entered = [
            opening.character_id
            for opening in waiting.filter(character__campaign=self.campaign)
            if any(stat.kind in HELD and stat.name == name for stat in opening.numbers.stats)
            or (opening.under_way and opening.under_way.step.power == name)
        ]
        holds = (
            Q(pk__in=StatValue.objects.filter(kind__in=HELD, name=name).values("character"))
            | Q(pk__in=Training.objects.open().filter(power=name).values("character"))
            | Q(pk__in=entered)
        )
        return [character.name for character in self.campaign.characters.filter(holds, **which)]


def _renamed(names: Iterable[str], old: str, new: str) -> list[str]:
    """In the catalogue's order, which is the order of a goal."""
    return sorted({new if name == old else name for name in names}, key=str.casefold)
