"""Every work, one a line. A route that has none must be in LEFT_OUT, or a test fails."""

from io import BytesIO

from PIL import Image

from benchmarks.breadth.work import Person, Work

LEFT_OUT = {
    "api-root": "It only names the API's address, and answers 404.",
    "confirm_email": "Its link comes by mail, and the benchmark has no mail server.",
    "POST forgotten_password": "It sends mail.",
    "POST discord": "It sends a message to Discord.",
    "start_push": "It needs HTTPS, and sends a notification.",
    "start_mail": "It needs a mail server.",
    "POST hosting": "It makes a backup, on a connection of its own.",
}

# The player's character, Hero 0, is a Jedi who studies with the Sage, and the GM is also the site's host.
gm, player, stranger, outsider = (Person(name, "Hero 0") for name in ("gm", "player", "stranger", "outsider"))
party = [player, Person("other", "Hero 1"), *(Person(f"player-{seat}", f"Hero {seat}") for seat in range(2, 8))]
other, master = party[1], party[7]
newcomer, newcomers_gm = player.at(""), gm.at("")
mettle_gm, mettle_player = Person("mettle-gm", "Bill 0"), Person("mettle-player", "Bill 0")

ONE_SECOND = 300  # times a floor of 3.3 ms
PASSWORD = "a long enough password"
NEW_PASSWORD = dict.fromkeys(("new_password1", "new_password2"), "another long password")
SIGN_UP = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}
ATTRIBUTES = dict.fromkeys(("dexterity", "knowledge", "mechanical", "perception", "strength", "technical"), "3D")
NOVICE = ATTRIBUTES | dict.fromkeys(("force_control", "force_sense", "force_alter"), "1D") | {"force_sensitive": "on"}
GOAL = {"force_control": "4D+1", "force_sense": "4D", "force_alter": "4D"}  # 28 steps for the novice
STUDENT = {"control": "3D+1", "sense": "1D", "powers": ["Concentration"]}
TEACHER = {"control": "7D", "sense": "7D", "powers": ["Control Pain", "Life Detection", "Life Sense"]}
BLIND = "they are blind for good, and leave it on in place of keeping it up"
THUG = """Thug {}
DEXTERITY 3D
Blaster 4D+1, dodge 4D, melee combat 4D
KNOWLEDGE 2D
Streetwise 3D
MECHANICAL 2D
PERCEPTION 3D
Search 4D, sneak 3D+2
STRENGTH 3D
Brawling 4D
TECHNICAL 2D
Force Points: 1
Character Points: 3
Move: 10
Equipment: Blaster pistol (4D), comlink
"""


def pages(person: Person, routes: str, *setup: Work) -> list[Work]:
    return [person.get(route).after(*setup) for route in routes.split()]


def taps(person: Person, routes: str, *setup: Work) -> list[Work]:
    return [person.post(route).after(*setup) for route in routes.split()]


def three_steps_each(people: list[Person]) -> list[Work]:
    """An adventure ends with CP to spend and no days, so that approved steps stay in their queues."""
    skills = ("dodge", "search", "sneak")
    asks = [each.post("train", what=f"skill:{skill}", teacher="alone") for each in people for skill in skills]
    return [start, gm.post("end_adventure", everyone=30, doubted=30), *asks]


def picture() -> bytes:
    Image.effect_mandelbrot((800, 800), (-2, -1.5, 1, 1.5), 50).save(file := BytesIO(), "JPEG")
    return file.getvalue()


