"""What the views with a form share."""

from django.http import HttpRequest, QueryDict


def bound(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to. An empty POST is bound too, and gets its errors."""
    return request.POST if request.method == "POST" else None
