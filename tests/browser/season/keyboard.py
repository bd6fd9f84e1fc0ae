"""Someone who has no mouse. Every control is reached by real presses of Tab, or the test fails."""

import re
from contextlib import suppress

from playwright.sync_api import Error, expect

from tests.browser.conftest import PATIENCE

# How many presses away a control seems, backwards if negative. They are sent all at once, which is far quicker,
# and so the page is made to ignore any that would overshoot.
AIM = """control => {
  const chosen = control.type === "radio" && control.form.querySelector(`[name="${control.name}"]:checked`);
  const [goal, focused] = [chosen || control, document.activeElement];
  const hold = (event) => {
    if (event.key === "Tab" && event.target === goal) event.preventDefault(), event.stopPropagation();
  };
  removeEventListener("keydown", window.aim?.hold, true);
  addEventListener("keydown", hold, true);
  window.aim = { goal, hold };
  const isStop = (each) => each.checkVisibility() && !each.disabled && (each.type !== "radio" || each.checked);
  const stops = [...document.querySelectorAll("a, button, input, select, textarea, summary, [tabindex]")]
    .filter((each) => each === goal || each === focused || isStop(each));
  const ahead = stops.indexOf(goal) - stops.indexOf(focused);
  return focused === document.body && ahead > stops.length / 2 ? ahead - stops.length - 1 : ahead;
}"""
ARRIVED = "window.aim.goal === document.activeElement"
# Settles once htmx has drawn the answer to the focused control. If the browser leaves the page instead, it never does.
LISTEN = """patience => {
  const control = document.activeElement;
  const redirects = (xhr) => xhr.getResponseHeader("HX-Redirect") || xhr.getResponseHeader("HX-Refresh");
  window.answered = new Promise((resolve) => {
    const isBusy = () => document.querySelector(".htmx-request, .htmx-settling");
    const settle = () => (isBusy() ? setTimeout(settle, 5) : resolve(true));
    document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr } }) => {
      if (!elt.contains(control) && elt !== control.form) return;
      xhr.addEventListener("loadend", () => redirects(xhr) || settle());
    });
    setTimeout(resolve, patience, false);
  });
}"""
MOST_TRIES = 12


class Person:
    def __init__(self, name, page):
        self.name, self.page = name, page
        # Playwright asks Chromium for file choosers at the first listener, and doesn't wait: a key can get there first.
        page.on("filechooser", lambda _: None)

    def reach(self, control):
        for _ in range(MOST_TRIES):
            if presses := control.evaluate(AIM):
                self.page.keyboard.press("+".join(["Shift"] * (presses < 0) + ["Tab"] * abs(presses)))
            if self.page.evaluate(ARRIVED):
                return
        raise AssertionError(f"Tab doesn't bring {self.name} to {control}.")

    def send(self, control, key="Enter"):
        """Work a control that goes to the server, and wait for the answer."""
        self.reach(control)
        self.page.evaluate(LISTEN, PATIENCE)
        self.page.keyboard.press(key)
        with suppress(Error):  # the page has gone, which is an answer too
            assert self.page.evaluate("window.answered") is not False, f"Nothing came of {control}."
        self.page.wait_for_load_state()

    def find(self, role, name):
        """The first whose name begins so."""
        return self.page.get_by_role(role, name=beginning(name)).first

    def press(self, name):
        self.send(self.find("button", name))

    def follow(self, *names):
        for name in names:
            self.send(self.find("link", name))

    def turn_to(self, name):
        """By its tab, or from under More. A page that is open already is left to keep itself up to date."""
        link = self.page.locator("#tabs").get_by_role("link", name=beginning(name), include_hidden=True)
        if link.get_attribute("aria-current") and link.evaluate("link => link.pathname === location.pathname"):
            return
        if not link.is_visible():
            self.reach(self.find("button", "More"))
            self.page.keyboard.press("Enter")
        self.send(link)

    def type(self, label, text):
        field = self.page.get_by_label(beginning(label)).and_(self.page.locator("input, textarea")).first
        self.reach(field)
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.insert_text(str(text))

    def fill(self, **fields):
        for label, text in fields.items():
            self.type(label.replace("_", " "), text)

    def tick(self, name):
        box = self.find("checkbox", name)
        if not box.is_checked():
            self.reach(box)
            self.page.keyboard.press("Space")
        expect(box).to_be_checked()

    def choose(self, name):
        """Tab stops at a group's chosen radio button, and the arrows go on from there."""
        radio = self.find("radio", name)
        self.reach(radio)
        for _ in range(self.page.get_by_role("radio").count()):
            if radio.is_checked():
                break
            self.page.keyboard.press("ArrowDown")
        expect(radio).to_be_checked()

    def select(self, label, option):
        menu = self.find("combobox", label)
        self.reach(menu)
        self.page.keyboard.type(option)
        expect(menu.locator("option:checked")).to_have_text(beginning(option))

    def download(self, name):
        self.reach(self.find("link", name))
        with self.page.expect_download() as download:
            self.page.keyboard.press("Enter")
        return download.value.path()

    def attach(self, label, path):
        self.reach(self.page.get_by_label(label))
        with self.page.expect_file_chooser() as chooser:
            self.page.keyboard.press("Space")
        chooser.value.set_files({"name": "campaign.json", "mimeType": "application/json", "buffer": path.read_bytes()})

    def sees(self, *texts, within="main"):
        for text in texts:
            expect(self.page.locator(within)).to_contain_text(text)

    def is_told(self, text):
        self.sees(text, within="#toasts")


def beginning(words):
    return re.compile(rf"^\s*{re.escape(words)}(?![\w+])")
