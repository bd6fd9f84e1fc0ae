"""The GM's changes to a campaign's species, templates and skills. None may strand what a character has."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

from django.db.models import Manager

from campaigns.models import Campaign, Event, User
from campaigns.refusal import Code, Refusal
from characters.creation.draft import Draft
from characters.creation.opening import Opening
from characters.house_rules.skill_uses import uses_of
from characters.rules.models import THE_FORCE
from characters.rules.rulebook import rulebook, templates
from characters.sheet.character import ACCEPTED
from characters.sheet.holdings import stats_of
from d6.powers import FORCE_SKILLS, slugify
from d6.rulebook import Rulebook
from d6.sheet import Sheet
from d6.skills import parse_needs
from d6.species import BONUS_TARGETS
from d6.stats import ATTRIBUTES, Kind, Stat, parent_skill
from d6.words import listed, sentence
from powers import tables

MOST_ROWS = 500
MOST_FORCE_SKILLS = 20
ON_EVERY_SHEET = (*FORCE_SKILLS, *ATTRIBUTES, "sensitive")  # a form's `force_sensitive` is no Force skill


class OwnTable(StrEnum):
    SPECIES = "species"
    TEMPLATE = "template"
    SKILL = "skill"

    @property
    def built_in(self) -> Mapping[str, object]:
        readers = {
            OwnTable.SPECIES: tables.species(),
            OwnTable.TEMPLATE: tables.templates(),
            OwnTable.SKILL: tables.skills(),
        }
        return readers[self]


class CampaignTables:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    def rows(self, table: OwnTable) -> Manager[Any]:
        campaign = self.campaign
        managers: dict[OwnTable, Manager[Any]] = {
            OwnTable.SPECIES: campaign.own_species,
            OwnTable.TEMPLATE: campaign.own_templates,
            OwnTable.SKILL: campaign.own_skills,
        }
        return managers[table]

    def save_species(self, row: tables.Row, *, by: User, new: bool = False) -> None:
        with self._changing(by) as book:
            known = (*book.skills, *BONUS_TARGETS)
            _require_known((parent_skill(b.to) for b in tables.read_species(row).bonuses), known, "special_abilities")
            self._save(OwnTable.SPECIES, row["name"], {"row": row}, by, new)

    def save_template(self, row: tables.Row, *, by: User, new: bool = False) -> None:
        with self._changing(by) as book:
            template = tables.read_template(row)
            if template.species not in ("", *book.species):
                text = f"This campaign has no species called “{template.species}”."
                raise Refusal(text, field="species", code=Code.UNKNOWN_NAME)
            _require_known(template.force_skills, book.force_skills, "force_skills")
            _require_known(template.suggested_skills, book.skills, "suggested_skills")
            self._save(OwnTable.TEMPLATE, template.name, {"row": row}, by, new)

    def save_skill(
        self, name: str, attribute: str, *, by: User, advanced: bool = False, needs: str = "", new: bool = False
    ) -> None:
        """With the attribute `force`, it is a rediscovered Force skill."""
        with self._changing(by) as book:
            if slugify(name) in ON_EVERY_SHEET:
                text = f"“{name}” is on every sheet already. Choose another name."
                raise Refusal(text, field="name", code=Code.NAME_TAKEN)
            if attribute == THE_FORCE:
                _check_force_skill(name, advanced, book)
            if needs and not advanced:
                raise Refusal("Only an advanced skill has prerequisites. Tick it, or clear these.", field="needs")
            _require_known(_needed_skills(needs), book.skills, "needs")
            self._save(OwnTable.SKILL, name, {"attribute": attribute, "advanced": advanced, "needs": needs}, by, new)
            self._check_skill(name, book)

    def remove(self, table: OwnTable, name: str, *, by: User) -> None:
        """Take away an addition, or go back from a correction to the built-in row."""
        with self._changing(by) as book:
            if not self.rows(table).filter(name=name).delete()[0]:
                raise Refusal(f"This campaign has no {table} of its own called “{name}”.", code=Code.UNKNOWN_NAME)
            if table == OwnTable.SKILL:
                self._check_skill(name, book)
            elif name not in table.built_in:
                _refuse_if_used(name, self._users_of(table, name), "it can't be removed")
            what = "went back to the built-in" if name in table.built_in else "removed the"
            self.campaign.chronicle(Event.Kind.RULES_CHANGED, f"The GM {what} {table} {name}.", by=by)

    @contextmanager
    def _changing(self, by: User) -> Iterator[Rulebook]:
        """Yield the rulebook as it was. A change is made and then checked: a refusal rolls it back."""
        with self.campaign.changing_for_all(by) as write:
            book = rulebook(self.campaign)
            write.changes_tables()
            yield book

    def _save(self, table: OwnTable, name: str, values: Mapping[str, object], by: User, new: bool) -> None:
        own = list(self.rows(table).values_list("name", flat=True))
        twin = next((other for other in (*table.built_in, *own) if slugify(other) == slugify(name)), None)
        if twin and (new or twin != name):
            text = f"There is a {table} called “{twin}” already. Correct it, or rename this."
            raise Refusal(text, field="name", code=Code.NAME_TAKEN)
        if name not in own and len(own) >= MOST_ROWS:
            text = f"A campaign adds or corrects at most {MOST_ROWS} rows of a table. Remove one first."
            raise Refusal(text, code=Code.LIMIT)
        self.rows(table).update_or_create(name=name, defaults=values)
        text = f"The GM {'corrected' if twin else 'added'} the {table} {name}."
        self.campaign.chronicle(Event.Kind.RULES_CHANGED, text, by=by)

    def _check_skill(self, name: str, before: Rulebook) -> None:
        after = rulebook(self.campaign)
        kind = _kind_of(name, after)
        if kind != _kind_of(name, before):
            # A sheet that is still with the GM may name a skill that the campaign lacks.
            uses = uses_of(name, self.campaign, before)
            stranded = [use.where for use in uses if use.kind != kind]
            powers = rulebook(self.campaign, with_secrets=True).powers.values()
            stranded += [f"the power {power.name}" for power in powers if name in power.skills]
            becomes = {Kind.SKILL: "an ordinary skill", Kind.ADVANCED: "advanced", Kind.FORCE: "a Force skill"}
            _refuse_if_used(name, stranded, f"it can't become {becomes[kind]}" if kind else "it can't be removed")
        elif (attribute := after.attribute_of(stat := Stat(Kind.SKILL, name))) != before.attribute_of(stat):
            # A sheet holds a skill's total, which would then be worse than having no training at all.
            below = (f"{sheet.name}'s sheet" for sheet in self._sheets_with(name) if _is_below(sheet, name, attribute))
            if places := _at_most_five(below):
                text = f"{sentence(name)} would be below {str(attribute).title()} on {places}. Correct it there first."
                raise Refusal(text, field="attribute", code=Code.IN_USE)
        if stuck := _out_of_reach(after):
            text = f"Nobody could then meet the prerequisites of {listed(stuck)}. Change what is needed first."
            raise Refusal(text, field="needs")

    def _sheets_with(self, skill: str) -> list[Sheet]:
        """Those that may have it, with all that wait for the GM."""
        holders = self.campaign.characters.filter(stat_rows__name__startswith=skill).distinct()
        stats = stats_of([holder.pk for holder in holders])
        waiting = Opening.objects.filter(character__campaign=self.campaign).exclude(character__status__in=ACCEPTED)
        return [
            *(Sheet(holder.name, stats[holder.pk]) for holder in holders),
            *(opening.sheet() for opening in waiting.select_related("character")),
        ]

    def _users_of(self, table: OwnTable, name: str) -> list[str]:
        campaign = self.campaign
        drafts = Draft.objects.filter(author__campaign=campaign).select_related("author__user")
        if table == OwnTable.TEMPLATE:
            return [f"a draft of {draft.author}'s" for draft in drafts.filter(template=name)]
        return [
            *(f"{sheet}'s sheet" for sheet in campaign.characters.all() if slugify(sheet.species) == slugify(name)),
            *(f"a draft of {draft.author}'s" for draft in drafts if slugify(draft.build.species) == slugify(name)),
            *(f"the template {other.name}" for other in templates(campaign).values() if other.species == name),
        ]


def _check_force_skill(name: str, advanced: bool, book: Rulebook) -> None:
    if name in tables.skills():
        raise Refusal(f"“{name}” is an ordinary skill. Give the Force skill a name of its own.", field="attribute")
    if advanced:
        raise Refusal("A Force skill trains as control does, and can't be advanced. Untick this.", field="advanced")
    if name not in book.force_skills and len(book.force_skills) >= MOST_FORCE_SKILLS:
        raise Refusal(f"A campaign has at most {MOST_FORCE_SKILLS} Force skills. Remove one first.", code=Code.LIMIT)


def _needed_skills(needs: str) -> list[str]:
    try:
        return [skill for need in parse_needs(needs) for skill, _ in need.options]
    except ValueError as error:
        raise Refusal(str(error), field="needs") from None


def _require_known(names: Iterable[str], known: Iterable[str], field: str) -> None:
    if unknown := sorted(set(names) - set(known)):
        quoted = listed((f"“{name}”" for name in unknown), "or")
        text = f"This campaign has no skill called {quoted}. Check the spelling, or add it first."
        raise Refusal(text, field=field, code=Code.UNKNOWN_NAME)


def _kind_of(name: str, book: Rulebook) -> Kind | None:
    if name in book.force_skills:
        return Kind.FORCE
    return Kind(book.skills[name].stat.kind) if name in book.skills else None


def _out_of_reach(book: Rulebook) -> list[str]:
    """Skills whose prerequisites run in a circle, or rest on skills that are gone."""
    reached: set[str] = set()
    while more := {
        name
        for name, skill in book.skills.items()
        if name not in reached
        and all(sum(option in reached for option, _ in need.options) >= need.count for need in skill.needs)
    }:
        reached |= more
    return sorted(book.skills.keys() - reached)


def _is_below(sheet: Sheet, skill: str, attribute: str | None) -> bool:
    ratings = sheet.all(Kind.SKILL) | sheet.all(Kind.SPECIALIZATION)
    return any(pips < sheet.attribute(attribute or "") for name, pips in ratings.items() if parent_skill(name) == skill)


def _refuse_if_used(name: str, places: Iterable[str], outcome: str) -> None:
    if named := _at_most_five(places):
        raise Refusal(f"{sentence(name)} is used by {named}, so {outcome}. Take it off there first.", code=Code.IN_USE)


def _at_most_five(places: Iterable[str]) -> str:
    places = list(dict.fromkeys(places))
    return listed(places if len(places) <= 5 else [*places[:4], f"{len(places) - 4} more"])
