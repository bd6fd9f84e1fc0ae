"""The site as an app on a phone."""

import json

from playwright.sync_api import expect

from tests.browser.steps import press


def test_chromium_would_install_it_and_its_colours_are_the_pages_own(visitor):
    page = visitor(phone=True)
    page.goto("/sign-in/")
    chromium = page.context.new_cdp_session(page)
    report = chromium.send("Page.getAppManifest")
    assert report["errors"] == []
    obstacles = {each["errorId"] for each in chromium.send("Page.getInstallabilityErrors")["installabilityErrors"]}
    assert obstacles <= {"in-incognito"}  # as every test's browser is

    manifest = json.loads(report["data"])
    icons = [f"/static/{icon['src']}" for icon in manifest["icons"]]
    for icon in [*icons, page.locator("[rel=apple-touch-icon]").get_attribute("href")]:
        assert page.request.get(icon).headers["content-type"] == "image/png"

    def ground():
        return page.evaluate("getComputedStyle(document.body).getPropertyValue('--ground')")

    assert manifest["theme_color"] == manifest["background_color"] == ground()
    expect(page.locator("[name=theme-color]")).to_have_attribute("content", ground())
    with page.expect_navigation():
        press(page, "Switch to the light theme")
    expect(page.locator("[name=theme-color]")).to_have_attribute("content", ground())

    page.goto("/nowhere/")
    press(page, "Go back")
    page.wait_for_url("/sign-in/")
