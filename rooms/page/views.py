"""A room's page. Looking at it takes no seat and stores nothing."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.visitors import visitor_of
from core.addresses import client_address
from core.refusals import Refusal
from rooms import codes
from rooms.models import Kind
from rooms.page import wording
from rooms.page.state import RoomState


@never_cache
@require_safe
def room_page(request: HttpRequest, code: str) -> HttpResponse:
    try:
        room = codes.find_room(code, address=client_address(request))
    except Refusal as refusal:
        status = 429 if refusal.code == "too_fast" else 404
        context = {"status": status, "reason": refusal.message}
        return render(request, "rooms/no_room.html", context, status=status)
    if code != room.code:
        return redirect(room)
    state = RoomState(room)
    page = {**state.page_for(visitor_of(request).key), **state.timing()}
    config = {
        **page["field"],
        "firstClick": False,
        "pause": False,
        "hints": room.kind == Kind.COOP,
        "floatAtEnd": False,  # The standings are at the top then.
    }
    first = {name: value for name, value in page.items() if name != "parts"}
    context = {
        "room": room,
        "title": wording.title(room),
        "parts": page["parts"],
        "first": first,
        "config": config,
    }
    return render(request, "rooms/room.html", context)
