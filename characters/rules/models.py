"""A campaign's own species and templates, and its corrections of the built-in ones."""

from django.db import models
from django.db.models.functions import Lower

from d6.skills import Skill, parse_needs
from d6.stats import ATTRIBUTES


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


THE_FORCE = "force"


class OwnSkill(models.Model):
    """A skill that one campaign adds, or its correction of a built-in one."""

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="own_skills")
    name = models.CharField(max_length=50)
    attribute = models.CharField(
        max_length=20, choices=[*((name, name.title()) for name in ATTRIBUTES), (THE_FORCE, "The Force")]
    )
    advanced = models.BooleanField(default=False)
    needs = models.CharField(max_length=1000, blank=True, help_text="As `d6.skills.parse_needs` reads it.")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="one_own_skill_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_force_skill(self) -> bool:
        return self.attribute == THE_FORCE

    def as_skill(self) -> Skill:
        return Skill(self.name, self.attribute, self.advanced, parse_needs(self.needs))
