"""A campaign's own species and templates, and its corrections of the built-in ones."""

from django.db import models
from django.db.models.functions import Lower


class OwnRow(models.Model):
    name = models.CharField(max_length=50)
    row = models.JSONField(help_text="With the columns of the built-in table, so that one reader serves both.")

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint("campaign", Lower("name"), name="one_%(class)s_a_name")]

    def __str__(self) -> str:
        return self.name


class OwnSpecies(OwnRow):
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="own_species")


class OwnTemplate(OwnRow):
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="own_templates")
