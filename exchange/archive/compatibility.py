"""How a character from elsewhere fits this campaign's rules. Where both have a rule by one name, ours stands."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from campaigns.models import Campaign
from campaigns.refusal import Code, Refusal
from characters.house_rules.tables import MOST_FORCE_SKILLS
from characters.models import Character, Currency, Training
from characters.rules.lore import lore
from characters.rules.own_powers import MOST_OWN_POWERS
from characters.rules.rulebook import rulebook
from characters.sheet.game import game_of
from characters.training.lookahead import Place
from characters.training.models import Queue
from d6.house_rules import HouseRules
from d6.powers import Catalogue, slugify, spelling
from d6.settings import SETTINGS
from d6.stats import HELD, Kind
from d6.training import Advance
from d6.training.steps import ABOUT_THE_TEACHER
from d6.words import counted, listed
from exchange.archive.document import Archive
from exchange.archive.table import Row
from powers import tables

NOUNS = {"own_skills": "skills", "own_species": "species", "own_powers": "powers"}


class DryRun:
    """A character that is stored only for as long as it takes to show it to a GM. `added` is as from `new_rules`."""

    def __init__(self, character: Character, remarks: list[str], added: dict[str, list[Row]]) -> None:
        self.character, self.remarks = character, remarks
        game, balances = game_of(character.campaign), character.balances()
        self.balances = {currency: balances[currency] for currency in game.currencies if balances[currency]}
        self.new_powers = [lore(character.campaign).amended.powers[row["name"]] for row in added["own_powers"]]
        self.new_species = [tables.read_species(row["row"]) for row in added["own_species"]]
        self.gear = list(map(str, (*character.weapons.all(), *character.armors.all(), *character.items.all())))
        stats = sorted(character.sheet().stats.items())
        by_kind = (
            [str(stat) if kind in HELD else f"{stat} {stat.show(value)}" for stat, value in stats if stat.kind == kind]
            for kind in game.stat_types
        )
        self.stats = list(filter(None, by_kind))


def new_rules(archive: Archive, campaign: Campaign) -> dict[str, list[Row]]:
    """The file's own skills, species and powers that the campaign lacks, by table."""
    book = rulebook(campaign)
    skills, species = (set(map(slugify, names)) for names in ((*book.skills, *book.force_skills), book.species))
    every_power = lore(campaign).amended.powers.values()
    powers = {spelling(name) for power in every_power for name in (power.name, *power.aliases)}
    new = {
        "own_skills": [row for row in archive["own_skills"] if slugify(row["name"]) not in skills],
        "own_species": [row for row in archive["own_species"] if slugify(row["name"]) not in species],
        "own_powers": [row for row in archive["own_powers"] if row["is_own"] and spelling(row["name"]) not in powers],
    }
    if new["own_powers"] and campaign.own_powers.filter(is_own=True).count() + len(new["own_powers"]) > MOST_OWN_POWERS:
        text = f"That would take {campaign} past its limit of {MOST_OWN_POWERS} powers of its own."
        raise Refusal(text, code=Code.LIMIT)
    if len(book.force_skills) + sum(row["attribute"] == "force" for row in new["own_skills"]) > MOST_FORCE_SKILLS:
        text = f"That would take {campaign} past its limit of {MOST_FORCE_SKILLS} Force skills."
        raise Refusal(text, code=Code.LIMIT)
    return new


