"""Draw docs/board.gif from the site's front page: python -m tools.animate_board

It needs `liarlab[site]`, Chromium and ImageMagick.
"""

import tempfile
from pathlib import Path

from liarlab.hosting.course import read_lessons
from liarlab.hosting.pages import write_front_page
from liarlab.hosting.tools import run
from tools.browser import Learner, chromium, hosted

ANIMATION = Path(__file__).resolve().parent.parent / "docs" / "board.gif"
CENTISECONDS = (220, 180, 180, 500)  # before each of the three steps, and at the end
# A picture has no fold to open, and needs no frame.
STYLE = """
    .ll-evidence { display: none }
    .stage { border-radius: 0; border: 0 }
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_front_page(folder, read_lessons())
        frames = []
        with hosted(folder) as host, chromium() as browser:
            page = Learner(browser, width=1040, reduced_motion="reduce").page
            page.goto(host.url)
            page.add_style_tag(content=STYLE)
            for number, pause in enumerate(CENTISECONDS):
                if number:
                    page.locator(".steps .next button").dispatch_event("click")
                page.locator(".stage").screenshot(path=folder / f"{number}.png")
                frames += ["-delay", str(pause), f"{number}.png"]
        flags = ["-background", "white", "-layers", "trim-bounds", "-dither", "None"]
        flags += ["-colors", "96", "+remap", "-layers", "optimize", "-loop", "0"]
        run("join the frames", "convert", *frames, *flags, ANIMATION, cwd=folder)
    print(f"{ANIMATION.name}: {ANIMATION.stat().st_size / 1e3:.0f} kB")


if __name__ == "__main__":
    main()
