from playwright.sync_api import expect


def test_a_token_is_made_tried_in_the_reference_and_revoked(table, visitor):
    page = visitor(table.player, phone=True)
    page.goto("/account/")
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("Name", exact=True).fill("Dice bot")
    page.get_by_role("button", name="Make a token").click()
    secret = page.get_by_label("Dice bot").input_value()

    page.get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(secret)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".btn-done").click()
    page.get_by_text("Whose token this is").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Outer Rim")

    page.goto("/account/tokens/")
    expect(page.get_by_text("Last used")).to_be_visible()
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("“Dice bot” is revoked.")).to_be_visible()
    assert page.request.get("/api/v1/me", headers={"Authorization": f"Bearer {secret}"}).status == 401
