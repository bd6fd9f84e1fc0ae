from django.urls import include, path

from campaigns.web.games import Route
from play import extras, fights
from play.forms.extras import HitForm, MarkForm, TakeBackForm
from play.views import fight, screen
from play.views.extras import for_extras
from play.views.fight import for_a_combatant, for_the_fight

campaign = [
    path("play/", screen.screen, name="screen"),
    path("rolls/new/", screen.free_roll, name="free_roll"),
    path("fight/start/", for_the_fight(fights.start), name="start_fight"),
    path("fight/join/", fight.join_fight, name="join_fight"),
    path("fight/initiative/", for_the_fight(fights.roll_for_the_rest), name="roll_for_the_rest"),
    path("fight/initiative/clear/", for_the_fight(fights.clear_initiative), name="clear_initiative"),
    path("fight/round/end/", fight.end_round, name="end_round"),
    path("fight/end/", for_the_fight(fights.end), name="end_fight"),
]

combatant = [
    path("initiative/", fight.take_initiative, name="take_initiative"),
    path("acted/", for_a_combatant(fights.mark_acted), name="mark_acted"),
    path("acted/undo/", for_a_combatant(fights.mark_acted, acted=False), name="give_turn_back"),
    path("hit/", for_extras(extras.take_damage, HitForm), name="hit_extra"),
    path("hit/mark/", for_extras(extras.mark_harm, MarkForm), name="mark_extra"),
    path("hit/take-back/", for_extras(extras.take_back_hit, TakeBackForm), name="take_back_extras_hit"),
    path("show/", for_a_combatant(fights.reveal), name="show_combatant"),
    path("hide/", for_a_combatant(fights.reveal, hidden=True), name="hide_combatant"),
    path("leave/", for_a_combatant(fights.leave), name="leave_fight"),
]

routes: list[Route] = [
    path("campaigns/<int:campaign_id>/", include(campaign)),
    path("combatants/<int:combatant_id>/", include(combatant)),
    path("characters/<int:character_id>/roll/by-the-gm/", screen.gm_roll, name="gm_roll"),
]
