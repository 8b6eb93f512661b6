"""Each kind of output in real JupyterLab, in Chromium and in Firefox.

Set LIARLAB_SHOTS=DIR to keep screenshots.
"""

import json
import os
import sys
from pathlib import Path

import pytest

from liarlab.display.view import RUN_UP_TO_HERE
from tests.helpers import eventually
from tests.jupyterlab import CELLS, WINDOW, chromium_page, jupyterlab
from tests.scoring.suites import PYTEST, project
from tools.axe import violations
from tools.browser import can_run
from tools.firefox import PROGRAM, firefox

pytestmark = pytest.mark.slow
QUESTION = 'import liarlab as lab\nlab.predict("inherited-check")'
OR_BOARD = """def is_lying(result): return result != lab.ask("good")
lab.board("worse", on="worse", or_checker=is_lying)"""
MATRIX = """def app(environ, start): return start("200 OK", [("ETag", "1")]) and [] or [b"{}"]
api = lab.Contract(app=lambda: app)
for n in range(20): api.clause(lambda client: "ETag" in client.get("/").headers, id=f"clause-{n}")
api.mutant(lambda reply, body: body.update(a=1), breaks="clause-0", id="adds-a-field")
api.matrix()"""
SERVER = [sys.executable, "../servers/good.py"]
CLIENT = [sys.executable, "-m", "liarlab.clients.drivers.bundled", "deaf"]
SCORED = "def test_it(): assert api.get('/book').json()['title'] == 'Dune'"
OTHERS = [
    'lab.client_board(["deaf", "one-slot", "no-cache"], on=["one-slot", "no-cache"])',
    'lab.timeline("counts-down")',
    "lab.two_callers()",
    MATRIX,
    "api.board()",
    'lab.check("or-checker", lambda result: False)',
    'lab.table({"good": {"a": True, "b": False, "c": None}})',
    'lab.diff(lab.ask("good"), lab.ask("worse"))',
    "lab.progress(2)",
    'def test_stamp(result): assert "ttlMs" in result\nlab.side_by_side(test_stamp)',
    'lab.pytest(test_stamp, result=lab.ask("good"))\n'
    'lab.pytest(test_stamp, result=lab.ask("worse"))',
    'lab.save_pytest("test_saved.py", test_stamp)',
    'lab.quiz("before")',
    'lab.hand_in("one")',
    f'lab.audit(lab.lie({SERVER}, "no-ttl"), only=["ttl-present", "catalog-names", "ttl-valid"])',
    f"lab.audit_client({CLIENT})",
    f"score = lab.score({PYTEST}, folder='scored')\ndisplay(score, score.page())",
]
OURS = ".jp-OutputArea-output .mathjax_ignore, .jp-OutputArea-output[data-mime-type$=stdout]"
BOARD, CHOICES = ".liarlab-live .liarlab-board", ".liarlab-live .liarlab-question"
# Scroll to the top, and say whether the last output is in the window too.
ALL_IN_VIEW = """() => {
    document.querySelector('.jp-NotebookPanel .jp-WindowedPanel-outer').scrollTop = 0
    return document.querySelector('.liarlab-frame').getBoundingClientRect().bottom < innerHeight
}"""
SCROLLING = """[...document.querySelectorAll('.jp-OutputArea:has(.liarlab-live)')]
    .flatMap(area => [area, ...area.querySelectorAll('*')])
    .filter(part => /auto|scroll/.test(getComputedStyle(part).overflowY)
        && part.scrollHeight > part.clientHeight)
    .map(part => `${part.className}: ${part.scrollHeight} in ${part.clientHeight}`)"""
SHOWN = """selector => [...document.querySelectorAll(selector)]
    .filter(part => part.checkVisibility({visibilityProperty: true})).map(part => part.innerText)"""
ANSWER_A_QUIZ = """document.querySelector('.liarlab-live .liarlab-quiz')
    .querySelectorAll('label:last-of-type input').forEach(choice => choice.click())"""
FRAME_IS_DARK = """document.querySelector('.liarlab-frame').contentWindow
    .matchMedia('(prefers-color-scheme: dark)').matches"""
