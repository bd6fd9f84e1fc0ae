"""A sheet as it leaves the site, on paper or by a link. Either may be passed on, so neither holds anyone's notes."""

from campaigns.models import Member, Role
from characters.models import Character
from characters.sheets.story import COUNT, OPEN_TO_ALL, Story
from exchange.printout import star_wars
from exchange.printout.parts import Passage, Printout


def printout(character: Character, reader: Member | None) -> Printout:
    """With no reader it is for the public, who see no account's name, and none of the GM's secrets."""
    story = open_story(character)
    quote = story.pop("quote", None)
    return Printout(
        name=character.name,
        byline=_byline(character, reader),
        dateline=f"{character.campaign}, day {character.campaign.day:,}",
        quote=quote.text if quote else "",
        body=star_wars.body(character, with_secrets=bool(reader and reader.is_gm)),
        story=list(story.values()),
    )


def open_story(character: Character) -> dict[str, Passage]:
    """By key, the passages that are written and that any player may read."""
    story = Story(character, Member(campaign=character.campaign, role=Role.PLAYER))
    readings = [story[passage.key] for passage in (*OPEN_TO_ALL, COUNT) if story.may_read(passage)]
    return {each.passage.key: Passage(each.passage.label, each.text) for each in readings if each.text}


def _byline(character: Character, reader: Member | None) -> str:
    player = character.owner or character.player_name
    words = [character.species]
    if character.kind != Character.Kind.PLAYER:
        words.append(character.get_kind_display())
    elif reader and player:
        words.append(f"played by {player}")
    if character.status == Character.Status.RETIRED:
        words.append("retired")
    return " · ".join(filter(None, words))