def respelled(archive: Archive, campaign: Campaign) -> Archive:
    """With this campaign's spelling of the own powers and species that both have. Sheets name them exactly."""
    ours = Catalogue(lore(campaign).amended.powers.values())
    theirs = {row["name"] for table in ("own_powers", "stats") for row in archive[table]}
    found = {row["name"]: ours.find(row["name"]) for row in archive["own_powers"]}
    names = {name: power.name for name, power in found.items() if power and power.name not in theirs}
    species = {slugify(name): name for name in rulebook(campaign).species} if archive["own_species"] else {}

    def named(kind: str, name: str) -> str:
        return names.get(name, name) if kind in (Kind.POWER, Kind.PICKS) else name

    changes: dict[str, Callable[[Row], Row]] = {
        "characters": lambda row: {"species": species.get(slugify(row["species"]), row["species"])},
        "stats": lambda row: {"name": named(row["kind"], row["name"])},
        "entries": lambda row: {"changes": [[kind, named(kind, name), *rest] for kind, name, *rest in row["changes"]]},
        "training": lambda row: {"power": named(Kind.POWER, row["power"])},
        "plans": lambda row: {"powers": [named(Kind.POWER, name) for name in row["powers"]]},
    }
    if not (names or species):
        return archive
    rows = {table: [row | change(row) for row in archive[table]] for table, change in changes.items()}
    return replace(archive, rows=archive.rows | rows)


def remarks_on_rules(archive: Archive, campaign: Campaign) -> Iterator[str]:
    """For a GM, before the character is stored: these speak of secret powers too."""
    for table, new in new_rules(archive, campaign).items():
        added = [row["name"] for row in new]
        if added:
            yield f"Added to this campaign's own {NOUNS[table]}: {listed(added)}."
        if duplicates := [row["name"] for row in archive[table] if row["name"] not in added]:
            yield f"This campaign has {listed(duplicates)} too. Its rules apply, and not those in the file."
    archive = respelled(archive, campaign)
    held = {row["name"] for row in archive["stats"] if row["kind"] in ("power", "picks")}
    held |= {step["power"] for step in archive["training"] if step["power"]}
    if secrets := sorted(held & lore(campaign).unfound):
        yield f"As the party's, this character would give away the secret of {listed(secrets)}."


def remarks_on_sheet(character: Character) -> Iterator[str]:
    """For a GM, once it is stored."""
    book = rulebook(character.campaign, with_secrets=True)
    if missing := [name for name in character.sheet().powers if name not in book.powers]:
        yield f"Not among this campaign's powers, so on the sheet but of no use: {listed(missing)}."
    for fall in (falls := character.questions.all()):
        yield f"A roll to fall comes along, for you to settle: {fall}"
    if not falls and (withheld := character.balances()[Currency.WITHHELD]):
        yield f"It has {withheld} CP withheld for a roll to fall that the file lacks, so accepting it pays them."
    if (running := character.campaign.running_adventure()) and (days := character.balances()[Currency.DAYS]):
        yield f"It brings {counted(days, 'unused day')}, and can train in them although {running} is running."
    if character.trainings.open().exists():
        for place in Queue(character).places:
            yield " ".join(_terms(place, book.rules))


def _terms(place: Place[Training], rules: HouseRules) -> Iterator[str]:
    """A step brings its own terms, which no line of the ledger shows. So say where they differ from ours."""
    step = place.training
    stage = "paid for" if step.is_approved else "asked for, and not approved"
    yield f"Training under way: {step}, {stage}, at day {step.days_done} of {step.days}."
    if step.price != place.quote.price:
        yield f"Its price in the file is {step.price}, and here it would be {place.quote.price}."
    counted = {reason.rule for reason in place.reasons} | ABOUT_THE_TEACHER
    if waived := [reason.fault for reason in place.quote.reasons if reason.rule not in counted]:
        yield f"It is let off these rules: {' '.join(waived)}"
    applies = {"attribute_roll": step.kind == Advance.ATTRIBUTE, "pick_per_skill": step.step.takes_a_pick}
    for name, value in step.paid_under.items():
        if step.is_approved and applies[name] and value != getattr(rules, name):
            theirs = SETTINGS[name].words(replace(rules, **step.paid_under))
            yield f"It keeps another table's house rule. {SETTINGS[name].label}: {theirs.lower()}."
    if step.is_approved and step.parts:
        yield f"Cancelling it would give back the {Currency.CREDITS.amount(step.parts)} of its parts."
    if step.teacher:
        yield "It will wait for another teacher, or for its student to go on alone."
