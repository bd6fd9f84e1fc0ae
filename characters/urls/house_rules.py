from django.urls import path

from characters.views import house_rules

urlpatterns = [
    path("campaigns/<int:campaign_id>/rules/", house_rules.house_rules, name="house_rules"),
    path("campaigns/<int:campaign_id>/rules/try/", house_rules.try_house_rules, name="try_house_rules"),
    path("campaigns/<int:campaign_id>/rules/preset/", house_rules.apply_preset, name="apply_preset"),
]
