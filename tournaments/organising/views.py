from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from stats.view_helpers import page


@page
def coming(request: HttpRequest, code: str = "") -> HttpResponse:
    return render(request, "base.html")
