"""The API's promises, and the lies that break them. Learners' answers are judged on these."""

import liarlab as lab

from .api import create_app

desk = lab.Contract(app=create_app)


@desk.clause
def newest_first(api):
    """Tickets come newest first."""
    dates = [ticket["opened"] for ticket in api.get("/tickets").json()["tickets"]]
    return dates == sorted(dates, reverse=True)


@desk.mutant(breaks="newest-first")
def oldest_first(reply, body):
    """Turns every list round."""
    if "tickets" in body:  # a mutant gets every reply, so it picks its own
        body["tickets"].reverse()


@desk.mutant(breaks="newest-first")
def last_two_swapped(reply, body):
    """Swaps the last two of all the tickets."""
    if "tickets" in body and not reply.request.url.params:
        body["tickets"][-2:] = reversed(body["tickets"][-2:])


@desk.clause
def filters_by_status(api):
    """?status=open gives all the open tickets, and no others."""
    every = api.get("/tickets").json()["tickets"]
    listed = api.get("/tickets?status=open").json()["tickets"]
    return {t["id"] for t in listed} == {t["id"] for t in every if t["status"] == "open"}


@desk.mutant(breaks="filters-by-status", around=True)
def ignores_the_filter(request, send):
    """Lists closed tickets too."""
    request.url = request.url.copy_remove_param("status")
    return send(request)


@desk.mutant(breaks="filters-by-status")
def finds_nothing(reply, body):
    """Gives an empty list for any filter."""
    if "status" in reply.request.url.params:
        body["tickets"] = []


@desk.clause
def unknown_is_404(api):
    """An unknown ticket is a 404."""
    return api.get("/tickets/999").status_code == 404


@desk.mutant(breaks="unknown-is-404")
def error_with_200(reply, body):
    """Sends its error with the status 200."""
    reply.status_code = 200


@desk.twin
def extra_field(reply, body):
    """Adds a field, which breaks no promise."""
    body["served_by"] = "desk-2"
