"""Whatever charset a request names, the answer is no 500. Through Daphne, which parses too."""

import encodings
import html
import pkgutil

import pytest
from django.test import RequestFactory

from accounts.models import User
from ops.http.charsets import readable_forms
from tests.accounts.support import PASSWORD
from tests.support.server import fetch

pytestmark = pytest.mark.either_database

TOKEN = "a" * 32
MULTIPART = "multipart/form-data; boundary=b"
URL_ENCODED = "application/x-www-form-urlencoded"


def multipart(*parts):
    """Each part is what follows `form-data; `, and a value."""
    lines = [
        b"--b\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (headers.encode(), value)
        for headers, value in parts
    ]
    return b"".join(lines) + b"--b--\r\n"


def send(site, content_type, body=None, path="/accounts/login/", **headers):
    headers |= {"Content-Type": content_type, "Cookie": f"csrftoken={TOKEN}", "X-CSRFToken": TOKEN}
    response = fetch(site.url + path, headers=headers, data=body)
    return response.status, html.unescape(response.read().decode())


@pytest.mark.parametrize("charset", ["hex", "utf-7", "UTF7", "idna", "punycode", "unicode_escape"])
def test_a_codec_that_is_no_ordinary_charset_is_refused_by_name(site, charset):
    form = multipart(("name=login", rb"ab+2AA-cd\ud800"), ("name=password", b"x"))
    for kind, body in [(MULTIPART, form), (URL_ENCODED, b"a=b"), ("a/b", b"c"), ("a/b", None)]:
        status, page = send(site, f"{kind}; charset={charset}", body)
        assert (status, f"cannot read the charset '{charset}'" in page) == (400, True)


def test_a_refused_host_does_not_make_the_error_page_read_the_form(site):
    assert send(site, f"{MULTIPART}; charset=hex", multipart(("name=a", b"b")), Host="_")[0] == 400


@pytest.mark.parametrize(
    ("charset", "name"),
    [("UTF8", "Zoë"), ("latin-1", "Zoë"), ("cp1251", "Юля"), ("Shift_JIS", "さくら")],
)
def test_an_ordinary_charset_is_read(site, charset, name):
    fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    form = multipart(*((f"name={key}", value.encode(charset)) for key, value in fields.items()))
    send(site, f"{MULTIPART}; charset={charset}", form, "/accounts/signup/")
    assert User.objects.get().username == name


def test_a_url_encoded_form_is_utf_8_however_that_is_spelt(site):
    assert send(site, f"{URL_ENCODED}; charset=utf8", b"login=a")[0] == 200
    status, page = send(site, f"{URL_ENCODED}; charset=latin-1", b"login=a")
    assert (status, "cannot have the charset 'latin-1'" in page) == (400, True)


@pytest.mark.parametrize("parameter", ["a*=bogus''x", "charset*=utf-7''+2AA-", "a*=x; a*0=y"])
def test_an_encoded_parameter_of_the_content_type_is_refused(site, parameter):
    for body in (None, multipart(("name=a", b"b"))):
        status, text = send(site, f"{MULTIPART}; {parameter}", body)
        assert (status, "Content-Type" in text) == (400, True)


def test_a_boundary_may_be_stars(site):
    form = multipart(("name=login", b"a")).replace(b"--b", b"--***")
    assert send(site, "multipart/form-data; boundary=***", form)[0] == 200


def test_a_charset_does_not_turn_too_many_parameters_into_a_500(site):
    status, text = send(site, "a/b; charset=utf-8", path=f"/?{'a&' * 1000}")
    assert (status, "1,000 parameters" in text) == (400, True)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ("name*=utf-7''+2AA-", 200),
        ("name=f; filename*=utf-7''a+2AA-", 200),
        ("name=f; filename*=hex''ab", 200),
        ("name=f; filename*=bogus''ab", 200),
        ('name=f; filename="&#xD800;"', 200),
        ("name=login\r\nContent-Type: text/plain; charset=utf-7", 200),
        ("name*=a; name*0=b", 400),
    ],
)
def test_a_parts_own_charset_breaks_nothing(site, headers, status):
    form = multipart((headers, b"ab+2AA-cd"), ("name=password", b"x"))
    assert send(site, MULTIPART, form)[0] == status


def test_a_surrogate_spelt_in_utf_8_is_replaced(site):
    bad = "%ED%A0%80"
    assert send(site, URL_ENCODED, f"login={bad}&password={bad}".encode())[0] == 200
    assert send(site, MULTIPART, multipart(("name=login", b"\xed\xa0\x80")))[0] == 200
    assert send(site, "", path=f"/?level={bad}")[0] == 200
    assert send(site, "", path=f"/players/{bad}/")[0] == 404


def test_no_codec_that_is_let_through_spells_a_surrogate():
    bait = b"+2AA-\\ud800\xed\xa0\x80\x00\xd8\x00\x00\xd8\x00" + bytes(range(256))
    read = []
    middleware = readable_forms(lambda request: read.extend(request.POST.values()))
    for codec in pkgutil.iter_modules(encodings.__path__):
        kind = {"CONTENT_TYPE": f"{MULTIPART}; charset={codec.name}"}
        middleware(RequestFactory().generic("POST", "/", multipart(("name=a", bait)), **kind))
    assert len(read) > 80
    assert not any("\ud800" <= character <= "\udfff" for character in "".join(read))