# Words that are squeezed into a narrow column, or that stick out of their output.
UNREADABLE = """selector => [...document.querySelectorAll(selector)].flatMap(output =>
    [...output.querySelectorAll('p, li, label, small, code, .ll-card')].filter(part => {
        const box = part.getBoundingClientRect()
        return part.checkVisibility() && box.height > 1 && (
            box.right > output.getBoundingClientRect().right + 1
            || (part.textContent.length > 40 && box.width < 120))
    }).map(part => part.textContent))"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def lab(request, tmp_path_factory):
    program, browser = {"chromium": ("chromium", chromium_page), "firefox": (PROGRAM, firefox)}[
        request.param
    ]
    if not can_run(program, "npm"):
        pytest.skip(f"needs {program} and npm")
    with browser() as page, jupyterlab(tmp_path_factory.mktemp("widgets"), page) as started:
        started.browser = request.param
        yield started


def shown(lab, selector):
    return lab.page.evaluate(SHOWN, selector)


def expect(lab, selector, words):
    found = eventually(lambda: words in " ".join(shown(lab, selector)), 60)
    assert found, (words, shown(lab, selector))


def settles(read, expected):
    eventually(lambda: read() == expected, 60)
    assert read() == expected


def run(lab, name, *cells, widgets=2):
    lab.create(name, *cells)
    lab.run_all()
    wait_for_widgets(lab, widgets)


def wait_for_widgets(lab, number):
    settles(lambda: len(shown(lab, ".liarlab-live [data-state=ready]")), number)


def photograph(lab, name):
    if folder := os.environ.get("LIARLAB_SHOTS"):
        lab.page.screenshot(path=Path(folder, f"{lab.browser}-{name}.png"))


def focused(lab):
    return lab.page.evaluate("document.activeElement.name || document.activeElement.innerText")


def test_every_output_is_accessible_in_both_themes_and_readable_on_a_phone(lab):
    (scored := lab.folder / "notebooks" / "scored").mkdir()
    project(scored, SCORED)
    run(lab, "all.ipynb", QUESTION, OR_BOARD, *OTHERS, widgets=8)
    assert all(out["output_type"] != "error" for cell in lab.cells() for out in cell["outputs"])
    lab.page.click(f"{CHOICES} input")
    lab.page.click(f"{BOARD} [name=no-ttl]")
    lab.page.evaluate(ANSWER_A_QUIZ)
    wait_for_widgets(lab, 8)
    lab.page.click(".liarlab-live .liarlab-quiz button")
    expect(lab, ".liarlab-live .liarlab-quiz", "You got")
    lab.page.evaluate("document.querySelectorAll('.jp-Cell details').forEach(x => x.open = true)")
    lab.page.evaluate("document.querySelector('.liarlab-frame').style.height = '600px'")
    lab.page.set_viewport_size({"width": 1280, "height": 16_000})
    for theme in ("Dark", "Light"):
        lab.theme(theme)
        lab.page.wait_for_function(ALL_IN_VIEW)  # axe reads colours on screen only
        photograph(lab, theme)
        assert violations(lab.page, OURS) == []
        lab.page.wait_for_function(f"{FRAME_IS_DARK} == {json.dumps(theme == 'Dark')}")
        if lab.browser == "chromium":  # our driver of Firefox cannot enter a frame
            assert violations(lab.page.frames[-1]) == []
    settles(lambda: lab.page.evaluate(SCROLLING), [])
    lab.page.evaluate("jupyterapp.shell.collapseLeft()")
    lab.page.set_viewport_size({"width": 390, "height": 6000})
    lab.page.wait_for_function(f"document.querySelector('{BOARD}').offsetWidth < 390")
    lab.page.wait_for_function(f"document.querySelector('{BOARD}').offsetWidth > 200")
    photograph(lab, "phone")
    settles(lambda: lab.page.evaluate(UNREADABLE, OURS), [])
    lab.page.set_viewport_size(WINDOW)


def test_it_all_works_by_keyboard_and_says_what_changed(lab):
    run(lab, "keys.ipynb", QUESTION, OR_BOARD, "lab.timeline()", widgets=3)
    expect(lab, f"{CHOICES} [role=radiogroup] > legend", "What will this check say")
    lab.page.click(f"{CHOICES} input")
    expect(lab, CHOICES, "✓ Right.")
    lab.page.press(":focus", "ArrowDown")
    expect(lab, CHOICES, "✗ Not so.")
    assert focused(lab) == "choice"

    lab.page.evaluate(f"void (window.said = document.querySelector('{BOARD} [role=status]'))")
    lab.page.press(f"{BOARD} [name=no-ttl]", "Space")
    expect(lab, BOARD, "No lie is on to test ttl-present.")
    assert focused(lab) == "no-ttl"
    assert "only 3 of its 4 checks" in lab.page.evaluate("said.isConnected && said.textContent")
    lab.page.press(f"{BOARD} label:last-child input", "Tab")
    assert focused(lab) == "All honest"
    lab.page.press(":focus", "Enter")
    expect(lab, BOARD, "There is no lie to catch.")
    lab.page.press(f"{BOARD} summary", "Enter")
    expect(lab, BOARD, "Alone, no-ttl breaks ttl-present.")

    lab.page.press(".liarlab-live [type=range]", "ArrowRight")
    expect(lab, ".liarlab-live .liarlab-timeline", "triggered at 800 ms")


def is_stopped(lab):
    expect(lab, BOARD, f"no longer live. To go on, {RUN_UP_TO_HERE}")
    settles(lambda: shown(lab, ".liarlab :is(input, button):enabled"), [])


def is_stopped_when_drawn_again(lab):
    lab.page.evaluate("document.querySelectorAll('.liarlab-live').forEach(x => x.id = 'old')")
    lab.page.evaluate(
        f"""[...{CELLS}.model.cells].forEach(
            ({{sharedModel}}) => sharedModel.setOutputs(sharedModel.getOutputs()))"""
    )
    settles(lambda: len(shown(lab, ".liarlab-live:not(#old)")), 2)
    is_stopped(lab)


def saved_board(lab, name):
    return (lab.folder / "notebooks" / name).read_text(encoding="utf-8", errors="replace")


def test_no_stale_state_is_shown_as_live(lab):
    run(lab, "stale.ipynb", QUESTION, OR_BOARD)
    lab.page.click(f"{CHOICES} label:last-child input")
    expect(lab, CHOICES, "Square brackets would.")

    # After a reload it is still live, and the saved picture still follows it.
    assert eventually(lambda: "Switched on" in saved_board(lab, "stale.ipynb"), 60)
    lab.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
    lab.page.reload()
    lab.wait_until_loaded()
    lab.command("docmanager:open", path="notebooks/stale.ipynb")
    wait_for_widgets(lab, 2)
    expect(lab, BOARD, "The liar breaks 4 of 4")
    lab.page.click(f"{BOARD} [name=no-ttl]")
    flipped = "No lie is on to test ttl-present."
    assert eventually(lambda: flipped in saved_board(lab, "stale.ipynb"), 60)
    settles(lambda: shown(lab, "[data-state=saved]"), [])

    lab.restart()
    is_stopped(lab)
    is_stopped_when_drawn_again(lab)
    photograph(lab, "stopped")

    # With a new kernel, only the saved pictures show, and no error about a missing widget.
    lab.open("notebooks/stale.ipynb")
    expect(lab, "[data-state=saved]", flipped)
    lab.page.wait_for_function("document.body.textContent.includes('model not found')")
    photograph(lab, "saved")
    settles(lambda: "model not found" in " ".join(shown(lab, ".jp-Notebook")), False)
    assert shown(lab, ".liarlab :is(input, button):enabled") == []
    assert violations(lab.page, OURS) == []

    lab.run_all()
    expect(lab, CHOICES, "Square brackets would.")
    expect(lab, f"{BOARD}[data-state=ready]", "The liar breaks 4 of 4")
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    is_stopped(lab)
    is_stopped_when_drawn_again(lab)


def test_a_move_that_is_lost_on_its_way_is_sent_again(lab):
    run(lab, "lost.ipynb", QUESTION, OR_BOARD)
    lab.page.evaluate(
        """() => {
            const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session
            const send = kernel.sendShellMessage.bind(kernel)
            kernel.sendShellMessage = (message, ...rest) => {
                if (message.header.msg_type === 'comm_msg') delete kernel.sendShellMessage
                else return send(message, ...rest)
            }
        }"""
    )
    lab.page.click(f"{BOARD} [name=no-ttl]")
    expect(lab, f"{BOARD}[data-state=ready]", "only 3 of its 4 checks")


def test_a_board_answers_in_a_browser_that_took_seconds_to_load_its_script(lab):
    lab.page.evaluate(
        """() => {
            const pause = 'await new Promise(done => setTimeout(done, 3000));'
            window.Blob = class extends Blob {
                constructor(parts, options) {
                    const isScript = options?.type === 'text/javascript'
                    super(isScript ? [pause, ...parts] : parts, options)
                }
            }
        }"""
    )
    try:
        run(lab, "slow.ipynb", QUESTION, OR_BOARD)
    finally:
        lab.page.evaluate("void (window.Blob = Object.getPrototypeOf(Blob))")
    lab.page.click(f"{BOARD} [name=no-ttl]")
    expect(lab, f"{BOARD}[data-state=ready]", "only 3 of its 4 checks")


def test_no_verdict_stands_while_the_kernel_is_busy_or_once_jupyter_has_gone(lab):
    """It ends Jupyter, so it comes last."""
    wait = "import os, time\nwhile not os.path.exists('go'): time.sleep(.05)"
    crash = "def crash(result): 1 / 0\nlab.board(['no-ttl', crash])"
    lab.create("busy.ipynb", "import liarlab as lab", crash, wait)
    lab.command("notebook:run-all-cells")
    expect(lab, BOARD, "tells no lie")
    lab.page.click(f"{BOARD} [name=no-ttl]")
    # Some kernels answer a widget while a cell runs.
    assert eventually(
        lambda: "tells 1 lie" in shown(lab, BOARD)[0] or "Waiting" in shown(lab, BOARD)[0], 60
    )
    (lab.folder / "notebooks" / "go").touch()
    expect(lab, f"{BOARD}[data-state=ready]", "tells 1 lie")

    lab.page.click(f"{BOARD} [name=crash]")
    expect(lab, BOARD, "ZeroDivisionError")
    assert shown(lab, f"{BOARD} [data-test]") == []

    lab.server.close()
    is_stopped(lab)
