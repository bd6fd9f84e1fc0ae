from django.urls import include, path

from characters.views import calendar, inbox, opening, sheet, step_actions, steps, teachers, train

campaign = [
    path("characters/enter/", opening.enter_character, name="enter_character"),
    path("power-picker/", opening.power_picker, name="power_picker"),
    path("inbox/approve/", inbox.approve, name="approve"),
    path("teachers/new/", teachers.new_teacher, name="new_teacher"),
    path("downtime/", calendar.downtime, name="downtime"),
]

character = [
    path("", sheet.sheet, name="sheet"),
    path("correct/", sheet.correct, name="correct"),
    path("session/", sheet.note_session, name="note_session"),
    path("opening/", opening.edit_opening, name="edit_opening"),
    path("train/", train.train, name="train"),
    path("train/agree/", step_actions.agree_to_all, name="agree_to_all"),
]

training = [
    path("", steps.step, name="training"),
    path("override/", step_actions.override, name="override"),
    path("decline/", step_actions.decline, name="decline"),
    path("go-on/", step_actions.let_go_on, name="let_go_on"),
    path("power/", step_actions.choose_power, name="choose_power"),
    path("teacher/", step_actions.change_teacher, name="change_teacher"),
    path("days/", step_actions.log_days, name="log_days"),
    path("rush/", step_actions.rush, name="rush"),
    path("roll/", step_actions.roll, name="roll_for_attribute"),
    path("roll/enter/", step_actions.enter_roll, name="enter_attribute_roll"),
    path("cancel/", step_actions.cancel, name="cancel"),
    path("ask-again/", step_actions.ask_again, name="ask_again"),
    path("pause/", step_actions.pause, name="pause"),
    path("resume/", step_actions.resume, name="resume"),
    path("earlier/", step_actions.move_earlier, name="move_earlier"),
]

urlpatterns = [
    path("campaigns/<int:campaign_id>/", include(campaign)),
    path("characters/<int:character_id>/", include(character)),
    path("training/<int:training_id>/", include(training)),
]
