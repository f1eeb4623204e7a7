"""`make screenshot`: the README's picture of the inspector."""

import sys
from tempfile import TemporaryDirectory

from tests.inspector import scenes
from tests.inspector.browsing import LAPTOP, chromium, inspecting

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        scenes.furnish(url := f"sqlite:///{folder}/state.db")
        with inspecting("--store", url) as address, chromium() as browser:
            page = browser.new_page(viewport=LAPTOP, device_scale_factor=1.5)
            page.goto(f"{address}stream?machine=grade&stream=docs/deploying.md&at=7")
            page.screenshot(path=sys.argv[1])