# Works that others need done first.
start = gm.post("start_adventure", title="A new one")
no_days = gm.post("end_adventure", everyone=30, doubted=30).after(start)
credit = player.post("move_credits", credits=1, way=1).adding(entries=1)
roll = player.post("roll_at_once", what="attribute:dexterity").by_htmx().adding(rolls=1)
spend_cp = player.post("spend_character_point").adding(entries=1)
approve_all = gm.submit("approve", gm.get("inbox"), approve="all")
ask = player.post("train", what="skill:dodge", teacher="alone").adding(waiting_steps=1)
ask_for_pip = player.post("train", what="force:control", teacher="{sage}").adding(waiting_steps=1)
ask_for_sense = player.post("train", what="force:sense", teacher="{sage}").adding(waiting_steps=1)
queued = approve_all.after(no_days, ask)
queued_pip = approve_all.after(no_days, ask_for_pip)
queued_24 = approve_all.after(*three_steps_each(party)).adding(waiting_steps=-24)
queued_21 = approve_all.after(*three_steps_each(party[1:])).adding(waiting_steps=-21)
end_with_24 = gm.post("end_adventure", everyone=8, took=3, downtime=90).after(queued_24, start)
end_with_24 = end_with_24.adding(finished_steps=24)
paused = player.post("pause").after(queued)
attribute_due = gm.post("downtime", downtime=500).after(gm.post("adjust", cp=99, reason="A gift"))
attribute_due = gm.post("train", what="attribute:strength", teacher="alone").after(attribute_due)
dearer = gm.submit("house_rules", force_pip_multiplier=2)
enter = player.submit("enter_character", name="Novice", cp=500, **NOVICE).adding(characters=1)
accept = newcomers_gm.submit("accept_opening", newcomers_gm.get("sheet")).after(enter)
novice = newcomers_gm.post("teachers", student="{character_id}", teacher="{sage}").after(accept)
send_plan = newcomer.submit("send_plan", newcomer.get("plan")).asking(**GOAL).after(novice).adding(waiting_steps=28)
unpicked = approve_all.after(novice, newcomer.post("train", what="force:alter", teacher="{sage}"))
picks = ("Hibernation Trance", "Emptiness", "Control Pain")
pips = [newcomer.post("train", what="force:control", teacher="{sage}", power=pick) for pick in picks]
stranded = newcomers_gm.post("decline", **{"decline-reason": "No"}).on(training_id="{first_waiting}")
stranded = stranded.after(novice, *pips)
pin = player.post("pin_plan").asking(power="Transfer Life")
bond = gm.post("teachers", student="{friend}", teacher="{master}")
seek = player.post("seek_teacher", wish="A duellist")
draft = player.post("new_character", template="Young Jedi")
give_up = gm.post("manage", owner="")
claim = player.post("claim").after(give_up)
retire = gm.post("retire")
portrait = player.post("hang_portrait", picture=picture())
link = player.post("make_share_link")
darkened = gm.post("adjust", dsp=2, reason="Anger")
fall = gm.post("fall")
wounded = player.post("mark_harm", harm="wounded")
stunned = player.post("mark_harm", harm="stunned")
dying = player.post("mark_harm", harm="mortally_wounded")
fight = gm.post("start_fight")
squad = gm.post("join_fight", character="{extra_0}", how_many=6, shown="on").after(fight)
joiners = [gm.post("join_fight", character=f"{{extra_{number}}}", shown="on") for number in range(6)]
initiative = gm.post("roll_for_the_rest").after(squad, *joiners).adding(rolls=1)
PISTOL = {"weapon": "Blaster Pistol", "range": "short"}
shot = player.post("attack", target="extra-{trooper}", **PISTOL).asking(who="{hero}").after(initiative)
shot = shot.adding(rolls=1, waiting_attacks=0)
shot_at = (
    gm.post("attack", target="{hero}", **PISTOL).asking(who="{extra_0}").after(initiative).adding(waiting_attacks=1)
)
volley = gm.post("attack", **PISTOL, **{f"band-{{extra_{number}}}": 0 for number in range(6)})
volley = volley.asking(who="squad-{squad}").after(initiative).adding(rolls=1, waiting_attacks=0)
volley_at = gm.post("attack", target="{hero}", **PISTOL).asking(who="squad-{squad}").after(initiative)
floored = gm.post("deal_hit", who="extra-{trooper}", harm="wounded").after(initiative).adding(rolls=1)
felled = gm.post("deal_hit", who="extra-{trooper}", harm="mortally_wounded").after(initiative)
encounter = gm.post("prepare_encounter", name="The ambush")
lined_up = gm.post("join_fight", encounter="{encounter_id}", character="{extra_0}", how_many=6).after(encounter)
by_side = gm.post("roll_for_the_rest").after(gm.submit("house_rules", initiative_by_side=True), squad)
empty_clip = player.post("attack", target="{friend}", **PISTOL).asking(who="{hero}")
empty_clip = empty_clip.after(gm.submit("house_rules", counts_shots=True))
ship = player.submit("new_ship", name="Long Shot", hull="4D", shields="2D", maneuverability="1D")
cannon = player.submit("new_ship_weapon", name="Laser cannon", damage="4D", fire_control="2D").after(ship)
own_skill = gm.post("campaign_skill", name="podracing", attribute="mechanical")
paste = gm.post("bring_in", text="\n".join(map(THUG.format, range(200))))
save_200 = gm.post("review_import", offered=" ".join(map(str, range(1, 201))), ticked=range(1, 201), whose="gm")
save_200 = save_200.after(paste).adding(characters=200)
paste_two = gm.post("bring_in", text=THUG.format(1) + "\n" + THUG.format(2))
paste_powers = gm.post(
    "bring_in", file=b"Name,Summary,Control\nSteady Hand,It helps.,Easy\nStill Mind,It helps.,Easy\n"
)
add_rope = gm.post("add_to_library", text="Name,Credits\nRope,5")
CRAFT = "".join(f"Craft {number},speeder,swoop operation,2D\n" for number in range(1500))
fill_library = gm.post("add_to_library", text=f"Name,Scale,Skill,Hull\n{CRAFT}")
private_note = player.submit("edit_passage", words="Mine.").on(passage_key="private_notes")
upload = player.post("import_character", file=player.get("export_character"))
arrival = player.post("arrival").after(upload)
upload_campaign = gm.post("import_campaign", file=gm.get("export_campaign"))
invite = gm.post("members", role="player", days=7)
reset_link = gm.post("make_reset_link", account="{outsider}")
make_host = gm.post("make_host", account="{outsider}")
suspend = gm.post("suspend_account", account="{outsider}")
token = player.post("tokens", name="A bot")
purchase = mettle_player.post("train", ability="talent:Melee")
new_bill = mettle_player.submit("new_character", name="New Bill", Strength=14, Melee=3, Survival=1)


