"""lab.Contract: its matrix is true only when each check has been seen to fail, alone."""

import asyncio
import itertools
import json
import re
import sys

import httpx2
import pytest
from starlette.applications import Starlette

import liarlab as lab
from tests import helpers
from tests.helpers import ROOT, standalone
from tests.kernel import kernel
from tests.own.orders import HEADERS, TOKEN, Orders, asgi, served
from tests.probe.scripted import Scripted

EXAMPLE = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/contract.md").read_text("utf-8"))[0]


def source(subject="app=Orders"):
    """The doc page's example, aimed at our API."""
    text = EXAMPLE.replace('url="http://127.0.0.1:8000"', subject).replace("Bearer …", TOKEN)
    return f"from tests.own.orders import *\n{text}"


def example(subject="app=Orders", **names):
    exec(compile(source(subject), "example", "exec"), names)
    return names["orders"]


def problems(contract):
    return [(each.kind, each.row, each.clause) for each in contract.matrix().problems]


def removes_one(api):
    return api.delete("/orders").status_code == 200


def refuses_removal(reply, body):
    if reply.request.method == "DELETE":
        reply.status_code = 403


@pytest.mark.parametrize("make", [Orders, asgi])
def test_the_doc_page_gives_a_true_matrix_on_an_app(make):
    matrix = example("app=make", make=make).matrix()
    assert matrix, matrix
    assert matrix.not_proved == {
        "newest-first": "anything beyond its 1 request: GET /orders",
        "needs-a-token": "that an expired token is refused",
    }
    assert "oldest-first" in matrix._repr_mimebundle_()["text/html"]


def test_a_url_is_asked_as_often_as_the_doc_page_says():
    with served(app := Orders()) as url:
        assert example(f"url={url!r}").matrix()
    assert app.asked == 2 * (2 + 2 + 1 + 1)


def test_a_check_that_changes_data_needs_a_fresh_app_or_a_reset():
    def removal(**subject):
        contract = lab.Contract(**subject, headers=HEADERS)
        contract.mutant(refuses_removal, breaks=contract.clause(removes_one))
        return contract.matrix()

    assert removal(app=Orders)
    with served(Orders()) as url:
        assert "two different answers" in repr(removal(url=url))
        assert removal(url=url, reset=lambda api: api.put("/orders"))


def test_a_mutant_may_edit_the_request_or_answer_it():
    orders = example()

    @orders.clause
    def sorts(api):
        return api.get("/orders?sort=asc").json()["items"][0]["date"] == "2026-01"

    @orders.mutant(breaks="sorts", around=True)
    def ignores_sort(request, send):
        request.url = request.url.copy_remove_param("sort")
        return send(request)

    @orders.mutant(breaks=sorts, around=True)
    def answers_itself(request, send):
        made_up = httpx2.Response(200, json={"items": [{"date": "1999"}]})
        return made_up if request.url.params else send(request)

    assert problems(orders) == [("blunt", "oldest-first", "sorts")]


@pytest.mark.parametrize(
    ("breaks", "edit", "found"),
    [
        ("newest-first", lambda reply, body: None, ("no change", "newest-first")),
        (None, lambda reply, body: None, ("no change", None)),
        ("newest-first", lambda reply, body: body.update(x=1), ("missed", "newest-first")),
        ("newest-first", lambda reply, body: body.pop("items", 0), ("crashed", "newest-first")),
        ("newest-first", lambda reply, body: 1 / 0, ("crashed", "needs-a-token")),
        (None, lambda reply, body: body.get("items", []).reverse(), ("accused", "newest-first")),
    ],
)
def test_each_kind_of_bad_mutant_or_twin_is_named(breaks, edit, found):
    orders = example()
    orders.mutant(edit, breaks=breaks, id="bad") if breaks else orders.twin(edit, id="bad")
    assert problems(orders) == [(found[0], "bad", found[1])]


def test_a_check_that_swallows_its_mutants_crash_has_caught_nothing():
    orders = lab.Contract(app=Orders)

    @orders.clause
    def answers(api):
        try:
            return bool(api.get("/orders"))
        except Exception:
            return False

    orders.mutant(lambda reply, body: 1 / 0, breaks=answers, id="bad")
    assert problems(orders) == [("crashed", "bad", "answers")]


@pytest.mark.parametrize("said", [[True, False, True, True], [True, False, False, False]])
def test_a_flaky_check_proves_nothing(said):
    answers, orders = iter(said), lab.Contract(app=Orders)
    orders.clause(lambda api: api.get("/orders") and next(answers), id="flaky")
    orders.mutant(lambda reply, body: body.update(x=1), breaks="flaky", id="harmless")
    assert "two different answers" in repr(orders.matrix())


