from django.db import models


class Portrait(models.Model):
    character = models.OneToOneField("characters.Character", models.CASCADE, related_name="portrait")