def use(power: str, **data: object) -> Work:
    """With real dice and no totals, it succeeds."""
    return master.submit("use_power", real_dice="on", **data).on(power_slug=power)


eased = use("control-anothers-pain", targets="{hero}", total_0=90, total_1=90).after(wounded)


def preview(entry: str) -> Work:
    return gm.get("undo").on(entry_id=entry)


def undo(entry: str) -> Work:
    return gm.submit("undo").on(entry_id=entry)


# fmt: off
TARGETS = [
    roll.named("a roll", 5),
    master.get("sheet").named("a master's, after a change", 8),
    master.get("sheet").unchanged().named("a master's, unchanged", 3),
    player.post("take_back", id="{move_id}").after(spend_cp).adding(entries=1).named("a spent CP", 5),
    preview("{latest_award}").named("preview of the latest award", 15),
    preview("{first_force_pip}").with_no_lock().named("preview of a first Force pip", 100),
    queued_24.in_queries(200).named("all, 24 steps", 60),
    end_with_24.in_queries(200).named("24 steps", 60),
    save_200.named("save 200 sheets", ONE_SECOND),
    shot.named("a settled attack", 10),
    volley.named("a volley of six", 25),
    gm.get("screen").after(initiative).named("in a fight of 20"),
    credit.named("receive a credit alone"),
    credit.after(queued_21).in_the_queries_of(credit).named("receive a credit while seven others train"),
]

ACCOUNTS = [
    *pages(stranger, "healthz sign_in sign_up forgotten_password"),
    *pages(player, "home account tokens delete_account new_campaign new_solo_campaign members frame remove_member"),
    *pages(player, "notifications manual manual_page offline"),
    *pages(master, "offline_list"),
    *pages(gm, "accounts hosting campaign_settings erase_campaign discord members"),
    stranger.post("sign_in", username="player", password=PASSWORD),
    stranger.post("sign_up", **SIGN_UP),
    stranger.post("switch_theme", theme="light").storing_nothing(),
    stranger.get("invitation").after(invite),
    stranger.post("invitation", **SIGN_UP).after(invite),
    stranger.get("reset_password").after(reset_link),
    stranger.post("reset_password", **NEW_PASSWORD).after(reset_link),
    player.post("sign_out"),
    player.post("account", old_password=PASSWORD, **NEW_PASSWORD),
    player.post("change_email", email="", password=PASSWORD),
    player.post("delete_account", password=PASSWORD).untargeted(),
    player.post("revoke_token", token="{api_token_id}").after(token),
    token, invite, reset_link, make_host, suspend,
    gm.post("invite_to_account"),
    gm.post("revoke_invitation").after(invite),
    gm.post("revoke_reset_link", account="{outsider}").after(reset_link),
    gm.post("unmake_host", account="{outsider}").after(make_host),
    gm.post("reinstate_account", account="{outsider}").after(suspend),
    player.submit("new_campaign", name="Another"),
    player.submit("new_solo_campaign"),
    gm.post("campaign_settings", name="Inner Rim"),
    gm.post("erase_campaign", name="Outer Rim").untargeted(),
    gm.post("change_role", role="gm"),
    gm.post("remove_member"),
    gm.post("disconnect_discord").storing_nothing(),
    player.post("stop_notifications").storing_nothing(),
]

