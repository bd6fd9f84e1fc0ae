"""The pages of Star Wars D6. In another game's campaign each is a 404, unless that game stands in."""

from django.urls import include, path

from campaigns.web.games import Route
from characters.calendar import views as calendar
from characters.creation.views import corrections, opening
from characters.creation.views import draft as creation
from characters.creation.views import teachers as new_teachers
from characters.gear import views as gear
from characters.history import views as history
from characters.house_rules.views import powers as own_powers
from characters.house_rules.views import rules as house_rules
from characters.house_rules.views import tables as own_tables
from characters.journal import views as journal
from characters.party.views import inbox
from characters.plans import calculator
from characters.plans import power_views as powers
from characters.plans import views as plan
from characters.training.views import lightsaber, new_step, skills, step
from characters.undo import views as undo

campaign = [
    path("characters/enter/", opening.enter_character, name="enter_character"),
    path("power-picker/", opening.power_picker, name="power_picker"),
    path("inbox/approve/", inbox.approve, name="approve"),
    path("teachers/new/", new_teachers.new_teacher, name="new_teacher"),
    path("downtime/", calendar.downtime, name="downtime"),
    path("characters/new/", creation.new_character, name="new_character"),
    path("tables/", own_tables.campaign_tables, name="campaign_tables"),
    path("tables/species/", own_tables.species, name="campaign_species"),
    path("tables/template/", own_tables.template, name="campaign_template"),
    path("tables/skill/", own_tables.skill, name="campaign_skill"),
    path("tables/remove/", own_tables.remove, name="remove_own_row"),
    path("rules/", house_rules.house_rules, name="house_rules"),
    path("rules/try/", house_rules.try_house_rules, name="try_house_rules"),
    path("rules/preset/", house_rules.apply_preset, name="apply_preset"),
    path("quest-hooks/", plan.quest_hooks, name="quest_hooks"),
    path("tree/", powers.campaign_tree, name="campaign_tree"),
    path("powers/", powers.campaign_powers, name="campaign_powers"),
    # Not <slug:>, which is ASCII only: a GM may name a power in any script.
    path("powers/<str:slug>/", powers.campaign_power, name="campaign_power"),
    path("powers/<str:slug>/edit/", own_powers.edit_power, name="edit_power"),
    path("new-power/", own_powers.new_power, name="new_power"),
    path("rule-on-power/", own_powers.rule_on_power, name="rule_on_power"),
]

character = [
    path("correct/", corrections.correct, name="correct"),
    path("opening/", opening.edit_opening, name="edit_opening"),
    path("train/", new_step.train, name="train"),
    path("train/agree/", step.agree_to_all, name="agree_to_all"),
    path("lightsaber/", lightsaber.build_lightsaber, name="build_lightsaber"),
    path("skills/", skills.skills, name="skills"),
    path("skills/used/", skills.tick_used, name="tick_used"),
    path("gear/", gear.gear, name="gear"),
    path("gear/credits/", gear.move_credits, name="move_credits"),
    path("gear/armor/<int:armor_id>/wear/", gear.wear, name="wear"),
    path("gear/<slug:gear_kind>/add/", gear.add_gear, name="add_gear"),
    path("gear/<slug:gear_kind>/<int:gear_id>/", gear.edit_gear, name="edit_gear"),
    path("gear/<slug:gear_kind>/<int:gear_id>/remove/", gear.remove_gear, name="remove_gear"),
    path("history/", history.history, name="history"),
    path("history/sheet/", history.past_sheet, name="past_sheet"),
    path("journal/", journal.journal, name="journal"),
    path("journal/rank/", journal.confer_rank, name="confer_rank"),
    path("journal/<int:lesson_id>/", journal.lesson_notes, name="lesson_notes"),
    path("plan/", plan.plan, name="plan"),
    path("plan/pin/", plan.pin_plan, name="pin_plan"),
    path("plan/unpin/", plan.unpin_plan, name="unpin_plan"),
    path("plan/send/", plan.send_plan, name="send_plan"),
    path("plan/again/", plan.plan_again, name="plan_again"),
    path("tree/", powers.character_tree, name="character_tree"),
]

draft = [
    path("", creation.draft, name="draft"),
    path("choose/", creation.choose, name="choose_for_draft"),
    path("specialize/", creation.specialize, name="specialize_draft"),
    path("describe/", creation.describe, name="describe_draft"),
    path("discard/", creation.discard, name="discard_draft"),
]

training = [
    path("", step.step, name="training"),
    path("override/", step.override, name="override"),
    path("decline/", step.decline, name="decline"),
    path("go-on/", step.let_go_on, name="let_go_on"),
    path("power/", step.choose_power, name="choose_power"),
    path("teacher/", step.change_teacher, name="change_teacher"),
    path("days/", step.log_days, name="log_days"),
    path("rush/", step.rush, name="rush"),
    path("roll/", step.roll, name="roll_for_step"),
    path("roll/enter/", step.enter_roll, name="enter_step_roll"),
    path("cancel/", step.cancel, name="cancel"),
    path("ask-again/", step.ask_again, name="ask_again"),
    path("pause/", step.pause, name="pause"),
    path("resume/", step.resume, name="resume"),
    path("earlier/", step.move_earlier, name="move_earlier"),
]

urlpatterns: list[Route] = [
    path("planner/", calculator.plan_calculator, name="plan_calculator"),
    path("campaigns/<int:campaign_id>/", include(campaign)),
    path("characters/<int:character_id>/", include(character)),
    path("entries/<int:entry_id>/take-from-next-award/", undo.take_from_next_award, name="take_from_next_award"),
    path("drafts/<int:draft_id>/", include(draft)),
    path("training/<int:training_id>/", include(training)),
]
