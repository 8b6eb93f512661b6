"""`liarlab site` names what it lacks, and then leaves nothing behind."""

import stat

import pytest

from liarlab.cli.commands import site
from liarlab.cli.main import main
from liarlab.hosting.folder import publish


@pytest.fixture
def refusal(tmp_path, capsys):
    def run():
        assert main(["site", str(tmp_path / "public")]) == 2
        assert not (tmp_path / "public").exists()
        return capsys.readouterr().err

    return run


def test_without_the_extra_it_says_how_to_install_it(refusal, monkeypatch):
    monkeypatch.setattr(site, "TOOLS", ("no_such_tool",))
    assert """needs no_such_tool. In the course's folder, run: pip install -e""" in refusal()


def test_without_npm_it_says_so(refusal, monkeypatch, tmp_path):
    monkeypatch.setattr(site, "TOOLS", ())
    monkeypatch.setenv("PATH", str(tmp_path))
    step, error = refusal().split("\n", 1)
    assert step == "Building the site: fetching the browser's Python"  # with no terminal, too
    assert "npm is not on the PATH" in error


def test_a_site_from_a_read_only_install_can_be_built_again(tmp_path):
    built, public = tmp_path / "built", tmp_path / "public"
    for folder, text in ((built, "new"), (public, "from an earlier build")):
        (folder / "extension").mkdir(parents=True)
        (folder / "extension" / "main.js").write_text(text)
        (folder / "extension" / "main.js").chmod(0o444)
        (folder / "extension").chmod(0o555)
    publish(built, public)
    assert (public / "extension" / "main.js").read_text() == "new"
    assert all(each.stat().st_mode & stat.S_IWUSR for each in public.rglob("*"))
