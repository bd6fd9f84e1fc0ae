"""What a person does on the pages, in the words that they see."""

from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def fill(page, **fields):
    for label, value in fields.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(str(value))


def told(page, text):
    expect(page.locator("#toasts")).to_contain_text(text)


def approve(gm, button="Approve"):
    follow(gm, "Inbox")
    press(gm, button)
    told(gm, "Approved")
