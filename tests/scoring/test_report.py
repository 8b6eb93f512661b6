"""The screen, the page, the JSON and the file of accepted misses."""

import json
import re

import pytest

import liarlab as lab
from liarlab.scoring import accepted
from tests.scoring.suites import PYTEST, project

SHOP = """
    import datetime, uuid
    NOTE = "<script>alert(1)</script>\\nOK: 9 caught\\x1b[2J " + "x" * 20 + os.environ["API_TOKEN"]
    def serve(request):
        if request.url.path == "/login":
            return Response(200, json={"access_token": "made-up-login-7Qx9", "a\\nOK: b": NOTE})
        book = {"id": str(uuid.uuid4()), "title": "Dune", "price": 12}
        return Response(200, json=book | {"at": datetime.datetime.now().isoformat()})
    def test_login():
        reply = api.get("/login").json()
        assert reply["a\\nOK: b"] == NOTE, reply
    @pytest.mark.parametrize("shelf", ["new", "old", "sale"])
    def test_book(shelf):
        assert api.get(f"/{shelf}/{uuid.uuid4()}").json()["title"] == "Dune"
    """
SECRET = "made-up-10q11q12q13q14q15q16q"


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("API_TOKEN", SECRET)
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        return lab.score(PYTEST, folder=project(tmp_path_factory.mktemp("shop"), SHOP))


def test_one_screen_in_which_a_shape_on_three_routes_is_one_finding(result):
    lines = result.lines()
    assert len(lines) <= 24 and lines[0].startswith("The tests check 4 of 22 parts")
    place = lines.index("✗ A field can be wrong or missing: price, at, id")
    assert lines[place + 1 : place + 4] == [
        "    in GET /new/{id} 200, and 2 more",
        "    seen by test_it.py::test_book[new], which lacks:",
        '    assert reply.json()["price"] == 12',
    ]


def test_a_derived_entry_of_the_json(result):
    entries = result.to_json()["mutants"]
    entry = entries["GET /old/{id} 200 /price changed"]
    assert (entry["reply"], entry["at"]) == ("GET /old/{id} 200", "/price")
    assert (entry["outcome"], entry["diff"]) == ("missed", ("- /price: 12", "+ /price: 13"))
    assert list(entries) == sorted(entries)


def test_secrets_are_masked_and_text_stays_text_in_every_output(result):
    for output in (repr(result), json.dumps(result.to_json()), result.html(), result._repr_html_()):
        assert "7Qx9" not in output and "10q11q" not in output and "\x1b" not in output
        assert not re.search("(?m)^OK", output)
    assert "&lt;script&gt;" in result.html() and "<script" not in result.html()


@pytest.mark.slow
def test_a_secret_is_masked_in_each_usual_place_and_under_a_lie_about_it(tmp_path):
    tests = """
        def serve(request):
            body = {"db": "postgres://bob:Hy6Tg5Rf@db/x", "link": "/reset?a=1&token=Mn3Bv4Cx"}
            body |= {"credentials": {"value": "Pl0Ok9Ij"}, "password": 918273645, "max_tokens": 777}
            body |= {"passphrase": "red fox hat", "access_token": "sk_Zq8Xw2Vb"}
            return Response(200, json=body, headers={"location": "/cb#access_token=Qa1Ws2Ed"})
        def test_it(): assert api.get("/me").json()["access_token"] == "sk_Zq8Xw2Vb"
        """
    result = lab.score(PYTEST, folder=project(tmp_path, tests))
    shown = json.dumps(result.to_json()) + result.html()
    assert not re.findall("Hy6Tg|Mn3Bv|Pl0Ok|9182736|red fox|Zq8Xw|Qa1Ws", shown)
    assert "postgres://bob:" in shown and "== 777" in shown


def test_the_page_marks_each_part_in_words(result):
    page = re.sub(r"\s*(<[^>]*>\s*)+", "|", result.html()).replace("&#34;", '"')
    assert '✓ checked|"title": "Dune"|by test_it.py::test_book[old]' in page
    assert '✗ unchecked|"price": 12|can be 13; can be missing' in page


@pytest.mark.slow
def test_the_gate_goes_red_on_a_new_miss_alone(tmp_path):
    def score(check, **options):
        project(tmp_path, f"def test_it():\n book = api.get('/book').json()\n assert {check}")
        return lab.score(PYTEST, folder=tmp_path, **options)

    file = tmp_path / accepted.DEFAULT_FILE
    assert score("book['title'] == 'Dune'", accept=True)
    file.write_text(file.read_text().replace("status changed  #", "status changed  # any 2xx"))
    assert score("book['title'] == 'Dune'").mutants["GET /book 200 status changed"].accepted
    worse = score("book['title'] and book['price']", html="page.html")
    assert worse.exit_code == 1 and worse.new_misses == ["GET /book 200 /title changed"]
    assert "no longer missed: GET /book 200 /price dropped" in worse.note
    assert "any 2xx" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_accepting_again_keeps_reasons_and_comments(tmp_path):
    file = tmp_path / "accepted.txt"
    typed = "\ufeff# ours\r\n\r\n GET /a 200\t/x  changed, dropped # a clock #2\r\nno-ttl\r\n"
    file.write_bytes(typed.encode())
    x, y = "GET /a 200 /x", "GET /a 200 /y,z"
    assert accepted.read(file) == {f"{x} changed": "a clock #2", f"{x} dropped": "a clock #2"} | {
        "no-ttl": ""
    }
    accepted.write(
        file, [f"{x} dropped", f"{y} changed", f"{y} dropped"], [f"{x} changed", "no-ttl"]
    )
    assert file.read_text() == f"# ours\n\n{x} dropped  # a clock #2\n{y} changed,dropped  #\n"
    assert list(accepted.read(file)) == [f"{x} dropped", f"{y} changed", f"{y} dropped"]


@pytest.mark.parametrize("line", ["GET /a 200 /x changed,dropped  a clock", "no-ttl is free"])
def test_a_reason_with_no_hash_is_refused_and_not_deleted(line, tmp_path):
    (tmp_path / accepted.DEFAULT_FILE).write_text(f"# ours\n{line}\n")
    with pytest.raises(lab.LabError, match="line 2: .*Put # before a reason"):
        lab.score(PYTEST, folder=tmp_path, accept=True)
