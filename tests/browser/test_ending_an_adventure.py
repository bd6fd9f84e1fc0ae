from playwright.sync_api import expect

from characters.models import Currency
from d6.dark_side import Lure
from tests.browser.steps import fill, press, told
from tests.cast import cp
from tests.playing import JEDI, use


def test_judging_a_question_keeps_what_the_gm_has_typed(transactional_db, table, visitor):
    ana = table.character(powers=["Resist Stun"], dsp=1, **JEDI)
    table.calendar.start_adventure(by=table.gm)
    for _ in range(2):
        use(ana, "Resist Stun", lure=Lure.ACCEPTED)
    gm = visitor(table.gm)
    gm.goto(f"/campaigns/{table.campaign.pk}/adventure/end/")
    fill(gm, CP_for_everyone=7)
    for left in (1, 0):
        press(gm, "Let it pass")
        expect(gm.locator("#judgments .note")).to_have_count(left)
    press(gm, "End the adventure")
    told(gm, "has ended")
    assert (cp(ana), ana.balances()[Currency.DSP]) == (17, 1)
