from django.urls import path

from characters.views import party

urlpatterns = [path("campaigns/<int:campaign_id>/rules/", party.party, name="house_rules")]