CALENDAR = [
    *pages(gm, "campaign inbox chronicle start_adventure award downtime correct_adventure"),
    *pages(player, "campaign inbox chronicle"),
    gm.get("inbox").after(*three_steps_each(party)).named("24 waiting"),
    gm.get("end_adventure").after(start),
    start,
    gm.post("end_adventure", everyone=8, took=3, downtime=30).after(start),
    gm.submit("correct_adventure", title="Renamed"),
    gm.post("call_off_adventure").after(start),
    gm.post("reopen_adventure").after(no_days),
    gm.post("award", everyone=5),
    gm.post("downtime", downtime=30),
    gm.post("downtime", downtime=90).after(queued_24).adding(finished_steps=24).named("24 steps", 60),
    gm.post("note_session", points=5, days=7),
]

SHEETS = [
    *pages(player, "sheet ledger story gear skills manage past_sheet"),
    *pages(gm, "sheet adjust correct"),
    player.get("journal"), player.get("journal", after=0).named("from the start"),
    player.get("lesson_notes"), player.post("lesson_notes", student="A hard week."),
    gm.get("confer_rank"), gm.post("confer_rank", rank="Jedi Knight").adding(entries=1),
    player.get("history").untargeted(),
    gm.at("Sage").get("history").named("a teacher's").untargeted(),
    player.get("sheet").live().named("refetched after a change"),
    master.get("sheet").live().each_time_after(roll).named("refetched after another's roll"),
    player.get("past_sheet", adventure=2).named("after the second adventure"),
    player.get("ledger", q="control").named("searched"),
    *pages(player, "force training_home"),
    master.get("training_home").named("a master's"),
    player.post("put_news_away"),
    player.get("find_skills", q="bl").by_htmx(),
    player.post("tick_used", used="on").asking(skill="dodge"),
    gm.post("adjust", cp=1, reason="A slip").adding(entries=1),
    gm.submit("correct", move=11, reason="A slip").adding(entries=1),
    gm.post("take_from_next_award").on(entry_id="{latest_award}").adding(entries=1),
    undo("{latest_award}").named("the latest award"),
    undo("{first_force_pip}").named("a first Force pip").untargeted(),
    preview("{first_award}").named("preview of the first award").untargeted(),
    undo("{first_award}").named("the first award").untargeted(),
    preview("{first_downtime}").named("preview of the first downtime").untargeted(),
    undo("{first_downtime}").named("the first downtime").untargeted(),
    player.get("passage").on(passage_key="background").by_htmx(),
    player.get("edit_passage").on(passage_key="background"),
    player.submit("edit_passage", words="A farm.").on(passage_key="background"),
    gm.post("keep_count_secret"),
    portrait,
    player.get("portrait").after(portrait),
    player.post("take_portrait_down").after(portrait),
    player.get("add_gear").on(gear_kind="weapon"),
    player.post("add_gear", name="Rope", quantity=1, price=5, pay="on").on(gear_kind="item").adding(entries=1),
    player.get("edit_gear").on(gear_kind="weapon"),
    player.submit("edit_gear", name="Old knife").on(gear_kind="weapon"),
    player.post("remove_gear").on(gear_kind="weapon"),
    player.post("wear", worn="no"),
    give_up, claim, retire,
    gm.post("refuse_claim").after(claim),
    gm.post("bring_back").after(retire),
    player.post("copy_character", into="{campaign_id}").adding(characters=1),
]

