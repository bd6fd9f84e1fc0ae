from django.urls import path

from characters.views import powers

urlpatterns = [
    path("characters/<int:character_id>/tree/", powers.character_tree, name="character_tree"),
    path("campaigns/<int:campaign_id>/tree/", powers.campaign_tree, name="campaign_tree"),
    path("campaigns/<int:campaign_id>/powers/", powers.campaign_powers, name="campaign_powers"),
    # Not <slug:>, which is ASCII only: a GM may name a power in any script.
    path("campaigns/<int:campaign_id>/powers/<str:slug>/", powers.campaign_power, name="campaign_power"),
]
