"""Starting Kouprey and a browser, and doing what a player does.

KOUPREY names the binary, and KOUPREY_BROWSER a Chromium or Firefox. The default is Chromium's
headless shell, which takes half the time that the whole browser does. Firefox 153 works with
playwright 1.60, and not with 1.66.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("KOUPREY", str(ROOT / "target/release/kouprey"))
DESK, PHONE, PHONE_ON_ITS_SIDE = SIZES = [(1280, 800), (390, 720), (740, 360)]
SCHOLARS_MATE = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"
MARKUP = "<img src=x onerror=alert(1)></script>"
FIREFOX_DOWNLOADS = tempfile.TemporaryDirectory()
expect.set_options(timeout=60_000)


def launch(playwright):
    name = os.environ.get("KOUPREY_BROWSER", "chromium-headless-shell")
    path = shutil.which(name)
    assert path, f"{name} is not on PATH; KOUPREY_BROWSER can name another browser"
    if "firefox" in path:
        return playwright.firefox.launch(
            channel="moz-firefox", executable_path=path, downloads_path=FIREFOX_DOWNLOADS.name
        )
    return playwright.chromium.launch(executable_path=path)


def public_data(name):
    path = Path(os.environ.get("KOUPREY_DATA", ROOT.parent / "shared/data")) / name
    if not path.exists():
        pytest.skip(f"this test needs {path}")
    return path


def analyse(text, *options):
    command = [BINARY, "analyse", "-", *options]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8").stdout


class Server:
    def __init__(self, port=0):
        command = [BINARY, "play", "--port", str(port), "--no-open"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def start_again(self):
        self.__init__(self.address.rsplit(":", 1)[1].strip("/"))


class Player:
    """Someone at the page. `player["#id"]` finds an element."""

    def __init__(self, context, address):
        self.page = context.new_page()
        self.page.set_default_timeout(60_000)
        self.page.goto(address)
        self.status, self.message, self.note = self["#status"], self["#message"], self["#note"]
        self.moves, self.main_line = self["#moves .move"], self["#moves .pair .move"]
        self.current = self["#moves [aria-current]"]
        self.saved_games = self["#saved-games .row"]

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def choose(self, pasted=None, opponent="friend", rules=(), level=None, **choices):
        self.page.check(f"[value={opponent}]")
        if pasted:
            self.page.check("[value=pasted]")
            self.page.fill("#pasted", pasted)
        if level is not None:
            self.page.select_option("[name=level]", level)
        for name, value in choices.items():
            self.page.check(f"[name={name}][value={value}]")
        for rule in rules:
            self.page.check(f"[name={rule}]")

    def begin(self, pasted=None, **choices):
        self.choose(pasted, **choices)
        self.page.click("#begin")
        self.wait_for_game()

    def wait_for_game(self):
        expect(self["#game:not([hidden]) #status"]).not_to_be_empty()

    def study(self, pasted=None):
        """Opens the analysis board with the engine off."""
        self.begin(pasted, opponent="analyse")
        self.page.uncheck("#showsLines")

    def review(self):
        self.page.click("#start-review")
        expect(self["#learn"]).to_be_visible()

    def square(self, name):
        return self[f"main:not([hidden]) [data-square={name}]"]

    def click(self, *moves):
        """Plays moves such as "e2e4" by two clicks, and waits for each."""
        for move in moves:
            count = self.moves.count()
            self.attempt(move)
            expect(self.moves.nth(count)).to_be_attached()

    def attempt(self, move):
        self.square(move[:2]).click()
        self.square(move[2:]).click()

    def type(self, *moves):
        for move in moves:
            self.page.fill("#typed", move)
            self.page.press("#typed", "Enter")

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def answer(self, name):
        self["dialog[open]"].get_by_role("button", name=name, exact=True).click()

    def sees(self, name, piece):
        label = f"{name}, {piece}" if piece else name
        expect(self.square(name)).to_have_attribute("aria-label", label)

    def arrow(self, brush, squares=""):
        return self[
            f"#board .arrows .{brush}[data-squares^='{squares}']" if squares else f".{brush}"
        ]

    def switch(self, setting):
        self.page.evaluate("document.getElementById('settings').open = true")
        self.page.click(f"#{setting}")

    def download(self, button="#download"):
        if self.page.context.browser.browser_type.name != "chromium":
            return self.download_in_firefox(button)
        with self.page.expect_download() as download:
            self.page.click(button)
        return Path(download.value.path()).read_text(encoding="utf-8")

    def download_in_firefox(self, button):
        """Playwright does not report such a download there, so this watches the folder."""
        folder = Path(FIREFOX_DOWNLOADS.name)
        before = set(folder.iterdir())
        self.page.click(button)
        for _ in range(600):
            for path in set(folder.iterdir()) - before:
                if path.suffix != ".part" and (text := path.read_text(encoding="utf-8")):
                    return text
            self.page.wait_for_timeout(100)
        raise AssertionError("nothing was downloaded")

    def movetext(self):
        return " ".join(self.download().split("\n\n")[1].split())
