import html
import re
import time
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import Barrier

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.db import connection

from accounts.models import User
from accounts.visitors import ensure_player

PASSWORD = "carved in slate"
NEW_PASSWORD = "a lantern at dusk"
HIDDEN = r'type="hidden"\s+name="(\w+)"\s+value="([^"]*)"'
RECOVERY_CODE = r"(?:[0-9A-Z]{4}-){4}[0-9A-Z]{4}"


def make_user(name, **fields):
    return User.objects.create_user(name, password=PASSWORD, **fields)


def twice(password):
    return {"password1": password, "password2": password}


def sign_up(client, name, *, follow=False, **fields):
    data = {"username": name, **twice(PASSWORD), **fields}
    return client.post("/accounts/signup/", data, follow=follow)


def sign_in(client, name, password=PASSWORD, **options):
    return client.post("/accounts/login/", {"login": name, "password": password}, **options)


def visitor(client):
    """Return who the site takes this browser for."""
    return client.get("/accounts/settings/").wsgi_request.visitor


def play_as_guest(client):
    return ensure_player(visitor(client))


def cookies(client):
    return {name: cookie.value for name, cookie in client.cookies.items()}


def text(response):
    return html.unescape(response.content.decode())


def recovery_code_in(response):
    return re.search(RECOVERY_CODE, text(response))[0]


def app_code(secret):
    """Return what an authenticator app shows now."""
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def at_once(*calls):
    """Run each call on a connection of its own, all released together."""
    start = Barrier(len(calls))

    def run(call):
        try:
            start.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


def hidden_fields(page):
    """Return what the page's account form sends besides what is typed."""
    form = re.search(r"<form[^>]*(account-form|quick-signup).*?</form>", text(page), re.DOTALL)[0]
    return dict(re.findall(HIDDEN, form))


def send_twice(client, url, fields):
    """Send a page's form as a double click does. The first answer is lost; return the second."""
    data = hidden_fields(client.get(url)) | fields
    before = deepcopy(client.cookies)
    client.post(url, data)
    client.cookies = before
    return client.post(url, data, follow=True)
