"""A sheet's words. They are read and written through `characters.sheet.story`, which knows who may see what."""

from django.db import models


class Profile(models.Model):
    character = models.OneToOneField("characters.Character", models.CASCADE, related_name="profile")
    quote = models.TextField(blank=True)
    description = models.TextField(blank=True)
    personality = models.TextField(blank=True)
    background = models.TextField(blank=True)
    objectives = models.TextField(blank=True)
    connections = models.TextField(blank=True)
    abilities = models.TextField(blank=True, help_text="Special abilities beyond the species' own.")
    kin = models.TextField(blank=True, help_text="Force-sensitive relatives.")
    introduction = models.TextField(blank=True, help_text="What their students are told of them.")
    midichlorians = models.PositiveIntegerField(null=True)
    count_is_secret = models.BooleanField(default=False, help_text="Then only a GM sees the midi-chlorian count.")
    gm_notes = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.character}'s profile"


class PrivateNote(models.Model):
    """It belongs to its author, and stays theirs alone when the character changes hands."""

    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="private_notes")
    author = models.ForeignKey("campaigns.User", models.CASCADE, related_name="+")
    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "author"], name="one_private_note_each")]

    def __str__(self) -> str:
        return f"{self.author}'s notes on {self.character}"
