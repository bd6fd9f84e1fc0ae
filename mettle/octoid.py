"""The game's one creature. Its author gave it no numbers, so these are only an example."""

from itertools import chain, count

from campaigns.models import Campaign, User
from characters.models import Character
from characters.sheet.story import PASSAGES, Story
from mettle.creation import create
from mettle.sheet import Sheet, skill, talent, trait

SHEET = Sheet(
    "Octoid (example)",
    {
        trait("Strength"): 7,
        trait("Dexterity"): 12,
        trait("Intelligence"): 6,
        trait("Mettle"): 9,
        talent("Melee"): 1,
        talent("Subterfuge"): 1,
        skill("Stunning gaze", "Marksmanship"): 2,
        skill("Latching on", "Melee"): 3,
    },
)
STORY = {
    "description": (
        "A swollen head with one great eye, carried on eight nimble arms. Underneath, where the arms meet, is a "
        "three-toothed mouth. Rouse it, and its greenish-yellow hide glows and turns half clear. Few have seen one."
    ),
    "abilities": (
        "The game gives the octoid no numbers. These are an example: change them freely.\n\n"
        "Gaze: a faint red ray from the eye leaves its target stunned.\n"
        "Puppeteer: it goes for the head. Whoever it gets a good grip on fights for it, and is digested with acid "
        "when the fighting is over.\n"
        "Movement: it floats, though it runs far faster.\n"
        "Hardy: neither cold nor vacuum harms it.\n"
        "Weakness: water burns it."
    ),
}


def add_octoid(campaign: Campaign, *, by: User) -> Character:
    with campaign.locked():
        taken = set(campaign.characters.values_list("name", flat=True))
        names = chain([SHEET.name], (f"Octoid {number} (example)" for number in count(2)))
        sheet = Sheet(next(name for name in names if name not in taken), SHEET.stats)
        octoid = create(campaign, sheet, by=by, kind=Character.Kind.CREATURE)
        story = Story(octoid, campaign.member(by))
        for key, words in STORY.items():
            story.write(PASSAGES[key], words)
        return octoid