@pytest.mark.parametrize(
    ("check", "words"),
    [
        (lambda api: True, "made no request"),
        (lambda api: api.get("/orders") and None, "cannot tell"),
        (lambda api: api.get("/orders") and "False", "not True, False or None"),
        (lambda api: api.get("/orders").is_success, "new has no mutant"),
        (lambda api: all(api.get("/orders") for _ in itertools.count()), "more than 50 requests"),
    ],
)
def test_a_check_that_proves_nothing_makes_the_matrix_false(check, words, monkeypatch):
    monkeypatch.setattr("liarlab.core.front.MOST_REQUESTS", 50)
    orders = lab.Contract(app=Orders, headers=HEADERS)
    assert not orders.matrix()
    orders.clause(check, id="new")
    matrix = orders.matrix()
    assert not matrix
    assert words in repr(matrix)


def test_a_token_is_masked_before_any_cut_and_goes_to_no_other_origin():
    orders = example()
    orders.twin(lambda reply, body: body.update(you=body.get("you", "") + "!"), id="shouts")
    orders.clause(lambda api: {}[api.get("/orders").json()["you"]], id="crashes")
    row = orders.run([orders.mutants["shouts"]], orders.clauses)
    shown = "\n".join([*orders.difference(row), json.dumps(orders.matrix().to_json())])
    assert "<Authorization>" in shown
    assert "k3y01" not in shown
    with served(Orders()) as ours, served(Orders()) as other:
        orders = lab.Contract(url=ours, headers=HEADERS)
        orders.clause(lambda api: api.get(f"{other}/orders").status_code == 401, id="unknown")
        assert orders.run([], ["unknown"]).verdicts["unknown"]


@pytest.mark.parametrize("padding", [0, 30, 370])
def test_a_password_of_plain_words_is_masked_before_a_crash_is_cut(padding):
    said = "." * padding + (password := "correct-horse-battery-staple-and-more")
    orders = lab.Contract(app=Orders, headers={"X-Api-Key": password})
    orders.clause(lambda api: said, id="returns")
    orders.clause(lambda api: {}[said], id="raises")
    orders.clause(lambda api: bool(api.get("/orders")), id="asks")
    orders.twin(lambda reply, body: {}[said], id="crashes")
    assert "correct" not in repr(orders.matrix())


@pytest.mark.parametrize("told", [{"n": True, "m": 2}, {"n": 1.0, "m": 2}, {"m": 2, "n": 1}])
def test_a_change_that_python_calls_equal_is_a_change(told):
    orders = lab.Contract(app=Orders)
    real = {"n": 1, "m": 2}
    orders.twin(lambda reply, body: body.clear() or body.update(real), id="base")
    orders.twin(lambda reply, body: body.clear() or body.update(told), id="other")
    orders.clause(lambda api: bool(api.get("/orders")), id="asks")
    row = orders.run(list(orders.mutants.values()), ["asks"])
    assert not row.untold and len(orders.difference(row)) > 4


@pytest.mark.parametrize(
    "twice",
    [
        "@orders.clause\ndef newest_first(api): ...",
        "@orders.twin\ndef oldest_first(reply, body): ...",
        "for n in 1, 2:\n    orders.clause(lambda api: n, id='each')",
    ],
)
def test_one_id_twice_in_a_file_is_refused(twice):
    with pytest.raises(lab.LabError, match="There is already"):
        exec(source() + twice, {})


def test_in_a_notebook_a_cell_may_run_again_but_not_take_one_id_twice(tmp_path):
    check = "@it.clause\ndef fine(api): return True\n"
    with kernel(tmp_path) as notebook:
        notebook.run("import liarlab as lab\nit = lab.Contract('http://127.0.0.1:1')")
        assert [notebook.run(cell) for cell in (check, check, f"\n{check}")] == ["", "", ""]
        assert "There is already a clause 'fine'" in notebook.run(check + check)


def test_breaks_takes_a_check_that_has_an_id_of_its_own():
    orders = lab.Contract(app=Orders, headers=HEADERS)
    orders.mutant(refuses_removal, breaks=orders.clause(removes_one, id="removal"))
    assert orders.matrix()


def test_an_asgi_app_may_have_no_lifespan_but_not_a_failed_one():
    def http_only():
        async def call(scope, receive, send):
            assert scope["type"] == "http"
            await app(scope, receive, send)

        app = asgi()
        return call

    assert example("app=make", make=http_only).matrix()
    with pytest.raises(lab.LabError, match="did not start: ZeroDivisionError"):
        example("app=make", make=lambda: Starlette(lifespan=lambda _: 1 / 0)).matrix()


