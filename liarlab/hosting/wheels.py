"""Pack pure-Python wheels for the browser, from what is installed here."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

WHEEL = "Wheel-Version: 1.0\nGenerator: liarlab\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def pack(name: str, files: Mapping[str, bytes], folder: Path, *, for_pip: bool = False) -> Path:
    """A wheel of `files`, under the version of the installed distribution `name`.

    One for pip also names that distribution's requirements and commands.
    """
    installed = metadata.distribution(name)
    stem = f"{name.replace('-', '_')}-{installed.version}"
    about = {"METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {installed.version}\n"}
    if for_pip:
        about = {each: installed.read_text(each) or "" for each in ("METADATA", "entry_points.txt")}
    about |= {"WHEEL": WHEEL, "RECORD": ""}
    members = {**files, **{f"{stem}.dist-info/{k}": text.encode() for k, text in about.items()}}
    members[f"{stem}.dist-info/RECORD"] = "".join(f'"{each}",,\n' for each in members).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for member, content in sorted(members.items()):
            # A ZipInfo has a fixed date, so an unchanged wheel stays in browsers' caches.
            wheel.writestr(zipfile.ZipInfo(member), content, zipfile.ZIP_DEFLATED)
    # A changed one gets a new name, or a cached copy would fail the new lock's checksum.
    build = zlib.crc32(packed.getvalue())
    path = folder / f"{stem}-{build}-py3-none-any.whl"
    path.write_bytes(packed.getvalue())
    return path


def repack(name: str, folder: Path) -> Path:
    """An installed distribution's Python files and licences, without its compiled speed-ups."""
    files = {
        file.as_posix(): file.read_binary()
        for file in metadata.files(name) or ()
        if ".." not in file.parts and (file.suffix == ".py" or "LICENSE" in file.name)
    }
    return pack(name, files, folder)
