from hashlib import sha256
from typing import IO

from django.db import models
from django.urls import reverse

from campaigns.models import User
from characters.sheet.character import Character
from characters.sheet.pictures import shrink


class PortraitManager(models.Manager["Portrait"]):
    def get_queryset(self) -> models.QuerySet["Portrait"]:
        """A page needs a portrait's address, and not its bytes."""
        return super().get_queryset().defer("image")

    def set_portrait(self, character: Character, file: IO[bytes], *, by: User) -> None:
        image = shrink(file)  # before the lock, so that the table doesn't wait on a large photo
        with character.changing(by) as member:
            character.require_manager(member)
            self.filter(character=character).delete()
            self.create(character=character, image=image, digest=sha256(image).hexdigest()[:16])

    def remove_portrait(self, character: Character, *, by: User) -> None:
        with character.changing(by) as member:
            character.require_manager(member)
            self.filter(character=character).delete()


class Portrait(models.Model):
    """Kept in the database, so that one backup holds everything."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="portrait")
    image = models.BinaryField(help_text="A WebP.")
    digest = models.CharField(max_length=16, help_text="Part of its address, so that browsers may keep it.")

    objects = PortraitManager()

    class Meta:
        base_manager_name = "objects"

    def __str__(self) -> str:
        return f"Portrait of {self.character}"

    def get_absolute_url(self) -> str:
        return reverse("portrait", args=[self.character_id], query={"v": self.digest})
