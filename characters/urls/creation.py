from django.urls import path

from characters.views import opening

urlpatterns = [
    path("campaigns/<int:campaign_id>/characters/new/", opening.enter_character, name="new_character"),
    path("campaigns/<int:campaign_id>/tables/", opening.enter_character, name="campaign_tables"),
]
