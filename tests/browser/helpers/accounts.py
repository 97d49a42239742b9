"""Signing up and in, through the forms."""

from playwright.sync_api import expect

from tests.accounts.support import PASSWORD
from tests.browser.helpers.pages import submit


def try_to_sign_up(page, name, email=""):
    """Send the sign-up form that the page shows, whatever comes of it."""
    passwords = {"Password": PASSWORD, "Password again": PASSWORD}
    submit(page, "Sign up", {"Name": name, **passwords, "Email (optional)": email})


def sign_up(page, name, email=""):
    try_to_sign_up(page, name, email)
    expect(page.locator(".own-name")).to_have_text(name)


def sign_in(page, name, password=PASSWORD):
    submit(page, "Sign in", {"Name": name, "Password": password})
