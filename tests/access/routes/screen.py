from d6.wounds import Harm
from play import extras, fights
from tests.access.roles import GM, MANAGERS, MEMBERS
from tests.ships import freighter

ROUTES = {
    **dict.fromkeys(["frame", "screen", "roll_log", "free_roll"], MEMBERS),
    **dict.fromkeys(["new_ship", "ship", "edit_ship", "ship_hit", "take_back_ship_hit", "ship_wear"], MEMBERS),
    **dict.fromkeys(["new_ship_weapon", "ship_weapon", "remove_ship_weapon"], MEMBERS),
    **dict.fromkeys(["take_initiative", "mark_acted"], MANAGERS),
    **dict.fromkeys(["start_fight", "join_fight", "roll_for_the_rest", "clear_initiative", "end_round"], GM),
    **dict.fromkeys(["end_fight", "show_combatant", "hide_combatant", "leave_fight", "gm_roll", "remove_ship"], GM),
    **dict.fromkeys(["give_turn_back", "hit_extra", "mark_extra", "take_back_extras_hit"], GM),
    **dict.fromkeys(["discord", "disconnect_discord"], GM),
}


def arguments(table, character):
    ship, fight = freighter(table), fights.start(table.campaign, by=table.gm)
    extras.mark_harm(
        fights.join(table.campaign, by=table.gm, name="Troopers", how_many=2), 1, Harm.WOUNDED, by=table.gm
    )
    return {
        "ship_id": ship.pk,
        "ship_weapon_id": ship.weapons.get().pk,
        "combatant_id": fight.combatants.get(character=character).pk,
    }
