import os
import shutil

import pytest
from django.test import Client
from playwright.sync_api import Page, expect

from tests.real_server import RealServer

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}

# The first is the same engine without a window round it, and takes a third less time.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
NO_CHROMIUM = "The browser tests need Chromium on PATH. Install it, for example with: sudo apt install chromium"
UNWANTED_FEATURES = (
    # These double the cost of each window and each page load, and show nothing without a screen.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess", "RenderDocument"),
    # Chromium reads only one such list, so Playwright's own are repeated.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "LensOverlay"),
    *("HttpsFirstBalancedModeAutoEnable", "MediaRouter", "PaintHolding", "ThirdPartyStoragePartitioning"),
    *("OptimizationHints", "NetworkTimeServiceQuerying", "AimEnabled", "PreconnectToSearch"),
)
FEWER_PROCESSES = ("--in-process-gpu", "--disable-software-rasterizer", "--enable-features=NetworkServiceInProcess2")

# Chromium lays out a transparent page and takes taps on it as usual, but saves a seventh of its time on drawing.
UNDRAWN = """{
  const undrawn = new CSSStyleSheet();
  undrawn.replaceSync("@media screen { html { opacity: 0 } }");
  document.adoptedStyleSheets = [undrawn];
}"""

PATIENCE = 30_000  # milliseconds; only so that a failure doesn't hang

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    names = PROGRAMS if browser_type_launch_args.get("headless", True) else PROGRAMS[1:]
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        if os.environ.get("CI") == "true":
            pytest.fail(NO_CHROMIUM, pytrace=False)
        pytest.skip(NO_CHROMIUM)
    switches = [
        "--disable-gpu",
        "--disable-quic",
        *FEWER_PROCESSES,
        f"--disable-features={','.join(UNWANTED_FEATURES)}",
    ]
    return {**browser_type_launch_args, "executable_path": chromium, "args": switches}


@pytest.fixture
def site(live_server):
    """Where the browsers go. A module that needs live updates overrides this with `real_server`."""
    return live_server


@pytest.fixture
def real_server(transactional_db):
    """The site as a host runs it, streams and all."""
    server = RealServer()
    yield server
    server.stop()


def draw_only_for_screenshots(page):
    def screenshot(**options):
        page.evaluate("document.adoptedStyleSheets = []")
        return Page.screenshot(page, **options)

    page.add_init_script(UNDRAWN)
    page.screenshot = screenshot


@pytest.fixture
def visitor(new_context, site, pytestconfig):
    """Open a browser of someone's own, signed in if a user is given. A script error or a CSP breach fails the test."""
    faults, options = [], pytestconfig.option
    is_watched = options.headed or {options.video, options.tracing} != {"off"}

    def visitor(user=None, *, phone=False, service_workers="block"):  # or each would fetch the offline copies
        device = PHONE if phone else LAPTOP
        page = new_context(base_url=site.url, service_workers=service_workers, **device).new_page()
        page.set_default_timeout(PATIENCE)
        if not is_watched:
            draw_only_for_screenshots(page)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        if user:
            client = Client()
            client.force_login(user)
            page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": site.url}])
        return page

    yield visitor
    assert faults == []
