"""Replays from other programs, as games."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect


def import_replays(request: HttpRequest) -> HttpResponse:
    return redirect("import-board")
