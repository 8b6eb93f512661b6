"""Start a kernel as JupyterLab would, to learn whether a lesson could."""

import tempfile
import uuid
from pathlib import Path

from jupyter_client.manager import KernelManager
from jupyter_core.paths import jupyter_runtime_dir

from liarlab.errors import LabError

SECONDS = 90


def kernel_prefix() -> Path:
    """The environment that the python3 kernel runs in. A LabError has a dead kernel's last line."""
    runtime = Path(jupyter_runtime_dir())
    runtime.mkdir(mode=0o700, parents=True, exist_ok=True)
    connection = runtime / f"kernel-{uuid.uuid4()}.json"
    manager = KernelManager(kernel_name="python3", connection_file=str(connection))
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as log:
        try:
            manager.start_kernel(cwd=empty, stdout=log, stderr=log)
            return Path(printed_by(manager, "import sys; print(sys.prefix, end='')"))
        except (RuntimeError, TimeoutError) as error:
            log.seek(0)
            lines = log.read().decode(errors="replace").strip().splitlines()
            raise LabError(lines[-1] if lines else str(error)) from None
        finally:
            if manager.has_kernel:
                manager.shutdown_kernel(now=True)
            manager.cleanup_connection_file()


def printed_by(manager: KernelManager, code: str) -> str:
    printed: list[str] = []
    client = manager.client()
    client.start_channels()
    try:
        client.wait_for_ready(SECONDS)
        client.execute_interactive(
            code,
            store_history=False,
            timeout=SECONDS,
            output_hook=lambda message: printed.append(on_stdout(message["content"])),
        )
    finally:
        client.stop_channels()
    return "".join(printed)


def on_stdout(content: dict[str, str]) -> str:
    return content["text"] if content.get("name") == "stdout" else ""
