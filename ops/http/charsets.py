"""Refuses requests whose text cannot be read. Django would decode with any codec that they name."""

import codecs
import re
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.http import HttpRequest, HttpResponse

from ops.http.refusal_page import quoted, refusal_page

GetResponse = Callable[[HttpRequest], HttpResponse]

# By Python's names. Its other codecs are not for text (hex), raise (idna), take quadratic time
# (punycode) or can spell a lone surrogate (utf-7), which no database or page can hold.
_ORDINARY = re.compile(
    r"utf-(8|16|32).*|ascii|iso(8859|2022).*|cp\d+|(mac|koi8|euc|shift_jis|gb|big5|tis).*"
)
_ENCODED_PARAMETER = re.compile(r";[^;=]*\*")  # RFC 2231's, such as `charset*=`.


def unreadable_type(content_type: str, query: bytes) -> str | None:
    """Return why Django would fail to make a request of this, before any middleware saw it."""
    if _ENCODED_PARAMETER.search(content_type):
        return "The Content-Type header may not have a parameter with * in its name."
    # Given a charset, it parses the query at once.
    most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    if content_type and query.count(b"&") >= most:
        return f"The address has more than {most:,} parameters."
    return None


def _unreadable_form(request: HttpRequest) -> str | None:
    if named := request.encoding:  # Django ignores a charset that Python does not know.
        charset = codecs.lookup(named).name
        if not _ORDINARY.fullmatch(charset):
            return f"The site cannot read the charset {quoted(named)}. Send UTF-8."
        if charset == "utf-8":
            request.encoding = charset  # Django knows it by this spelling alone.
        elif (
            request.method == "POST" and request.content_type == "application/x-www-form-urlencoded"
        ):
            return f"A URL-encoded form cannot have the charset {quoted(named)}. Send UTF-8."
    if request.content_type == "multipart/form-data":
        try:
            request.POST  # noqa: B018
        except TooManyFilesSent:
            most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
            return f"An upload may have at most {most} files. Go back, and choose fewer."
        except (TypeError, ValueError):  # From the standard library, for `name*=a; name*0=b`.
            return "A part of the form has a header whose parameters cannot be read."
    return None


def readable_forms(get_response: GetResponse) -> GetResponse:
    def middleware(request: HttpRequest) -> HttpResponse:
        if cause := _unreadable_form(request):
            return refusal_page(cause)
        return get_response(request)

    return middleware
