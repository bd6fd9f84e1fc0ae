from django.urls import path

from campaigns.games import GameName
from campaigns.web.games import only_in
from exchange.cast import views

urlpatterns = [
    path("campaigns/<int:campaign_id>/cast/", views.cast, name="cast"),
    path("characters/<int:character_id>/tags/", views.tag_character, name="tag_character"),
    *only_in(
        GameName.D6,
        [
            path("campaigns/<int:campaign_id>/library/add/", views.add_to_library, name="add_to_library"),
            path("campaigns/<int:campaign_id>/library/use/", views.use_entry, name="use_entry"),
            path("campaigns/<int:campaign_id>/library/remove/", views.remove_from_library, name="remove_from_library"),
            path("campaigns/<int:campaign_id>/library/<slug:entry_key>/", views.library_entry, name="library_entry"),
            path("characters/<int:character_id>/to-library/", views.copy_to_library, name="copy_to_library"),
        ],
    ),
]
