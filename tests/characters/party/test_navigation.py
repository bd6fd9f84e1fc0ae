"""Each page says where it is, and offers the next thing to do."""

import re

from django.urls import reverse

from campaigns.models import Role
from characters.models import Character, Opening
from tests.cast import fresh, numbers


def lit(client, route, subject, *more):
    return lit_in(client.get(reverse(route, args=[subject.pk, *more])).text)


def lit_in(html):
    """The tabs that are marked as current."""
    html = re.sub("<svg.*?</svg>", "", html)
    return [label.strip() for label in re.findall(r'aria-current="\w+">([^<]+)', html)]


def test_each_of_a_characters_pages_lights_its_own_tab(table, signed_in):
    ana, gm = table.character(control="1D"), signed_in(table.gm)
    labels = {"sheet": "Sheet", "skills": "Train", "character_tree": "Power tree", "correct": "Manage"}
    labels |= {"force": "Force", "training_home": "Train", "build_lightsaber": "Train", "seek_teacher": "Train"}
    labels |= {route: route.title() for route in ("gear", "story", "plan", "ledger", "history", "share", "manage")}
    assert {route: lit(gm, route, ana) for route in labels} == {route: [label] for route, label in labels.items()}


def test_a_players_sheet_has_a_tab_for_as_long_as_it_is_theirs(table, signed_in):
    ana, bo, player = table.character(), table.character("Bo", by=table.other), signed_in(table.player)
    assert "My sheet" in player.get(bo.get_absolute_url()).text
    ana.hand_to(None, by=table.gm)
    assert "My sheet" not in player.get(bo.get_absolute_url()).text


def test_a_teacher_is_offered_whoever_is_not_yet_a_student_and_a_guard_nobody(table, signed_in):
    ana, _ = table.character(), table.character("Bo", by=table.other)
    table.teacher(ana)
    Opening.objects.enter(table.campaign, numbers(), {"name": "Guard"}, by=table.gm, kind=Character.Kind.GM)
    html = signed_in(table.gm).get(reverse("teachers", args=[table.campaign.pk])).text
    assert re.findall(r">(\w+)<span[^>]*>: study with ([^<]+)", html) == [("Bo", "Master Oren")]
    assert "Guard" not in html


def test_a_page_about_a_character_lights_the_tab_that_leads_to_it(table, signed_in):
    ana = table.character(control="1D")
    oren = table.teacher(ana)
    for user, character in [(table.player, ana), (table.gm, ana), (table.gm, oren)]:
        assert lit(signed_in(user), "train", character) == ["Train"]
        assert lit(signed_in(user), "add_gear", character, "weapon") == ["Gear"]


def test_a_frame_that_is_fetched_anew_keeps_its_pages_tab_lit(table, signed_in):
    ana, player = table.character(), signed_in(table.player)
    for route, subject, tabs in [
        ("story", ana, ["Story"]),
        ("house_rules", table.campaign, ["Setup"]),
        ("campaign_powers", table.campaign, ["Powers"]),
    ]:
        html = player.get(reverse(route, args=[subject.pk]), **{"asgi.scope": {}}).text  # as under the real server
        [frame] = re.findall('data-frame="([^"]+)"', html)
        assert lit_in(player.get(frame).text) == tabs


def test_adding_a_teacher_for_a_student_first_offers_those_at_hand(table, signed_in):
    ana, bo, gm = table.character(), table.character("Bo", by=table.other), signed_in(table.gm)
    table.teacher(ana)
    ryn = table.teacher(bo, name="Knight Ryn")
    Opening.objects.enter(table.campaign, numbers(), {"name": "Guard"}, by=table.gm, kind=Character.Kind.GM)
    query = {"student": ana.pk, "next": ana.get_absolute_url()}
    html = gm.get(reverse("new_teacher", args=[table.campaign.pk]), query).text
    [(action, offered)] = re.findall(r'action="([^"]*/teachers/\?[^"]*)".*?<button[^>]*>([^<]+)', html, re.S)
    assert offered == "Knight Ryn"
    assert gm.post(action, {"student": ana.pk, "teacher": ryn.pk}).url == ana.get_absolute_url()
    assert ana.apprenticeships.filter(teacher=ryn).exists()


def test_a_powers_page_leads_to_a_plan_for_whoever_of_ones_own_lacks_it(table, signed_in):
    table.character(control="1D", powers=["Concentration"])
    bo, _ = table.character("Bo"), table.character("Cy", by=table.other)
    html = signed_in(table.player).get(reverse("campaign_power", args=[table.campaign.pk, "concentration"])).text
    plan = f"{reverse('plan', args=[bo.pk])}?power=Concentration#plan"
    assert re.findall(r'href="([^"]+)">(Plan it[^<]*)', html) == [(plan, "Plan it for Bo")]


def test_an_undo_begun_in_the_chronicle_ends_there(table, signed_in):
    ana, gm = table.character(), signed_in(table.gm)
    table.award({ana: 5})
    chronicle = reverse("chronicle", args=[table.campaign.pk])
    [undo] = re.findall(r'href="([^"]+)">Undo', gm.get(chronicle).text)
    assert gm.post(undo, {"expected": ana.entries.get(kind="award").pk}).url == chronicle


def test_the_only_gm_is_offered_no_way_out(table, signed_in):
    gm, people = signed_in(table.gm), reverse("members", args=[table.campaign.pk])
    assert re.findall(">(Make player|Leave)<", gm.get(people).text) == []
    table.campaign.member(table.other).change_role(Role.GM, by=table.gm)
    assert set(re.findall(">(Make player|Leave)<", gm.get(people).text)) == {"Make player", "Leave"}


def test_a_returning_player_is_offered_the_sheet_that_bears_their_name(table, signed_in):
    ana, bo, player = table.character(), table.character("Bo"), signed_in(table.player)
    for character in (ana, bo):
        character.hand_to(None, by=table.gm)
    Character.objects.filter(pk=bo.pk).update(player_name="someone else")
    Character.objects.filter(pk=ana.pk).update(player_name=str(table.player))
    party = table.campaign.get_absolute_url()
    assert re.findall(r"(\w+) is my character", player.get(party).text) == ["Ana"]
    fresh(ana).claim(by=table.player)
    assert "Ana will be yours once the GM confirms it" in player.get(party).text
