from django.urls import path

from characters.views import own_powers, powers

urlpatterns = [
    path("characters/<int:character_id>/tree/", powers.character_tree, name="character_tree"),
    path("campaigns/<int:campaign_id>/tree/", powers.campaign_tree, name="campaign_tree"),
    path("campaigns/<int:campaign_id>/powers/", powers.campaign_powers, name="campaign_powers"),
    # Not <slug:>, which is ASCII only: a GM may name a power in any script.
    path("campaigns/<int:campaign_id>/powers/<str:slug>/", powers.campaign_power, name="campaign_power"),
    path("campaigns/<int:campaign_id>/powers/<str:slug>/edit/", own_powers.edit_power, name="edit_power"),
    path("campaigns/<int:campaign_id>/new-power/", own_powers.new_power, name="new_power"),
    path("campaigns/<int:campaign_id>/rule-on-power/", own_powers.rule_on_power, name="rule_on_power"),
]
