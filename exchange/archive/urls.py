from django.urls import path

from exchange.archive import views

urlpatterns = [
    path("characters/<int:character_id>/export/", views.export_character, name="export_character"),
    path("campaigns/<int:campaign_id>/export/", views.export_campaign, name="export_campaign"),
    path("characters/<int:character_id>/bring-notes/", views.bring_notes, name="bring_notes"),
    path("campaigns/<int:campaign_id>/move-in/", views.upload, name="import_character"),
    path("campaigns/<int:campaign_id>/moved/", views.moved, name="moved"),
    path("move-in/", views.upload, name="import_campaign"),
    path("move-in/<int:arrival_id>/", views.arrival, name="arrival"),
    path("move-in/<int:arrival_id>/decline/", views.decline, name="decline_arrival"),
    path("move-in/<int:arrival_id>/discard/", views.discard, name="discard_arrival"),
]
