"""A help desk's API, as a WSGI app. It needs no package, so it runs in a browser too."""

import json
from urllib.parse import parse_qsl


def create_app():
    """Each run of a check gets a new app, so keep the data in here."""
    tickets = [
        {"id": 4, "title": "New laptop", "status": "waiting", "opened": "2026-03-12"},
        {"id": 3, "title": "No sound", "status": "open", "opened": "2026-03-09"},
        {"id": 2, "title": "Lost password", "status": "closed", "opened": "2026-03-05"},
        {"id": 1, "title": "Slow login", "status": "open", "opened": "2026-03-02"},
    ]

    def answer(path, query):
        if path == "/tickets":
            wanted = [t for t in tickets if query.get("status") in (None, t["status"])]
            return "200 OK", {"tickets": wanted}
        for ticket in tickets:
            if path == f"/tickets/{ticket['id']}":
                return "200 OK", ticket
        return "404 Not Found", {"error": "There is no such ticket."}

    def app(environ, start_response):
        query = dict(parse_qsl(environ["QUERY_STRING"]))
        status, body = answer(environ["PATH_INFO"], query)
        start_response(status, [("Content-Type", "application/json")])
        return [json.dumps(body).encode()]

    return app
