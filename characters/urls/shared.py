"""The pages that every game has."""

from django.urls import include, path

from campaigns.games import GameName
from campaigns.web.games import only_in
from characters.calendar import views as calendar
from characters.creation.views import opening
from characters.party.views import inbox, ownership, party
from characters.sheet.views import ledger, story
from characters.teachers import views as my_teachers
from characters.training.views import teachers
from characters.undo import views as undo

campaign = [
    path("", party.party, name="campaign"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("chronicle/", calendar.chronicle, name="chronicle"),
    path("teachers/", teachers.teachers, name="teachers"),
    path("adventure/start/", calendar.start_adventure, name="start_adventure"),
    path("adventure/end/", calendar.end_adventure, name="end_adventure"),
    path("adventure/<int:adventure_id>/", calendar.correct_adventure, name="correct_adventure"),
    path("adventure/<int:adventure_id>/call-off/", calendar.call_off_adventure, name="call_off_adventure"),
    path("adventure/<int:adventure_id>/reopen/", calendar.reopen_adventure, name="reopen_adventure"),
    path("award/", calendar.award, name="award"),
]

character = [
    path("opening/accept/", opening.accept_opening, name="accept_opening"),
    path("opening/send-back/", opening.send_opening_back, name="send_opening_back"),
    path("opening/discard/", opening.discard_opening, name="discard_opening"),
    path("manage/", ownership.manage, name="manage"),
    path("claim/", ownership.claim, name="claim"),
    path("claim/refuse/", ownership.refuse_claim, name="refuse_claim"),
    path("retire/", ownership.retire, name="retire"),
    path("bring-back/", ownership.bring_back, name="bring_back"),
    path("ledger/", ledger.ledger, name="ledger"),
    path("ledger/adjust/", ledger.adjust, name="adjust"),
    path("copy/", ownership.copy, name="copy_character"),
    path("story/", story.story, name="story"),
    *only_in(GameName.D6, [path("story/secret-count/", story.keep_count_secret, name="keep_count_secret")]),
    path("story/<slug:passage_key>/", story.passage, name="passage"),
    path("story/<slug:passage_key>/edit/", story.edit_passage, name="edit_passage"),
    path("teachers/<int:teacher_id>/", my_teachers.teacher, name="teacher"),
    path("teachers/seek/", my_teachers.seek_teacher, name="seek_teacher"),
    path("teachers/seek/withdraw/", my_teachers.withdraw_search, name="withdraw_search"),
    path("teachers/seek/answer/", my_teachers.answer_search, name="answer_search"),
    path("portrait/", story.portrait, name="portrait"),
    path("portrait/upload/", story.hang_portrait, name="hang_portrait"),
    path("portrait/remove/", story.take_portrait_down, name="take_portrait_down"),
]

urlpatterns = [
    path("", party.home, name="home"),
    path("apprenticeships/<int:apprenticeship_id>/consent/", teachers.consent, name="consent"),
    path("apprenticeships/<int:apprenticeship_id>/end/", teachers.end_apprenticeship, name="end_apprenticeship"),
    path("entries/<int:entry_id>/undo/", undo.undo, name="undo"),
    path("campaigns/<int:campaign_id>/", include(campaign)),
    path("characters/<int:character_id>/", include(character)),
]
