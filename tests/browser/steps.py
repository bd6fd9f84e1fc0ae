"""What a person does on the pages, in the words that they see."""

import re

from playwright.sync_api import expect

from d6.stats import ATTRIBUTES
from tests.cast import PASSWORD


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def fill(page, **fields):
    for label, value in fields.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(str(value))


def choose(page, name):
    """Tick a choice on the training page, and wait for the quote to follow."""
    with page.expect_response(re.compile("/train/")):
        page.get_by_role("radio", name=name).first.check()


def told(page, text):
    expect(page.locator("#toasts")).to_contain_text(text)


def sign_up(page, link, name):
    page.goto(link)
    fill(page, Your_name=name, Password=PASSWORD, The_same_again=PASSWORD)
    press(page, "Create account")


def enter_sheet(page, name, **fields):
    fill(page, Name=name, **{attribute.title(): "3D" for attribute in ATTRIBUTES}, **fields)
    page.get_by_label("Force-sensitive").check()


def add_teacher(page, name, powers=(), students=(), **skills):
    fill(page, Name=name, **skills)
    for label in (*powers, *students):
        page.get_by_role("checkbox", name=label, exact=True).check()
    press(page, "Add the teacher")


def grant_downtime(gm, days):
    follow(gm, "Party")
    follow(gm, "Grant downtime")
    fill(gm, Days_of_downtime=days)
    press(gm, "Grant the days")
    told(gm, "It is now day")


def approve(gm, button="Approve"):
    follow(gm, "Inbox")
    press(gm, button)
    told(gm, "Approved")
