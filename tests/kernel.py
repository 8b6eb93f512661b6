"""A real Jupyter kernel, as a lesson has."""

import sys
from contextlib import contextmanager

import psutil
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from tests.helpers import alive


class Kernel:
    def __init__(self, manager):
        self.manager = manager
        self.client = manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(120)

    def run(self, code, on_output=lambda: None):
        """All that the learner would read, tracebacks included."""
        texts = []

        def keep(message):
            content = message["content"]
            text = content.get("text") or content.get("data", {}).get("text/plain")
            texts.extend(filter(None, [text, *content.get("traceback", ())]))
            if text:
                on_output()

        self.client.execute_interactive(code, output_hook=keep, timeout=300, stop_on_error=False)
        return "\n".join(texts).strip()

    @property
    def process(self):
        return psutil.Process(self.manager.provisioner.pid)

    @property
    def children(self):
        return [child for child in self.process.children(recursive=True) if alive(child.pid)]


@contextmanager
def kernel(cwd, python=sys.executable, **options):
    manager = KernelManager()
    argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager._kernel_spec = KernelSpec(argv=argv, language="python")
    manager.start_kernel(cwd=str(cwd), **options)
    try:
        started = Kernel(manager)
        yield started
        started.client.stop_channels()
    finally:
        if manager.has_kernel:
            manager.shutdown_kernel(now=True)
