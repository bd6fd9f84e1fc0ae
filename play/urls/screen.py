from django.urls import include, path

from campaigns.web.games import Route
from play import fights, initiative
from play.moves import turns
from play.moves.attacks import ambush
from play.views import attacks, fight, screen
from play.views.fight import for_an_encounter, for_the_fight

campaign = [
    path("play/", screen.screen, name="screen"),
    path("rolls/new/", screen.free_roll, name="free_roll"),
    path("attack/", attacks.attack, name="attack"),
    path("fighter/roll/", screen.gm_roll, name="gm_roll"),
    path("fighter/hit/", attacks.deal, name="deal_hit"),
    path("fighter/actions/", attacks.declare, name="declare_for"),
    path("fighter/done/", attacks.plain(turns.pass_turn, passes_the_turn=True), name="pass_turn"),
    path("fighter/stand/", attacks.plain(turns.stand_up), name="stand_up"),
    path("fighter/reload/", attacks.plain(turns.reload, "weapon"), name="reload"),
    path("fighter/free/", attacks.plain(turns.be_freed, "power"), name="be_freed"),
    path("fighter/death-roll/", attacks.plain(turns.death_rolls), name="death_rolls"),
    path("fighter/unhurt/", attacks.plain(turns.set_unhurt), name="set_unhurt"),
    path("fight/start/", for_the_fight(fights.start), name="start_fight"),
    path("fight/join/", fight.join_fight, name="join_fight"),
    path("fight/initiative/", for_the_fight(initiative.roll_for_the_rest), name="roll_for_the_rest"),
    path("fight/initiative/clear/", for_the_fight(initiative.clear), name="clear_initiative"),
    path("fight/initiative/swap/", for_the_fight(initiative.swap_sides), name="swap_sides"),
    path("fight/ambush/", for_the_fight(ambush, by_the_party=False), name="ambush_the_party"),
    path("fight/ambush/by-the-party/", for_the_fight(ambush, by_the_party=True), name="ambush_by_the_party"),
    path("fight/round/end/", fight.end_round, name="end_round"),
    path("fight/end/", for_the_fight(fights.end), name="end_fight"),
    path("encounters/new/", fight.prepare_encounter, name="prepare_encounter"),
]

combatant = [
    path("initiative/", fight.take_initiative, name="take_initiative"),
    path("change/", fight.change_combatant, name="change_combatant"),
    path("leave/", fight.leave_fight, name="leave_fight"),
]

move = [
    path("", attacks.scene, name="scene"),
    path("react/", attacks.react, name="react"),
    path("one-more-die/", attacks.buy_a_die, name="buy_a_die_in_scene"),
    path("overrule/", attacks.overrule, name="overrule"),
    path("take-back/", attacks.take_back, name="take_back_move"),
]

routes: list[Route] = [
    path("campaigns/<int:campaign_id>/", include(campaign)),
    path("combatants/<int:combatant_id>/", include(combatant)),
    path("moves/<int:move_id>/", include(move)),
    path("encounters/<int:encounter_id>/start/", for_an_encounter(fights.launch, "screen"), name="start_encounter"),
    path(
        "encounters/<int:encounter_id>/remove/", for_an_encounter(fights.discard, "join_fight"), name="remove_encounter"
    ),
]
