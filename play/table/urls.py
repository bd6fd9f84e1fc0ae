from django.urls import path

from play.table import discord, frame

urlpatterns = [
    path("campaigns/<int:campaign_id>/frame/", frame.frame, name="frame"),
    path("campaigns/<int:campaign_id>/discord/", discord.discord, name="discord"),
    path("campaigns/<int:campaign_id>/discord/disconnect/", discord.disconnect, name="disconnect_discord"),
]
