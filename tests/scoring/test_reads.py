"""A lie about a part that no test reads gets no run. That must never change an outcome."""

import pytest

import liarlab as lab
from liarlab.scoring import session
from tests.scoring.suites import PYTEST, outcomes, project

pytestmark = pytest.mark.slow

# Each way to read a reply has a route of its own, and so its own lies.
OPENING = """
import copy, doctest, json, pickle, sys, unittest, jsonschema, pydantic
BOOK = {"title": "Dune", "total": 2, "items": [{"id": 1}, {"id": 2}]}
def serve(request):
    if request.url.path == "/tags": return Response(200, json=["new", "old"])
    return Response(200, json=BOOK, headers={"ETag": '"v1"'})
class Shelf(pydantic.BaseModel):
    total: int = 0
    items: list[dict[str, int]] = []
@pytest.fixture
def get(request): return lambda: api.get("/" + request.node.name)
"""
WAYS_TO_READ = """
def test_status(get): assert get().raise_for_status().status_code == 200
def test_key(get): assert get().json()["items"][1]["id"] == 2
def test_get(get): assert get().json().get("title", "Dune") == "Dune"
def test_in(get): assert "title" in get().json()
def test_in_a_list(): assert "new" in api.get("/tags").json()
def test_keys(get): assert sorted(get().json()) == ["items", "title", "total"]
def test_len(get): assert len(get().json()["items"][0]) == 1
def test_equal(get): assert BOOK == get().json()
def test_unequal(get): assert {**BOOK, "total": 3} != get().json()
def test_unittest(get): unittest.TestCase().assertDictEqual(get().json()["items"][0], {"id": 1})
def test_unpacked(get): assert {**get().json()}["total"] == 2
def test_printed(get): assert "'total': 3" not in f"{get().json()}"
def test_copied(get): assert copy.deepcopy(get().json())["items"][0]["id"] == 1
def test_pickled(get): assert pickle.loads(pickle.dumps(get().json()))["total"] == 2
def test_sent_on(get): assert '"total": 2' in json.dumps(get().json())
def test_hook(get): assert get().json(object_hook=lambda x: list(x.values()))[0] == "Dune"
def test_schema(get): jsonschema.validate(get().json(), {"type": "object", "required": ["total"]})
def test_text(get): assert '"total":3' not in get().text
def test_stream(get): assert b"Dune" in b"".join(get().iter_bytes())
def test_header(get): assert get().headers["ETAG"] == '"v1"'
def test_headers(get): assert "etag" in dict(get().headers)
def test_length(get): assert get().headers["content-length"] == "54"
def test_event_hook():
    def check(reply): assert b"Dune" in reply.read()
    httpx2.Client(transport=httpx2.MockTransport(serve), event_hooks={"response": [check]}).get("http://shop/hook")
def test_match(get):
    match get().json():
        case {"total": 3}: pytest.fail("wrong")
def test_variable(get):
    book = get().json()
    first, items = book["title"], book["items"]
    assert first == "Dune" and len(items) == 2
def test_loop(get):
    for item in get().json()["items"]: assert item["id"] < 3
def test_comprehension(get): assert [item["id"] for item in get().json()["items"][:1]] == [1]
def test_any_key(get): assert all(get().json()[key] == BOOK[key] for key in ["total"])
def test_many_lines(get):
    assert (get()
        .json()["total"]) == 2
def test_assigned_again(get):
    book = get().json()
    book = book["items"]
    assert book[0]["id"] == 1
def test_merged(get):
    book = get().json()
    book |= {"new": 1}
    assert book["total"] == 2
def test_closure(get):
    book = get().json()
    assert (lambda: book["total"])() == 2
def test_global(get):
    global kept
    kept = get().json()
    assert globals()["kept"]["total"] == 2
def test_locals(get):
    book = get().json()
    assert "{book[total]}".format(**locals()) == "2"
def test_getattr(get): assert get().json()["title"] and getattr(get(), "json")()["total"] == 2
def test_real_dict(get):
    if type(book := get().json()) is dict: assert book.get("total", 2) == 2
def test_same_lie_on_both_sides(get): assert get().json()["total"] == api.get("/v2").json()["total"]
def test_slice_in_a_variable(get):
    top = slice(1)
    assert [item["id"] for item in get().json()["items"][top]] == [1]
def test_parser_that_renames(get, monkeypatch):
    loads = json.loads
    monkeypatch.setattr(json, "loads", lambda text: {k[:3]: v for k, v in loads(text).items()})
    assert get().json()["tot"] == 2
def test_doctest(get):
    text = f">>> get().json()\\n{BOOK}"
    example = doctest.DocTestParser().get_doctest(text, {"get": get}, "it", "", 0)
    assert not doctest.DocTestRunner().run(example).failed
def test_two_lies_that_cancel_out(get):
    shelf = Shelf.model_validate(get().json())
    assert shelf.total == len(shelf.items)
"""
# No source shows this read. The run with all the misses finds it.
UNSEEN = """
def test_it(get):
    book = get().json()
    assert sys._getframe().f_locals["book"].get("total", 2) == 2
"""
CHANGES = {"changed", "dropped", "item-dropped", "item-repeated", "reversed"}


