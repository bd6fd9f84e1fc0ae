from django.urls import path

from exchange.views import archives

urlpatterns = [
    path("characters/<int:character_id>/bring-notes/", archives.bring_notes, name="bring_notes"),
    path("campaigns/<int:campaign_id>/move-in/", archives.upload, name="import_character"),
    path("campaigns/<int:campaign_id>/moved/", archives.moved, name="moved"),
    path("move-in/", archives.upload, name="import_campaign"),
    path("move-in/<int:arrival_id>/", archives.arrival, name="arrival"),
    path("move-in/<int:arrival_id>/decline/", archives.decline, name="decline_arrival"),
    path("move-in/<int:arrival_id>/discard/", archives.discard, name="discard_arrival"),
]
