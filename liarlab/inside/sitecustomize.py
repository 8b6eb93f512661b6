"""Python imports a module of this name when it starts. `score` puts this one first on the path."""

import contextlib
import importlib
import os
import sys

if __name__ == "sitecustomize":
    if "LIARLAB_INSIDE" in os.environ and sys.version_info >= (3, 10):  # noqa: UP036
        importlib.import_module("liarlab_inside.startup").start()
    sys.path.remove(os.path.dirname(__file__))  # noqa: PTH120
    ours = sys.modules.pop(__name__)
    with contextlib.suppress(ImportError):  # the one that this hides, if there is one
        importlib.import_module(__name__)
    sys.modules.setdefault(__name__, ours)
