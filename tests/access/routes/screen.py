from random import Random

from play import fights
from tests.access.roles import GM, HIDDEN_FROM_PLAYERS, MANAGERS, MEMBERS
from tests.play import fighting
from tests.ships import freighter

GMS_SECRET = "Xyzzy"

ROUTES = {
    **dict.fromkeys(["frame", "screen", "roll_log", "free_roll"], MEMBERS),
    **dict.fromkeys(["new_ship", "ship", "edit_ship", "take_station", "ship_wear"], MEMBERS),
    **dict.fromkeys(["new_ship_weapon", "ship_weapon", "remove_ship_weapon"], MEMBERS),
    # These name their fighter in the query, so `test_fighters.py` tries whose it is.
    **dict.fromkeys(["attack", "deal_hit", "declare_for", "pass_turn", "stand_up", "reload"], MEMBERS),
    **dict.fromkeys(["be_freed", "set_unhurt", "death_rolls", "scene", "react", "buy_a_die_in_scene"], MEMBERS),
    **dict.fromkeys(["take_initiative", "take_back_move"], MANAGERS),
    **dict.fromkeys(["start_fight", "join_fight", "roll_for_the_rest", "clear_initiative", "end_round"], GM),
    **dict.fromkeys(["end_fight", "change_combatant", "leave_fight", "gm_roll", "remove_ship", "overrule"], GM),
    **dict.fromkeys(["swap_sides", "ambush_the_party", "ambush_by_the_party", "prepare_encounter"], GM),
    **dict.fromkeys(["start_encounter", "remove_encounter"], HIDDEN_FROM_PLAYERS),
    **dict.fromkeys(["discord", "disconnect_discord"], GM),
}


def arguments(table, character):
    campaign, by = table.campaign, {"by": table.gm}
    ship, fight = freighter(table), fights.start(campaign, **by)
    troopers = fights.join(campaign, name="Troopers", how_many=2, **by)
    raider, encounter = (
        fighting.ship(table, f"{GMS_SECRET} raider", gms=True),
        fights.prepare(campaign, GMS_SECRET, **by),
    )
    fights.join(campaign, ship=raider, how_many=2, hidden=False, encounter=encounter, **by)
    fighting.attack(
        table, fighting.enter(table, raider, hidden=True), "Cannon", ship, dice=Random(1), answer=fighting.NONE
    )
    snipers = fights.join(campaign, name=f"{GMS_SECRET} snipers", how_many=2, dexterity=6, damage=3, hidden=True, **by)
    fighting.attack(table, snipers, "Blaster", character, dice=Random(1), answer=fighting.NONE, range="long")
    blow = fighting.attack(
        table, character, "Brawling", fighting.members(table, troopers)[0], dice=Random(1), by=table.player
    )
    return {
        "ship_id": ship.pk,
        "ship_weapon_id": ship.weapons.get().pk,
        "combatant_id": fight.combatants.get(character=character).pk,
        "encounter_id": encounter.pk,
        "move_id": blow.pk,
    }
