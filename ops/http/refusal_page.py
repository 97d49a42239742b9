"""The 400 page with its cause, for a request that the rest of the site must not see."""

from csp.utils import build_policy
from django.http import HttpResponse
from django.template.loader import render_to_string

LONGEST_QUOTE = 80


def quoted(text: str) -> str:
    """Return a header's text fit for a log or a page: short, in ASCII, and on one line."""
    return ascii(text[:LONGEST_QUOTE]) + ("…" if len(text) > LONGEST_QUOTE else "")


def refusal_page(cause: str) -> HttpResponse:
    # The middleware that would add these has not run.
    headers = {"Content-Security-Policy": build_policy(), "X-Content-Type-Options": "nosniff"}
    page = render_to_string("400.html", {"cause": cause})
    return HttpResponse(page, status=400, headers=headers)
