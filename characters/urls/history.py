from django.urls import path

from characters.views import ledger

urlpatterns = [path("characters/<int:character_id>/history/", ledger.ledger, name="history")]
