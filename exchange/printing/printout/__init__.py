"""A sheet as it leaves the site, on paper or by a link. Either may be passed on, so neither holds anyone's notes."""

from campaigns.games import GameName
from campaigns.models import Member, Role
from characters.models import Character
from characters.sheet.story import COUNT, OPEN_TO_ALL, Story
from d6.words import listed
from exchange.printing.printout import d6, mettle
from exchange.printing.printout.parts import Passage, Printout

BODIES = {GameName.D6: d6.body, GameName.METTLE: mettle.body}


def printout(character: Character, reader: Member | None) -> Printout:
    """With no reader it is for the public, who see no account's name, and none of the GM's secrets."""
    # The party knows all that its own members hold, but not the secret powers or the training of a GM's character.
    in_full = character.kind == Character.Kind.PLAYER or bool(reader and reader.is_gm)
    story = open_story(character)
    quote = story.pop("quote", None)
    return Printout(
        name=character.name,
        byline=_byline(character, reader),
        dateline=f"{character.campaign}, day {character.campaign.day:,}",
        quote=quote.text if quote else "",
        body=BODIES[GameName(character.campaign.game)](character, in_full),
        story=[*(_teachers(character) if in_full else ()), *story.values()],
    )


def open_story(character: Character) -> dict[str, Passage]:
    """By key, the passages that are written and that any player may read."""
    story = Story(character, Member(campaign=character.campaign, role=Role.PLAYER))
    readings = [story[passage.key] for passage in (*OPEN_TO_ALL, COUNT) if story.may_read(passage)]
    return {each.passage.key: Passage(each.passage.label, each.text) for each in readings if each.text}


def _teachers(character: Character) -> list[Passage]:
    bonds = character.apprenticeships.open_for_study().select_related("teacher")
    names = {"Studies with": listed(str(bond.teacher) for bond in bonds), "Past teachers": character.past_teachers}
    return [Passage(label, text) for label, text in names.items() if text]


def _byline(character: Character, reader: Member | None) -> str:
    player = character.owner or character.player_name
    words = [character.subtitle]
    if character.kind != Character.Kind.PLAYER:
        words.append(character.get_kind_display())
    elif reader and player:
        words.append(f"played by {player}")
    if character.status == Character.Status.RETIRED:
        words.append("retired")
    return " · ".join(filter(None, words))
