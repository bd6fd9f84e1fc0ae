from django.urls import path

from characters.views import history

urlpatterns = [
    path("characters/<int:character_id>/history/", history.history, name="history"),
    path("characters/<int:character_id>/history/sheet/", history.past_sheet, name="past_sheet"),
]
