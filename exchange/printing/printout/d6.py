"""The body of a Star Wars D6 sheet."""

from collections.abc import Iterator

from characters.models import Character, Currency, Training, Weapon
from characters.rules import layout as layouts
from characters.rules.layout import Layout
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook
from characters.training.lookahead import Place
from characters.training.models import Queue
from d6.dice import code
from d6.stats import Kind
from d6.words import counted, sentence
from d6.wounds import Wound
from exchange.printing.printout.cards import card, common_tables
from exchange.printing.printout.parts import Block, Body, Box, Figure, Grid, Line, Panel, Passage, Row, Track
from play.models import State


def body(character: Character, in_full: bool) -> Body:
    queue = Queue(character)
    layout = Layout(queue.sheet, queue.book if in_full else rulebook(character.campaign))
    known = [each for each in layout.powers if in_full or each.power]
    powers = [each.power for each in known if each.power and layout.sheet.knows(each.name)]
    changed = lore(character.campaign).amended.changed
    tables = [*_gear(character, layout), *([_training(queue)] if in_full else [])]
    abilities = "\n".join(layout.species_abilities)
    return Body(
        figures=_points(queue, layout) if character.is_living else (),
        tracks=[_wounds(character)] if character.is_living else (),
        blocks=[Block(b.attribute.label, b.attribute.shown, [_skill(row) for row in b.skills]) for b in layout.blocks],
        panels=[_force(layout, known)] if layout.has_force else (),
        tables=[table for table in tables if table.rows],
        notes=[Passage(f"{character.species} abilities", abilities)] if abilities else (),
        cards=[card(power, changed=power.name in changed) for power in powers],
        card_tables=common_tables(powers) if powers else (),
    )


def _points(queue: Queue, layout: Layout) -> list[Figure]:
    def figure(currency: Currency) -> Figure:
        amount = queue.balances[currency]
        return Figure(currency.label, f"{amount:,}", "dark" if currency == Currency.DSP and amount else "")

    points = map(figure, (Currency.CP, Currency.DAYS, Currency.FP, Currency.DSP))
    unsettled = {"CP owed": queue.balances[Currency.OWED], "CP withheld": queue.balances[Currency.WITHHELD]}
    pending = (Figure(label, str(amount)) for label, amount in unsettled.items() if amount)
    return [*points, *pending, Figure("Move", layout.move.shown), figure(Currency.CREDITS)]


def _wounds(character: Character) -> Track:
    condition = State.of(character).condition
    levels = [Box(sentence(wound.label), wound is condition.wound) for wound in Wound if wound]
    return Track("Wounds", [Box("Stunned", bool(condition.stuns)), *levels])


def _skill(row: layouts.Row) -> Line:
    return Line(row.label, row.shown, _bonuses(row), inset=row.stat.kind == Kind.SPECIALIZATION, faint=not row.trained)


def _bonuses(row: layouts.Row) -> str:
    return ", ".join(f"+{code(pips)} from {advanced}" for advanced, pips in row.bonuses.items())


def _force(layout: Layout, known: list[layouts.KnownPower]) -> Panel:
    skills = [Figure(sentence(row.label), row.shown, row.stat.name) for row in layout.force_skills]
    powers = [
        Line(each.name, " ".join(skill[0].upper() for skill in each.power.skills) if each.power else "", each.note)
        for each in known
    ]
    return Panel("The Force · fallen to the dark side" if layout.sheet.fallen else "The Force", skills, powers)


def _gear(character: Character, layout: Layout) -> Iterator[Grid]:
    weapons = [_weapon(weapon, layout) for weapon in character.weapons.all()]
    yield Grid(["Weapons", "Skill", "Damage", "Range or difficulty", "Ammo"], weapons)
    armors = [
        Row(armor.name, [armor.protection, armor.hindrance, "yes" if armor.worn else "no"], armor.notes)
        for armor in character.armors.all()
    ]
    yield Grid(["Armor", "Protection", "Penalty", "Worn"], armors)
    yield Grid(["Equipment"], [Row(str(item), note=item.notes) for item in character.items.all()])


def _weapon(weapon: Weapon, layout: Layout) -> Row:
    skill = layout.weapon_skill(weapon.name, weapon.skill)
    reach = [f"{weapon.ranges} m"] if weapon.ranges else []
    if weapon.difficulty is not None:
        reach.append(weapon.get_difficulty_display())
    cells = [
        f"{skill.stat} {skill.shown} {_bonuses(skill)}".strip() if skill else weapon.skill,
        str(weapon.damage or ""),
        ", ".join(reach),
        "" if weapon.ammo is None else f"{weapon.ammo:,}",
    ]
    blade = f"{sentence(weapon.colour)} blade. " if weapon.colour else ""
    return Row(weapon.name, cells, f"{blade}{weapon.notes}".strip())


def _training(queue: Queue) -> Grid:
    return Grid(["In training", "Teacher", "Price", "Progress"], [_step(place) for place in queue.places])


def _step(place: Place[Training]) -> Row:
    step = place.training
    if not step.is_approved:
        price, progress = place.quote.price, "asked"
    else:
        price = step.price
        progress = f"{step.days_done} of {counted(step.days, 'day')}{', paused' if step.paused else ''}"
    pick = f"with {step.power}" if step.power and step.power != place.title else ""
    return Row(sentence(place.title), [str(step.teacher or "alone"), price, progress], pick)
