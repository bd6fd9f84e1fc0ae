from django.urls import include, path

from campaigns.games import GameName, Route, only_in
from play.table import discord, fights, frame, screen_views, ship_views
from play.table.screen_views import for_a_combatant, for_the_fight

in_every_game = [
    path("frame/", frame.frame, name="frame"),
    path("discord/", discord.discord, name="discord"),
    path("discord/disconnect/", discord.disconnect, name="disconnect_discord"),
    path("rolls/", screen_views.roll_log, name="roll_log"),
]

campaign = [
    path("play/", screen_views.screen, name="screen"),
    path("rolls/new/", screen_views.free_roll, name="free_roll"),
    path("fight/start/", for_the_fight(fights.start), name="start_fight"),
    path("fight/join/", screen_views.join_fight, name="join_fight"),
    path("fight/initiative/", for_the_fight(fights.roll_for_the_rest), name="roll_for_the_rest"),
    path("fight/initiative/clear/", for_the_fight(fights.clear_initiative), name="clear_initiative"),
    path("fight/round/end/", screen_views.end_round, name="end_round"),
    path("fight/end/", for_the_fight(fights.end), name="end_fight"),
    path("ships/new/", ship_views.new_ship, name="new_ship"),
]

combatant = [
    path("initiative/", screen_views.take_initiative, name="take_initiative"),
    path("acted/", for_a_combatant(fights.mark_acted), name="mark_acted"),
    path("show/", for_a_combatant(fights.reveal), name="show_combatant"),
    path("hide/", for_a_combatant(fights.reveal, hidden=True), name="hide_combatant"),
    path("leave/", for_a_combatant(fights.leave), name="leave_fight"),
]

ship = [
    path("", ship_views.ship, name="ship"),
    path("edit/", ship_views.edit_ship, name="edit_ship"),
    path("remove/", ship_views.remove_ship, name="remove_ship"),
    path("hit/", ship_views.take_hit, name="ship_hit"),
    path("hit/take-back/", ship_views.take_back_hit, name="take_back_ship_hit"),
    path("wear/", ship_views.mark_wear, name="ship_wear"),
    path("weapons/new/", ship_views.ship_weapon, name="new_ship_weapon"),
    path("weapons/<int:ship_weapon_id>/", ship_views.ship_weapon, name="ship_weapon"),
    path("weapons/<int:ship_weapon_id>/remove/", ship_views.remove_ship_weapon, name="remove_ship_weapon"),
]

routes: list[Route] = [
    path("campaigns/<int:campaign_id>/", include(campaign)),
    path("combatants/<int:combatant_id>/", include(combatant)),
    path("ships/<int:ship_id>/", include(ship)),
    path("characters/<int:character_id>/roll/by-the-gm/", screen_views.gm_roll, name="gm_roll"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_every_game)), *only_in(GameName.D6, routes)]
