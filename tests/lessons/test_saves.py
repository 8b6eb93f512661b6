"""A slow save is no reason to tell a learner that their file has changed on disk."""

import pytest

from tests.jupyterlab import chromium_page, jupyterlab
from tools.browser import PANEL, can_run

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not can_run("chromium"), reason="needs chromium"),
]
# The file is written, and before the editor hears of it, the learner types and two saves start.
SAVE_DURING_A_SAVE = f"""() => {{
    const {{ context }} = {PANEL}, {{ contents }} = window.jupyterapp.serviceManager
    const cell = context.model.cells.get(0).sharedModel, write = contents.save.bind(contents)
    contents.save = async (...args) => {{
        delete contents.save
        const written = await write(...args)
        cell.setSource('the later answer')
        Promise.all([context.save(), context.save()]).then(() => window.saved = true)
        await contents.get(context.path)  // as long as those take to look at the file
        return written
    }}
    cell.setSource('the first answer')
    context.save()
}}"""
DIALOG = "document.querySelector('.jp-Dialog-header')?.textContent"


def test_only_another_writer_raises_file_changed(tmp_path):
    with chromium_page() as page, jupyterlab(tmp_path, page) as lab:
        file = lab.folder / page.evaluate(f"{PANEL}.context.path")
        # An autosave that was under way could overwrite the other editor's text.
        page.evaluate("jupyterapp.commands.execute('docmanager:toggle-autosave').then(() => 0)")
        page.evaluate(SAVE_DURING_A_SAVE)
        assert page.wait_for_function(f"{DIALOG} ?? window.saved").json_value() is True
        assert b"the later answer" in file.read_bytes()

        file.write_bytes(file.read_bytes().replace(b"the later answer", b"from another editor"))
        lab.command("docmanager:save")
        assert page.wait_for_function(DIALOG).json_value() == "File Changed"
        assert b"from another editor" in file.read_bytes()
