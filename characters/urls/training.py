from django.urls import include, path

from characters.views import (
    calendar,
    inbox,
    ledger,
    opening,
    ownership,
    party,
    sheet,
    step_actions,
    steps,
    teachers,
    train,
)

campaign = [
    path("", party.party, name="campaign"),
    path("characters/enter/", opening.enter_character, name="enter_character"),
    path("power-picker/", opening.power_picker, name="power_picker"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("inbox/approve/", inbox.approve, name="approve"),
    path("teachers/", teachers.teachers, name="teachers"),
    path("teachers/new/", teachers.new_teacher, name="new_teacher"),
    path("adventure/start/", calendar.start_adventure, name="start_adventure"),
    path("adventure/end/", calendar.end_adventure, name="end_adventure"),
    path("award/", calendar.award, name="award"),
    path("downtime/", calendar.downtime, name="downtime"),
]

character = [
    path("", sheet.sheet, name="sheet"),
    path("correct/", sheet.correct, name="correct"),
    path("session/", sheet.note_session, name="note_session"),
    path("opening/", opening.edit_opening, name="edit_opening"),
    path("opening/accept/", opening.accept_opening, name="accept_opening"),
    path("opening/send-back/", opening.send_opening_back, name="send_opening_back"),
    path("opening/discard/", opening.discard_opening, name="discard_opening"),
    path("manage/", ownership.manage, name="manage"),
    path("claim/", ownership.claim, name="claim"),
    path("claim/refuse/", ownership.refuse_claim, name="refuse_claim"),
    path("retire/", ownership.retire, name="retire"),
    path("bring-back/", ownership.bring_back, name="bring_back"),
    path("train/", train.train, name="train"),
    path("ledger/", ledger.ledger, name="ledger"),
    path("ledger/adjust/", ledger.adjust, name="adjust"),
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
    path("", party.home, name="home"),
    path("campaigns/<int:campaign_id>/", include(campaign)),
    path("characters/<int:character_id>/", include(character)),
    path("training/<int:training_id>/", include(training)),
    path("apprenticeships/<int:apprenticeship_id>/consent/", teachers.consent, name="consent"),
    path("apprenticeships/<int:apprenticeship_id>/end/", teachers.end_apprenticeship, name="end_apprenticeship"),
    path("entries/<int:entry_id>/undo/", ledger.undo, name="undo"),
]