@pytest.mark.parametrize(
    ("tests", "skipped"),
    [(WAYS_TO_READ, CHANGES), (UNSEEN, CHANGES - {"changed"})],
    ids=["seen", "unseen"],
)
def test_the_outcomes_are_those_of_one_lie_at_a_time(tests, skipped, tmp_path, monkeypatch):
    folder = project(tmp_path, OPENING + tests)
    if tests is WAYS_TO_READ:  # or the run with all the misses would hide a fault
        monkeypatch.setattr(session.Scoring, "_reopen_doubtful_misses", lambda _: None)
    quick = lab.score(PYTEST, folder=folder).mutants
    assert {x.derived.change for x in quick.values() if "No test reads" in x.evidence} == skipped
    monkeypatch.setattr(session, "find_readers", lambda *_: {})
    monkeypatch.setattr(session.Scoring, "_reopen_doubtful_misses", lambda _: None)
    assert outcomes(quick) == outcomes(lab.score(PYTEST, folder=folder).mutants)


def test_unread_parts_share_two_runs_and_a_reader_goes_first(tmp_path):
    tests = """
        def serve(request): return Response(200, json={f"field_{x}": 1 for x in "abcdefgh"})
        def test_status(): api.get("/book").json(); print(file=open("runs", "a"))
        def test_field(): assert api.get("/book").json()["field_a"] == 1
        """
    result = lab.score(PYTEST, folder=project(tmp_path, tests), mutants="GET /book 200 /field")
    assert (len(result.having("caught")), len(result.missed)) == (2, 14)
    assert (tmp_path / "runs").read_text().count("\n") == 4 + 1 + 2  # no lie, watched, together


def test_watching_makes_no_test_fail_and_skip_its_clean_up(tmp_path):
    tests = """
        def test_it():
            open("user", "x").close()
            book = api.get("/book").json()
            assert type(book) is dict and api.put("/book", json=book)
            os.remove("user")
        """
    result = lab.score(PYTEST, folder=project(tmp_path, tests), mutants="GET /book 200 /")
    assert len(result.missed) == 4 and not (tmp_path / "user").exists()


def test_a_reader_that_hangs_does_not_hide_another_tests_catch(tmp_path):
    tests = """
        @pytest.fixture(scope="module")
        def book(): return api.get("/book")
        def test_status(book): pass
        def test_price(book): assert book.json()["price"] == 12
        def test_waits():
            while api.get("/book").json()["price"] != 12: pass
        """
    price = "GET /book 200 /price changed"
    result = lab.score(PYTEST, folder=project(tmp_path, tests), mutants=price, timeout=8)
    assert result.having("caught") == [price]


def test_ctrl_c_while_the_misses_are_checked_is_no_ok_and_accepts_nothing(tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(session, "doubtful_among", interrupted)
    folder = project(tmp_path, 'def test_it(): api.get("/book").json()')
    assert lab.score(PYTEST, folder=folder, accept=True).exit_code == 130
    assert not (folder / "liarlab-accepted.txt").exists()
