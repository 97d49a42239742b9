"""An administrator's way through the roster, and a pupil's through a link."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.accounts.support import NEW_PASSWORD, text, twice

ROSTER = "/admin/accounts/user/roster/"


def preview(client, names="", *, file=None, **fields):
    upload = {"file": SimpleUploadedFile("class.csv", file)} if file is not None else {}
    return client.post(ROSTER, {"names": names, "form_id": "first", **upload, **fields})


def confirmation(page):
    """Return what a preview's Add button sends."""
    form = page.context["form"]
    shown = {field.name: field.value() for field in form if field.name != "file"}
    filled = {name: value for name, value in shown.items() if value is not None}
    return filled | {"seen": page.context["plan"], "add": ""}


def add(client, names="", **fields):
    return client.post(ROSTER, confirmation(preview(client, names, **fields)), follow=True)


def links_on(sheet):
    """Return the path of each name's link, as the sheet prints it."""
    slip = r"<h2><bdi>(.*?)</bdi>.*?<code>https?://[^/]+(/welcome/)<strong>(.*?)</strong>"
    found = re.findall(slip, text(sheet), re.DOTALL)
    return {name: reverse("roster:welcome", args=[token]) for name, _, token in found}


def use(client, link, password=NEW_PASSWORD, **fields):
    return client.post(link, twice(password) | fields, follow=True)