CREATION = [
    *pages(player, "new_character enter_character power_picker"),
    gm.get("new_teacher"),
    gm.get("new_teacher", student="{hero}").named("for a student"),
    gm.submit("new_teacher", name="Oren", force_control="7D", students="{hero}").adding(characters=1),
    draft, enter, accept,
    player.get("draft").after(draft),
    player.post("choose_for_draft", choice="skill:1:dodge").by_htmx().after(draft),
    player.post("specialize_draft", skill="blaster", speciality="pistol").by_htmx().after(draft),
    player.post("describe_draft", name="Dara").by_htmx().after(draft),
    player.submit("draft", name="Dara").after(draft).adding(characters=1),
    player.post("discard_draft").after(draft),
    newcomers_gm.get("sheet").after(enter).named("not yet accepted"),
    newcomer.get("edit_opening").after(enter),
    newcomer.submit("edit_opening", move=11).after(enter),
    newcomers_gm.post("send_opening_back", reason="Too rich").after(enter),
    newcomer.post("discard_opening").after(enter).adding(characters=-1),
]

TRAINING = [
    *pages(player, "train teachers character_tree"),
    *pages(gm, "teachers"),
    master.get("train", what="skill:dodge", teacher="alone", rush=1).by_htmx().unchanged().named("a skill's quote"),
    master.get("train", what="force:control", teacher="{sage}").by_htmx().unchanged().named("a Force pip's quote"),
    ask, ask_for_pip.named("a Force pip"), bond, paused, pin,
    approve_all.after(ask).adding(waiting_steps=-1),
    player.get("training").after(queued_pip),
    gm.submit("override", gm.get("training"), **{"override-reason": "A gift"}).after(ask).adding(waiting_steps=-1),
    gm.post("decline", **{"decline-reason": "Not yet"}).after(ask).adding(waiting_steps=-1),
    gm.post("let_go_on", **{"go_on-reason": "By letter"}).after(queued_pip, gm.at("Sage").post("retire")),
    gm.post("choose_power", **{"pick-power": "Telekinesis"}).after(unpicked),
    player.post("change_teacher", **{"teacher-teacher": "alone"}).after(queued_pip),
    player.post("log_days", **{"log-days": 1}).after(paused, gm.post("downtime", downtime=5)),
    player.post("rush", **{"rush-rush": 1}).after(queued),
    player.post("roll_for_step").after(attribute_due),
    gm.post("enter_step_roll", **{"roll-players_total": 5, "roll-gms_total": 15}).after(attribute_due),
    player.get("build_lightsaber"),
    player.submit("build_lightsaber", name="Dawn").after(no_days).adding(waiting_steps=1),
    player.post("cancel").after(queued),
    player.post("resume").after(paused),
    player.post("move_earlier").after(no_days, ask, player.post("train", what="skill:search", teacher="alone")),
    player.post("ask_again").after(ask_for_pip, dearer),
    player.submit("agree_to_all", player.get("training_home")).after(ask_for_pip, ask_for_sense, dearer),
    player.get("teacher").on(teacher_id="{sage}"),
    player.get("seek_teacher"), seek,
    player.post("withdraw_search").after(seek),
    gm.get("answer_search").after(seek).untargeted(),
    gm.submit("answer_search", teacher="{master}").after(seek),
    master.post("consent").after(bond),
    gm.post("end_apprenticeship"),
    player.get("plan", power="Transfer Life"),
    player.post("unpin_plan").after(pin),
    gm.get("quest_hooks").after(pin),
    send_plan.named("28 steps", 60),
    approve_all.after(send_plan).adding(waiting_steps=-28).named("a plan of 28 steps", 60),
    newcomer.submit("plan_again", newcomer.get("training_home")).after(stranded),
    stranger.get("plan_calculator", power="Lightsaber Combat"),
]

RULES = [
    *pages(stranger, "powers power_tree"),
    *pages(player, "house_rules campaign_powers campaign_tree"),
    *pages(gm, "house_rules campaign_powers new_power"),
    *pages(gm, "campaign_tables campaign_species campaign_template campaign_skill"),
    stranger.get("power").on(slug="telekinesis"),
    player.get("campaign_power").on(slug="telekinesis"),
    gm.get("edit_power").on(slug="telekinesis"),
    gm.submit("edit_power", summary="Lift things.").on(slug="telekinesis"),
    gm.submit("new_power", name="Quench", summary="Put out fires.", **{"roll-alter-uses": "on"}),
    gm.post("rule_on_power", name="Own Power 0", ruling="keep secret"),
    gm.post("rule_on_power", name="Own Power 0", ruling="delete").named("delete"),
    gm.get("try_house_rules", force_pip_multiplier=2).by_htmx(),
    dearer, own_skill,
    gm.post("apply_preset", preset="default", rule="force_pip_multiplier").after(dearer),
    gm.submit("campaign_species", name="Squib Cousin"),
    gm.submit("campaign_template", name="Farmer", **ATTRIBUTES),
    gm.post("remove_own_row", table="skill", name="podracing").after(own_skill),
]

