"""Draw docs/board.png, lesson 2's board with its liar mended: python -m tools.draw_board"""

from pathlib import Path

import liarlab as lab
from liarlab.display.view import SCRIPT
from liarlab.transports.frames import Json
from tools.browser import chromium

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "board.png"
LIES = ["no-ttl", "no-scope", "missing-tool", "reversed"]


def is_lying(result: Json) -> bool:
    unstamped = "ttlMs" not in result or "cacheScope" not in result
    return unstamped or [tool["name"] for tool in result["tools"]] != list(lab.advertised())


def main() -> None:
    board = lab.board(LIES, on="missing-tool", or_checker=is_lying)
    board.recorded = ""
    play = f"{SCRIPT.read_text(encoding='utf-8')}\nplay(document.body)"
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 900, "height": 300}, device_scale_factor=1.5)
        page.set_content(f'{board.playable()}<script type="module">{play}</script>')
        page.wait_for_selector("[data-state=ready]")
        page.screenshot(path=PICTURE, full_page=True, animations="disabled")


if __name__ == "__main__":
    main()
