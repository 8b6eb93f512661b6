"""Drive a stock Firefox by WebDriver BiDi. Playwright needs commands that the ESR release lacks."""

import base64
import json
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import websocket

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox") or "firefox"
PATIENCE_S = 90
KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Space": " "}
KEYS |= {"ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}
# Every name resolves to this machine, so that Firefox's own services reach no other.
PREFERENCES = (
    'user_pref("network.dns.forceResolve", "127.0.0.1");user_pref("network.proxy.type", 0);'
)


class FirefoxPage:
    """The few methods of a Playwright page that the tests of both browsers use."""

    def __init__(self, socket: websocket.WebSocket) -> None:
        self._socket, self._tab = socket, dict[str, str]()
        self._send(
            "session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}}
        )
        self._tab["context"] = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method: str, **params: Any) -> Any:
        self._socket.send(json.dumps({"id": 1, "method": method, "params": self._tab | params}))
        reply = json.loads(self._socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url: str) -> None:
        self._send("browsingContext.navigate", url=url, wait="complete")

    def reload(self) -> None:
        self._send("browsingContext.reload", wait="complete")

    def set_viewport_size(self, size: dict[str, int]) -> None:
        self._send("browsingContext.setViewport", viewport=size)

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self._send("browsingContext.captureScreenshot")["data"]))

    def evaluate(self, script: str, arg: object = None) -> Any:
        call = f"""(async (x, arg) => JSON.stringify(await (x?.call ? x(arg) : x) ?? null))(
            (0, eval)({json.dumps(script)}), {json.dumps(arg)})"""
        done = self._send("script.evaluate", expression=call, target=self._tab, awaitPromise=True)
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return json.loads(done["result"]["value"])

    def wait_for_function(self, script: str, arg: object = None) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not self.evaluate(script, arg):
            assert time.monotonic() < deadline, script
            time.sleep(0.1)

    def click(self, selector: str) -> None:
        x, y = self.evaluate(
            """selector => {
                const part = document.querySelector(selector)
                part.scrollIntoView({block: 'center'})
                const box = part.getBoundingClientRect()
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round)
            }""",
            selector,
        )
        button = [{"type": type, "button": 0} for type in ("pointerDown", "pointerUp")]
        self._perform("pointer", [{"type": "pointerMove", "x": x, "y": y}, *button])

    def press(self, selector: str, keys: str) -> None:
        self.evaluate("selector => document.querySelector(selector).focus()", selector)
        codes = [KEYS[key] for key in keys.split("+")]
        self._perform("key", [{"type": t, "value": c} for t in ("keyDown", "keyUp") for c in codes])

    def _perform(self, device: str, actions: list[Any]) -> None:
        self._send(
            "input.performActions", actions=[{"type": device, "id": device, "actions": actions}]
        )


@contextmanager
def firefox() -> Iterator[FirefoxPage]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text(PREFERENCES)
        log = Path(profile, "log")
        command = [PROGRAM, "--headless", "--profile", profile, "--remote-debugging-port=0"]
        with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
            try:
                deadline = time.monotonic() + PATIENCE_S
                while not (url := re.search(r"ws://127\.0\.0\.1:\d+(?=\n)", log.read_text())):
                    assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.1)
                options: Any = {"suppress_origin": True, "http_no_proxy": ["*"]}
                socket = websocket.create_connection(f"{url[0]}/session", PATIENCE_S, **options)
                with closing(socket):
                    yield FirefoxPage(socket)
            finally:
                process.terminate()