PLAY = [
    *pages(player, "roll wounds dark_side screen roll_log"),
    *pages(gm, "screen roll_log"),
    player.post("roll", what="skill:dodge", difficulty=15).adding(rolls=1),
    player.post("buy_a_die", id="{roll_id}").after(roll).adding(entries=1),
    player.post("take_back", id="{move_id}").after(wounded).named("a wound"),
    player.post("declare_actions", actions=2),
    player.post("free_roll", pool="4D").adding(rolls=1),
    gm.post("gm_roll", what="attribute:dexterity").asking(who="{extra_0}").adding(rolls=1),
    spend_cp, wounded, fall,
    *taps(player, "spend_force_point end_own_round"),
    master.get("use_power").on(power_slug="telekinesis"),
    use("life-detection"),
    master.post("raise_power", power="Life Detection"),
    master.post("drop_power", power="Life Detection").after(use("life-detection")),
    master.post("come_out", power="Emptiness").after(use("emptiness")),
    master.post("prolong_power", power="Enhance Attribute").after(use("enhance-attribute")),
    player.post("wounds", damage="4D", against="energy"),
    player.post("set_wound", wound=0).after(wounded),
    *taps(player, "shake_off_stuns come_round rest_a_minute begin_a_day", stunned),
    other.get("wounds").after(wounded).named("with a patient"),
    other.post("treat", patient="{hero}", remedy="medpac").after(wounded).adding(rolls=1),
    player.post("be_treated", remedy="bacta", roll="4D").after(wounded).adding(rolls=1),
    eased.named("on another"),
    gm.post("be_freed").asking(who="{hero}", power="Control Another's Pain").after(eased),
    gm.at("Sage").post("grant_effect").on(power_slug="blind-sense").asking(condition=BLIND),
    gm.post("heal_naturally").after(wounded),
    player.post("stabilize").after(dying),
    player.post("death_roll").after(dying, player.post("end_own_round")),
    player.post("dark_side", using="control", means_harm="on"),
    player.post("atone").after(darkened),
    player.post("roll_to_fall").after(darkened),
    gm.post("answer_question", answer="no").after(darkened),
    gm.post("redeem").after(fall),
]

FIGHTS = [
    fight, ship, cannon, encounter, floored,
    squad.named("a squad"), lined_up.named("an encounter"),
    initiative.named("15 places"), by_side.named("by side"),
    gm.get("join_fight").after(lined_up),
    *taps(gm, "start_encounter remove_encounter", lined_up),
    gm.get("screen").after(initiative).live().each_time_after(roll).named("refetched in a fight"),
    gm.get("screen", chosen="squad-{squad}").after(initiative).named("with a squad chosen"),
    player.get("screen").after(initiative).named("in a fight"),
    player.get("sheet").after(volley_at).named("while a volley waits"),
    player.get("attack", who="{hero}").after(initiative),
    player.post("take_initiative").after(fight).adding(rolls=1),
    gm.post("swap_sides").after(by_side),
    *taps(gm, "leave_fight clear_initiative end_fight ambush_the_party ambush_by_the_party", initiative),
    gm.post("change_combatant", order="full").on(combatant_id="{squad}").after(initiative),
    gm.post("declare_for", who="squad-{squad}", actions=2).after(initiative),
    gm.post("pass_turn", who="squad-{squad}").after(initiative),
    gm.post("end_round", number=1).after(initiative),
    gm.post("stand_up", who="extra-{trooper}").after(floored, gm.post("end_round")),
    gm.post("death_rolls", who="squad-{squad}").after(felled, gm.post("end_round")).adding(rolls=1),
    gm.post("set_unhurt", who="extra-{trooper}").after(floored),
    player.post("reload").asking(who="{hero}", weapon="Blaster Pistol").after(empty_clip),
    shot_at.named("that waits for a reaction"),
    player.post("react", answer="dodge:extra").asking(who="{hero}").after(shot_at),
    player.post("react", answer="dodge:extra").asking(who="{hero}").after(volley_at).named("to six shots", 25),
    player.post("buy_a_die_in_scene", slot="0 attack").after(shot).adding(entries=1),
    gm.get("scene").after(volley),
    gm.post("overrule", slot="0.0", ruling="wounded").after(shot),
    gm.post("take_back_move").after(shot),
    player.get("new_ship"),
    *pages(player, "ship edit_ship new_ship_weapon ship_weapon", cannon),
    gm.get("ship").after(cannon),
    player.post("ship", station="pilot").after(cannon).adding(rolls=1),
    player.submit("edit_ship", hull="5D").after(cannon),
    player.submit("ship_weapon", damage="5D").after(cannon),
    player.submit("ship_wear", player.get("ship"), moves_lost=1).after(cannon),
    player.post("take_station", character="{hero}", stations="pilot").after(cannon),
    player.post("deal_hit", who="ship-{ship_id}", damage="6D").after(cannon).named("on a ship"),
    *taps(gm, "remove_ship_weapon remove_ship", cannon),
]

