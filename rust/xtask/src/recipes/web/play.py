"""Plays an exported game in headless Chromium, and prints its console.

The arguments are Chromium, the game's folder, where to save a screenshot, and how the last line to
wait for begins. A further "isolated" serves the headers that a game with threads needs.
Godot's exit is not awaited: in this template it never ends, even without the addon.
"""

import os
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import sync_playwright

SCREENSHOT_AFTER_MS = 10_000

chromium, folder, screenshot, last_words, *options = sys.argv[1:]


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        if "isolated" in options:
            self.send_header("Cross-Origin-Opener-Policy", "same-origin")
            self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()


server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
Thread(target=server.serve_forever, daemon=True).start()
lines, crashes = [], []


def hear(message):
    lines.append(message.text)
    print(message.text)


def wait_until(page, is_done):
    while not crashes and not is_done():
        page.wait_for_timeout(500)
    if crashes:
        sys.exit(f"ERROR: {crashes[0]}")


with sync_playwright() as playwright:
    # Chromium's sandbox refuses to run as root.
    is_root = os.geteuid() == 0
    browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=not is_root)
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    # The caller limits the time.
    page.set_default_timeout(0)
    page.on("console", hear)
    page.on("pageerror", lambda error: crashes.append(error.stack or error.message))
    page.goto(f"http://127.0.0.1:{server.server_port}/index.html")

    # Godot's page removes this notice once the game runs, or says in it why it does not.
    notice = page.locator("#status-notice")
    wait_until(page, lambda: notice.all_text_contents() != [""])
    if notice.count():
        sys.exit(f"ERROR: {notice.text_content()}")
    page.wait_for_timeout(SCREENSHOT_AFTER_MS)
    page.screenshot(path=screenshot)
    wait_until(page, lambda: any(line.startswith(last_words) for line in lines))
