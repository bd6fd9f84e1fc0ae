from django.urls import path

from campaigns.games import GameName
from campaigns.web.games import answer_in, only_in
from mettle.views import creation, learning, screen, sheet

answer_in(
    GameName.METTLE,
    new_character=creation.new_character,
    edit_opening=creation.edit_opening,
    new_teacher=creation.new_gm_character,
    correct=creation.correct,
    sheet=sheet.sheet,
    screen=screen.screen,
    train=learning.learn,
    approve=learning.approve,
    house_rules=learning.house_rules,
)

campaign, character = "campaigns/<int:campaign_id>", "characters/<int:character_id>"

urlpatterns = only_in(
    GameName.METTLE,
    [
        path(f"{campaign}/creatures/new/", creation.new_gm_character, {"kind": "creature"}, name="new_creature"),
        path(f"{campaign}/creatures/octoid/", creation.add_octoid, name="add_octoid"),
        path(f"{campaign}/contest/", screen.contest, name="contest"),
        path(f"{character}/test/", sheet.test, name="mettle_test"),
        path(f"{character}/purchases/decline/", learning.decline, name="decline_purchase"),
        path(f"{character}/purchases/withdraw/", learning.withdraw, name="withdraw_purchase"),
    ],
)
