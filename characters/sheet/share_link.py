from django.db import models
from django.urls import reverse

from campaigns.models import Member, User
from campaigns.models.invitation import new_token
from characters.sheet.character import Character


class ShareLinkManager(models.Manager["ShareLink"]):
    def make(self, character: Character, *, by: User) -> "ShareLink":
        """A character has one link at a time, so that whoever answers for the sheet can see all that is out."""
        with character.changing(by) as member:
            character.require_manager(member)
            character.require_accepted()
            if (link := self.filter(character=character).first()) and not link.works:
                link.delete()
            return self.get_or_create(character=character, defaults={"maker": member, "owner": character.owner})[0]

    def revoke(self, character: Character, *, by: User) -> None:
        with character.changing(by) as member:
            character.require_manager(member)
            self.filter(character=character).delete()


class ShareLink(models.Model):
    """Lets whoever has it read a sheet, while its maker could make it again and the character has the same player."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="share_links")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    maker = models.ForeignKey(Member, models.CASCADE, related_name="+")
    owner = models.ForeignKey(
        Member, models.CASCADE, null=True, related_name="+", help_text="Leaving hands the character to the GM."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ShareLinkManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character"], name="one_share_link_each")]

    def __str__(self) -> str:
        return f"Link to {self.character}"

    def get_absolute_url(self) -> str:
        return reverse("shared_sheet", args=[self.token])

    @property
    def works(self) -> bool:
        character, maker = self.character, self.maker
        return maker.user.may_sign_in and character.is_managed_by(maker) and character.owner_id == self.owner_id

    def is_shown_to(self, member: Member) -> bool:
        """Another GM who knew the address of a hidden character would still know it as a player."""
        return member == self.maker or self.character.kind == Character.Kind.PLAYER