FILES = [
    *pages(player, "share stat_block bring_in import_character import_campaign bring_notes"),
    *pages(gm, "powers_csv powers_xlsx moved"),
    *pages(stranger, "shared_sheet shared_portrait", portrait, link),
    link,
    player.post("revoke_share_link").after(link),
    player.get("sheet_pdf").named("in a child process").untargeted(),
    stranger.get("shared_pdf").after(link).named("in a child process").untargeted(),
    paste.named("200 sheets", ONE_SECOND),
    paste_two, paste_powers.named("powers"),
    gm.get("review_import").after(paste).named("200 sheets", 60),
    gm.get("review_import").after(paste_powers).named("powers"),
    gm.submit("review_import").after(paste_powers).named("powers"),
    gm.post("keep_ticks", offered="1 2", ticked=1).after(paste_two),
    gm.post("discard_import").after(paste_two),
    gm.get("review_item").after(paste_two),
    gm.submit("review_item", whose="gm").after(paste_two).adding(characters=1),
    gm.post("keep_item", name="Bruiser").after(paste_two),
    gm.post("reset_item").after(paste_two),
    gm.post("moved", role="player", days=7),
    player.post("discard_arrival").after(upload),
    gm.post("decline_arrival", reason="No room").after(arrival),
    *(work.untargeted() for work in [
        player.get("ledger_csv"),
        player.get("export_character"),
        gm.get("export_campaign"),
        upload, upload_campaign, arrival,
        gm.get("arrival").after(arrival),
        gm.post("arrival").after(arrival).adding(characters=2),
        gm.post("arrival").after(upload_campaign).named("a campaign"),
        newcomer.post("bring_notes", file=player.get("export_character")).after(private_note, accept),
    ]),
]

CAST = [
    *pages(gm, "cast add_to_library"),
    gm.get("cast", q="troopers").named("searched"),
    gm.get("cast").after(fill_library).named("beside a library of 1,500"),
    gm.get("cast", q="craft 7").after(fill_library).named("searched, beside a library of 1,500"),
    gm.get("library_entry").on(entry_key="teachers-ysolde-quen"),
    gm.post("library_entry", tags="cheap").on(entry_key="{own_entry}").after(add_rope),
    add_rope,
    fill_library.named("1,500 craft").untargeted(),
    gm.post("remove_from_library", key="{own_entry}").after(add_rope),
    gm.post("use_entry", use="character:empire-stormtrooper").adding(characters=1).named("a character"),
    gm.post("use_entry", use="teacher:teachers-kael-dravo").adding(characters=1).named("a teacher"),
    gm.post("use_entry", use="squad:empire-stormtrooper").after(fight).named("a squad"),
    gm.post("use_entry", use="ship:starfighters-x-wing").named("a ship"),
    gm.post("use_entry", use="buy:equipment-medpac", buyer="{hero}").adding(entries=1).named("a purchase"),
    gm.at("Extra 0").post("tag_character", tags="pirates"),
    gm.at("Extra 0").post("copy_to_library"),
    stranger.get("list_stock"),
]

