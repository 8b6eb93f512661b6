"""The same clauses judge each of the six methods that carry stamps."""

import pytest

from liarlab.transports.listings import id_on
from tests.probe.scripted import ITEMS, METHODS, Scripted

CALLERS = {"headers": {"Authorization": "one"}, "other_headers": {"Authorization": "two"}}
NOTE = "note://north"


class Edited(Scripted):
    def __init__(self, method, edit):
        super().__init__()
        self.method, self.edit = method, edit

    def result(self, method, caller):
        result = super().result(method, caller)
        return self.edit(result, caller) if method == self.method else result


def without(field):
    return lambda result, _: {key: result[key] for key in result if key != field}


def personal(result, caller):
    """The caller's name goes into the first item, or into discover's instructions."""
    key = next((key for key, _ in ITEMS.values() if key in result), None)
    (result[key][0] if key else result)["title" if key else "instructions"] = caller
    return result


def test_an_honest_server_passes_on_each():
    server = Scripted()
    required = [id_on(name, x) for name in ("ttl-valid", "public-is-shared") for x in METHODS]
    report = server.audit(read=NOTE, require=required, **CALLERS)
    assert report, str(report)
    assert report.notes == ()
    assert server.headers["resources/read"]["Mcp-Name"] == NOTE


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("edit", "clause"),
    [
        (without("ttlMs"), "ttl-present"),
        (without("resultType"), "list-readable"),
        (lambda result, _: result | {"cacheScope": "shared"}, "scope-valid"),
        (personal, "public-is-shared"),
    ],
)
def test_a_fault_fails_one_clause_on_one_method(method, edit, clause):
    every = [id_on(name, x) for name in ("ttl-present", "list-readable", clause) for x in METHODS]
    report = Edited(method, edit).audit(read=NOTE, only=every, **CALLERS)
    assert report.failed == [id_on(clause, method)]


def test_commas_and_brackets_inside_a_string_are_no_values():
    table = {"contents": [{"uri": NOTE, "text": '\\"[{,' * 700_000}]}
    server = Edited("resources/read", lambda result, _: result | table)
    assert server.audit(read=NOTE, only="list-readable@resources/read")


def test_no_resource_is_read_unless_it_is_named():
    server = Scripted()
    report = server.audit()
    assert "resources/read" not in server.asked and "tools/call" not in server.asked
    assert report.notes == ("Not judged: resources/read (name a resource with read=).",)


def test_a_server_with_resources_need_not_have_templates():
    report = Edited("resources/templates/list", lambda *_: None).audit(read=NOTE)
    assert report, str(report)
    assert report.notes == ("Not judged: resources/templates/list (not offered).",)


@pytest.mark.parametrize("method", ["tools/list", "prompts/list", "resources/list"])
def test_a_declared_list_that_is_refused(method):
    assert Edited(method, lambda *_: None).audit().failed == [id_on("list-readable", method)]


def test_a_change_is_judged_on_each_list():
    server = Scripted()
    server.announces = True
    announced = [id_on("change-announced", method) for method in METHODS[:4]]
    report = server.audit(change=server.change, require=[*announced, "listen-in-order"])
    assert report.failed == [], str(report)


def test_a_bare_id_means_tools_list_and_no_other():
    server = Edited("prompts/list", without("ttlMs"))
    assert server.audit(skip="ttl-present").failed == ["ttl-present@prompts/list"]
    assert server.audit(only="ttl-present@tools/list").verdicts == {"ttl-present": "pass"}
