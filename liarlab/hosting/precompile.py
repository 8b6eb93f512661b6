"""Run inside Pyodide as the site is built: compile the standard modules that each kernel imports.

A kernel would compile them anew at each start, which takes two seconds. The others stay as source,
since bytecode is twice the size.
"""

import importlib
import importlib.util
import marshal
import sys
import zipfile

USED_BY_EACH_LESSON = ("IPython", "anywidget", "jinja2", "micropip", "pytest")
UNCHECKED = importlib.util.MAGIC_NUMBER + bytes([1] + [0] * 11)  # the head of a .pyc, by PEP 552

if __name__ == "__main__":
    for package in USED_BY_EACH_LESSON:
        importlib.import_module(package)
    imported = {getattr(module, "__file__", None) for module in [*sys.modules.values()]}
    library = next(place for place in sys.path if place.endswith(".zip"))
    with zipfile.ZipFile(library) as source, zipfile.ZipFile("/compiled.zip", "w") as compiled:
        for member in source.infolist():
            content, path = source.read(member), f"{library}/{member.filename}"
            if path in imported:
                content = UNCHECKED + marshal.dumps(compile(content, path, "exec"))
                member.filename += "c"
            compiled.writestr(member, content, zipfile.ZIP_DEFLATED, 9)