API = [
    *pages(stranger, "openapi-json openapi-view list_powers"),
    stranger.get("odds", code="4D+2", difficulty=15),
    stranger.get("mettle_odds", test="talent", target=12),
    stranger.post("quote_force", student=STUDENT, teacher=TEACHER, skill="control").storing_nothing(),
    stranger.post("quote_ability", kind="skill", current="4D+2").storing_nothing(),
    stranger.post("plan_path", student=STUDENT, teachers=[TEACHER], goal={"powers": ["Life Sense"]}).storing_nothing(),
    stranger.post("attack_odds", attack="5D", damage="5D", resist="3D", difficulty=13, reaction="4D").storing_nothing(),
    *pages(gm, "bot_table bot_move", volley_at),
    player.post("bot_attack", target="extra-{trooper}", **PISTOL).after(initiative).named("a settled attack", 10),
    gm.post("bot_volley", attacker="squad-{squad}", targets=["{hero}", "{friend}"], reaction="dodge", **PISTOL)
    .after(initiative).named("a volley of six", 25),
    player.post("bot_react", target="{hero}", reaction="dodge").after(shot_at),
    player.post("bot_take_back").after(shot),
    gm.post("bot_end_round").after(initiative),
    player.post("bot_deal_hit", target="{hero}", damage="4D").adding(rolls=1),
    player.post("bot_set_wound", wound="wounded").adding(rolls=1),
    master.post("bot_use_power", power="Life Detection").adding(rolls=1),
    master.post("bot_drop_power", power="Life Detection").after(use("life-detection")),
    *pages(gm, "bot_calendar"),
    gm.post("bot_start_adventure", title="A new one").adding(adventures=1),
    gm.post("bot_end_adventure", took=3, downtime=30).after(start),
    gm.post("bot_grant_downtime", days=30),
    *pages(player, "bot_me bot_campaign bot_roll_log bot_sheet bot_ledger"),
    gm.get("bot_campaign"),
    *pages(gm, "bot_waiting bot_training", ask),
    gm.post("bot_award", everyone=5),
    player.post("bot_roll", what="blaster").adding(rolls=1),
    player.post("bot_roll_free_dice", code="4D").adding(rolls=1),
    player.post("bot_quote_training", kind="skill", subject="dodge").storing_nothing(),
    player.post("bot_request_training", kind="skill", subject="dodge").adding(waiting_steps=1),
    gm.post("bot_approve_training", revision=0).after(ask).adding(waiting_steps=-1),
    gm.post("bot_decline_training", reason="Not yet").after(ask).adding(waiting_steps=-1),
    player.post("bot_roll_for_training", totals=[]).after(attribute_due),
    player.post("bot_cancel_training").after(ask).adding(waiting_steps=-1),
]

METTLE = [
    *pages(mettle_player, "campaign sheet train ledger screen roll_log new_character bot_mettle_sheet"),
    *pages(mettle_gm, "correct house_rules teachers new_teacher new_creature"),
    *pages(mettle_gm, "inbox bot_mettle_waiting", purchase),
    purchase, new_bill,
    mettle_player.at("").get("edit_opening").after(new_bill),
    mettle_player.at("").submit("edit_opening", name="Will").after(new_bill),
    mettle_player.post("mettle_test", what="Strength"),
    mettle_player.submit("contest", mettle_player.get("screen")),
    mettle_player.post("withdraw_purchase", purchase="{purchase_id}").after(purchase),
    mettle_gm.post("decline_purchase", purchase="{purchase_id}", reason="Not yet").after(purchase),
    mettle_gm.post("approve", purchases="{purchase_id}").after(purchase).adding(entries=1),
    mettle_gm.post("award", everyone=5).adding(entries=4),
    mettle_gm.post("add_octoid").adding(characters=1),
    mettle_gm.submit("new_creature", name="Wolf").adding(characters=1),
    mettle_gm.submit("new_teacher", name="Young Marta").adding(characters=1),
    mettle_gm.submit("correct", Strength=9, reason="A slip").adding(entries=1),
    mettle_gm.submit("house_rules", xp_price=4),
    mettle_player.post("bot_mettle_test", trait="dexterity", ability="melee"),
    mettle_player.post("bot_request_purchase", kind="talent", name="melee"),
    mettle_player.post("bot_cancel_purchase").after(purchase),
    mettle_gm.post("bot_approve_purchase").after(purchase).adding(entries=1),
    mettle_gm.post("bot_decline_purchase", reason="Not yet").after(purchase),
]
# fmt: on

WORKS = [
    *TARGETS,
    *ACCOUNTS,
    *CALENDAR,
    *SHEETS,
    *CREATION,
    *TRAINING,
    *RULES,
    *PLAY,
    *FIGHTS,
    *FILES,
    *CAST,
    *API,
    *METTLE,
]
