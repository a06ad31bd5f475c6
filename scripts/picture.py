"""Take the README's picture: a moment of a game that `play --watch` writes. It needs Chromium."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import mimicraft

PICTURE, SHARE_OF_GAME = Path(__file__).parents[1] / "docs" / "game.png", 0.85

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        mimicraft.play("pro-TvP", games=1, watch=(file := Path(folder, "game.html")))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 740})
        page.goto(file.as_uri())
        page.uncheck("#fog")
        move = "(bar, share) => { bar.value = share * bar.max; bar.dispatchEvent(new Event('input')) }"
        page.locator("#scrub").evaluate(move, SHARE_OF_GAME)
        page.locator(".beside").screenshot(path=PICTURE)