def test_a_service_that_is_down_is_an_error_and_no_verdict():
    with served(Orders()) as url:
        pass
    with pytest.raises(lab.LabError, match="Is the service running"):
        example(f"url={url!r}").matrix()


def test_an_mcp_server_is_a_subject():
    tools = lab.Contract(server=standalone())

    @tools.clause
    def stamped(server):
        return "ttlMs" in server.list_tools()

    @tools.mutant(breaks="stamped")
    def unstamped(reply, body):
        if reply.method == "tools/list":
            del body["ttlMs"]

    assert tools.matrix()


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda: lab.Contract(), "Name one subject"),
        (lambda: lab.Contract(url="localhost:8000"), "must look like"),
        (lambda: lab.Contract(app=Orders()), "function that makes the app"),
        (lambda: example().mutant(breaks="newest"), "The clauses are: newest-first"),
        (lambda: example().mutant(print), "Say which clause"),
        (lambda: example() | example(), "Both contracts have"),
        (lambda: example("app=lambda: {}['DB']").matrix(), "did not start: KeyError: 'DB', at"),
        (lambda: lab.Contract(app=Orders, headers={"Key": None}), "header Key must be a str"),
        (lambda: example().clause(asyncio.sleep), "with `def` and no `await`"),
        (lambda: example().twin(lambda request, send: 0, id="t"), "needs around=True"),
    ],
)
def test_a_slip_is_named_at_its_line(slip, words):
    with pytest.raises(lab.LabError, match=words):
        slip()


@pytest.fixture
def run(tmp_path):
    env = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return lambda *command: helpers.run(sys.executable, "-m", *command, cwd=tmp_path, env=env)


def test_as_pytest_tests_one_fault_fails_one_test(tmp_path, run):
    good = source() + "test_orders = orders.tests()\n"
    files = {
        "good": good.replace("needs_a_token", "test_token").replace("needs-a-token", "test-token"),
        "fault": good.replace("app=Orders", "app=lambda: (o := Orders(), o.dates.sort())[0]"),
        "gutted": good.replace("== 401", "!= 0"),
        "late": good + "orders.twin(lambda reply, body: None, id='late')",
    }
    for name, text in files.items():
        (tmp_path / f"test_{name}.py").write_text(text)
    out = run("pytest", "-q", "-rfE", "-vv").stdout
    assert re.findall(r"(?m)^(?:FAILED|ERROR) \S*test_(\w+)\.py\S*?\[(.*?)]", out) == [
        ("fault", "the service keeps newest-first"),
        ("gutted", "takes-any-token breaks needs-a-token alone"),
        ("late", "the service keeps newest-first"),
    ]


@pytest.mark.slow
def test_parallel_workers_take_turns_at_one_service(tmp_path, run):
    with served(Orders()) as url:
        (tmp_path / "test_it.py").write_text(
            "from tests.own.test_contract import *\nimport time\n"
            "reset = lambda api: (api.put('/orders'), time.sleep(0.3))\n"
            f"it = lab.Contract(url={url!r}, headers=HEADERS, reset=reset)\n"
            "it.mutant(refuses_removal, breaks=it.clause(removes_one))\n"
            "test_it = it.tests()\n"
        )
        done = run("pytest", "test_it.py::test_it", "-pxdist", "-n2")
    assert "3 passed" in done.stdout, done.stdout


def test_the_command_gives_json_and_the_matrixs_exit_code(tmp_path, run):
    file = tmp_path / "my orders.py"
    file.write_text(source() + "print('noise')\nweak = lab.Contract(app=Orders)\n", "utf-8-sig")
    done = run("liarlab", "matrix", f"{file}:orders", "--json")
    assert done.returncode == 0
    assert json.loads(done.stdout)["services"]["oldest-first"]["verdicts"]["newest-first"] == "fail"
    assert run("liarlab", "matrix", f"{file}:weak").returncode == 1
    done = run("liarlab", "matrix", file)
    assert (done.returncode, "orders, weak" in done.stderr) == (2, True)


def test_a_value_in_the_query_of_an_mcp_server_s_url_is_masked():
    server = Scripted()
    server.names = ["notes-of-hunter2"]
    with server.serving() as url:
        tools = lab.Contract(server=f"{url}?k=hunter2")

        @tools.clause
        def quotes_a_name(client):
            raise ValueError(client.request("tools/list")["tools"][0]["name"])

        said = str(tools.matrix())
    assert "notes-of-<from the URL>" in said and "hunter2" not in said
