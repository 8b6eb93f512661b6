from liarlab.core.diff import reply_diff


def test_a_diff_shows_where_a_long_list_differs():
    tools = [{"name": f"tool_{n}"} for n in range(500)]
    removed, added = reply_diff({"tools": tools}, {"tools": tools[:-1]})
    assert removed.endswith("tool_498, tool_499]") and added.endswith("tool_498]")
