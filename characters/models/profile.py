from django.db import models


class Profile(models.Model):
    character = models.OneToOneField("characters.Character", models.CASCADE, related_name="profile")


class PrivateNote(models.Model):
    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="private_notes")
