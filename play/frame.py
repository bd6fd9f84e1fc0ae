"""What is around every page of a campaign: the character in the top bar, and the tabs."""

from functools import cached_property

from campaigns.models import Member
from characters.models import Character
from characters.training.news import News
from play.models import Move

CHARACTERS_TABS = (
    *("sheet", "force", "train", "gear", "story", "journal", "plan", "ledger"),
    *("character_tree", "history", "share", "manage"),
)


class Frame:
    def __init__(self, member: Member, tab: str, shown: Character | int | None) -> None:
        """`shown` is the page's own character. A page that fetches only its frame gives the id."""
        self.member, self._shown = member, shown if tab in CHARACTERS_TABS else None

    @cached_property
    def character(self) -> Character | None:
        """The page's own, or else a player's. A GM's other pages are about the whole table."""
        member, shown = self.member, self._shown
        if isinstance(shown, int):
            shown = member.campaign.characters.filter(pk=shown).first()
        if shown and shown.is_visible_to(member):
            return shown
        return self.own if member.campaign.solo or not member.is_gm else None

    @cached_property
    def own(self) -> Character | None:
        return self.member.campaign.characters.party().filter(owner=self.member).first()

    @property
    def revision(self) -> int:
        """It differs whenever the top bar might. Only what players may see moves a character's own."""
        return self.member.campaign.gm_revision if self.member.is_gm or not self.character else self.character.revision

    @cached_property
    def news(self) -> News | None:
        """Only for the one who plays the character."""
        character = self.character
        plays = character and character.owner_id == self.member.pk and character.is_active
        return News(character, self.member) if character and plays and self.member.campaign.offers("force") else None

    def awaited(self) -> list[Character]:
        """Those of the member's own characters who have yet to react to an attack."""
        moves = Move.objects.filter(campaign=self.member.campaign_id, waiting=True)
        keys = [key for each in moves.values_list("scene__waiting", flat=True) if each for key in each.values()]
        own = self.member.campaign.characters.active().filter(owner=self.member)
        return list(own.filter(pk__in=[key for key in keys if key.isdecimal()]))
