"""A school's site for members only, and a real provider on another host."""

import pytest
from playwright.sync_api import expect

from accounts.models import User
from tests.accounts.single_sign_on.support import _provider, provider  # noqa: F401
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.double_click import wait_out_double_click
from tests.browser.helpers.pages import button, navigate_by, submit


@pytest.fixture
def oakfield(provider):  # noqa: F811
    return provider


@pytest.fixture
def school(oakfield, make_site):
    variables = {
        "MEMBERS_ONLY": "on",
        "SIGN_UP": "closed",
        "OIDC_ISSUER": f"{oakfield.issuer}/",
        "OIDC_CLIENT_ID": "beaconfield",
        "OIDC_CLIENT_SECRET": "shared secret",
        "OIDC_NAME": "Oakfield",
        "OIDC_DOMAINS": " School.Example ",
    }
    return make_site(env={f"BEACONFIELD_{name}": value for name, value in variables.items()})


def press(page, name):
    wait_out_double_click(page)
    button(page, name).click()


def at_provider(page, subject):
    page.locator("input[name=sub]").fill(subject)
    with page.expect_navigation():
        button(page, "Authorize").click()


def expect_refusal(page, words):
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text(words)


@pytest.mark.service_worker
def test_a_pupil_gets_past_every_failure_and_in_and_out(oakfield, school, new_page):
    page = new_page(site=school, phone=True, expect_errors="status of 4(00|03|04|24)")
    # Another site on this host has the plain cookie names.
    page.context.add_cookies([{"name": "beaconfield", "value": "0123abcd", "url": school.url}])
    callbacks = []
    page.on("request", lambda sent: "/callback/?" in sent.url and callbacks.append(sent.url))
    page.goto("/daily/")
    oakfield.stop()
    press(page, "Sign in with Oakfield")
    expect_refusal(page, "Oakfield is not answering")
    assert_accessible(page)
    oakfield.start()

    press(page, "Try again")
    oakfield.knows("eve", email="eve@school.example.org", email_verified=True)
    at_provider(page, "eve")
    expect_refusal(page, "eve@school.example.org, is not in a domain")
    press(page, "Use another account")
    at_provider(page, oakfield.member("kim", given_name="Kim"))
    expect(page.get_by_label("Name", exact=True)).to_have_value("Kim")
    assert_accessible(page)
    assert_fits_the_width(page)
    submit(page, "Make my account", {"Name": "Kim Lee"})
    expect(page).to_have_url(f"{school.url}/daily/")
    expect(page.locator(".own-name")).to_have_text("Kim Lee")

    page.goto("/accounts/")
    navigate_by(page, "Sign out")
    for url in (callbacks[-1], callbacks[-1].replace("state=", "state=x")):
        page.goto(url)
        expect_refusal(page, "has been used already")
    press(page, "Try again")
    page.locator("button[value=deny]").click()
    expect_refusal(page, "was cancelled")
    press(page, "Try again")
    at_provider(page, "kim")

    page.goto("/accounts/delete/")
    press(page, "Continue")
    at_provider(page, "eve")
    expect_refusal(page, "not the Oakfield account that Kim Lee is linked to")
    navigate_by(page, "Try again", "link")
    press(page, "Continue")
    at_provider(page, "kim")
    submit(page, "Delete my account", {})
    assert not User.objects.exists()
    assert "Traceback" not in school.log
    assert "shared secret" not in school.log
