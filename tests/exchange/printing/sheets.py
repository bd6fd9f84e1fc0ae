"""Sheets that are worth sharing, and a way to read a PDF."""

from io import BytesIO

from PIL import Image
from pypdf import PdfReader

from characters.models import Armor, Item, Portrait, Weapon
from characters.sheet.story import PASSAGES, Story
from d6.dice import code
from d6.difficulty import Level
from d6.gear import parse_damage, parse_ranges
from powers import tables
from powers.catalogue import built_in


def master(table, name="Master Oren Dace", **kwargs):
    """Forty skills and sixty powers, with gear."""
    plain = [name for name, skill in tables.skills().items() if not skill.advanced]
    skills = {name: code(10 + index % 14) for index, name in enumerate([*plain[::2][:36], "first aid", "blaster"])}
    skills |= {"blaster: heavy blaster pistol": "8D+2", "languages: shyriiwook": "9D", "first aid": "5D"}
    ratings = {"control": "11D+2", "sense": "10D", "alter": "9D+1", "skills": skills | {"medicine": "2D"}}
    points = {"cp": 31, "fp": 6, "dsp": 1, "credits": 12_500}
    character = table.character(name, **ratings | points | {"powers": list(built_in())[:60]} | kwargs)
    equip(character)
    return character


def equip(character):
    blaster = Weapon(character=character, name="Heavy Blaster Pistol", skill="blaster", ammo=25)
    blaster.damage, blaster.ranges = parse_damage("5D"), parse_ranges("3-7/25/50")
    blaster.save()
    blade = Weapon(character=character, name="Vibroblade", skill="melee combat", difficulty=Level.MODERATE)
    blade.damage = parse_damage("STR+3D max 6D+2")
    blade.save()
    Armor.objects.create(character=character, name="Blast Vest", physical=3, energy=1, penalties={"dexterity": 3})
    Item.objects.create(character=character, name="Medpac", quantity=2)
    Item.objects.create(character=character, name="Comlink", notes="cracked")


def write(table, character, by=None, **passages):
    story = Story(character, table.campaign.member(by or table.gm))
    for key, words in passages.items():
        story.write(PASSAGES[key], words)


def hang_portrait(table, character):
    Image.radial_gradient("L").save(file := BytesIO(), "PNG")
    Portrait.objects.set_portrait(character, file, by=table.gm)


def pages(pdf):
    return PdfReader(BytesIO(pdf)).pages


def squeezed(text):
    """Lines break and words are spaced as the page needs, and headings are in capitals."""
    return "".join(text.replace("\u200b", "").split()).casefold()


def words_in(pdf):
    return squeezed("".join(page.extract_text() for page in pages(pdf)))
