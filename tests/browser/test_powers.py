from playwright.sync_api import expect


def cards(page):
    return page.locator("#found").get_by_role("heading")


def test_the_list_narrows_as_you_type_and_the_search_survives_a_visit_to_a_power(page, live_server):
    page.goto(f"{live_server.url}/powers/")
    search = page.get_by_role("searchbox")
    search.press_sequentially("force shield")
    expect(page).to_have_url(f"{live_server.url}/powers/?q=force+shield")
    expect(search).to_be_focused()

    page.get_by_label("Set").select_option("REUP")
    expect(cards(page)).to_have_text(["Greater Force Shield"])
    expect(page.locator("#tally")).to_have_text("1 of 83 powers")

    cards(page).click()
    page.get_by_role("link", name="Lesser Force Shield").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Lesser Force Shield")

    page.go_back()
    page.go_back()
    expect(search).to_have_value("force shield")
    expect(cards(page)).to_have_text(["Greater Force Shield"])


def test_the_search_works_without_javascript(new_context, live_server):
    page = new_context(java_script_enabled=False).new_page()
    page.goto(f"{live_server.url}/powers/")
    page.get_by_role("searchbox").fill("jump")
    page.get_by_label("alter").check()
    page.get_by_role("button", name="Find").click()
    expect(cards(page)).to_have_text(["Force Jump"])
