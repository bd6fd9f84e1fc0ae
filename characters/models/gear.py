from django.db import models


class Weapon(models.Model):
    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="weapons")


class Armor(models.Model):
    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="armors")


class Item(models.Model):
    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="items")
