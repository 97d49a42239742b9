from playwright.sync_api import expect

from tests.accounts.support import PASSWORD, make_user
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.accounts import sign_in
from tests.browser.helpers.double_click import wait_out_double_click
from tests.browser.helpers.pages import button, navigate_by, submit

BUILT_IN = {
    "protocol": "ctap2",
    "transport": "internal",
    "hasResidentKey": True,
    "hasUserVerification": True,
    "isUserVerified": True,
}


def test_a_passkey_is_added_signs_in_and_is_removed(new_page, site):
    make_user("Ana")
    page = new_page(phone=True, base_url=f"http://localhost:{site.port}")
    chromium = page.context.new_cdp_session(page)
    chromium.send("WebAuthn.enable")
    device = chromium.send("WebAuthn.addVirtualAuthenticator", {"options": BUILT_IN})
    page.goto("/accounts/login/?next=/accounts/")
    sign_in(page, "Ana")
    navigate_by(page, "Set up passkeys", "link")
    navigate_by(page, "Add a passkey", "link")
    submit(page, "Continue", {"Password": PASSWORD})
    submit(page, "Add passkey", {"Name (optional)": "My phone"})
    expect(page.locator(".passkeys")).to_contain_text("My phone")
    assert_accessible(page)
    assert_fits_the_width(page)

    navigate_by(page, "Add a passkey", "link")
    wait_out_double_click(page)
    button(page, "Add passkey").click()
    expect(page.locator("form").get_by_role("alert")).to_contain_text("already has a passkey")

    page.context.clear_cookies()
    page.goto("/accounts/login/?next=/accounts/passkeys/")
    chromium.send("WebAuthn.setUserVerified", device | {"isUserVerified": False})
    button(page, "Use a passkey").click()
    expect(page.locator("form").get_by_role("alert")).to_contain_text("No passkey was used")
    chromium.send("WebAuthn.setUserVerified", device | {"isUserVerified": True})
    wait_out_double_click(page)
    button(page, "Use a passkey").dblclick()
    expect(page.locator(".passkeys")).to_contain_text("last used")

    navigate_by(page, "Remove My phone", "link")
    submit(page, "Continue", {"Password": PASSWORD})
    navigate_by(page, "Remove")
    expect(page.get_by_text("The passkey is removed.")).to_be_visible()
    page.context.clear_cookies()
    page.goto("/accounts/login/")
    navigate_by(page, "Use a passkey")
    expect(page.get_by_text("does not know that passkey")).to_be_visible()

    page.goto(f"{site.url}/accounts/login/")  # No browser takes a passkey at an IP address.
    expect(button(page, "Sign in")).to_be_visible()
    expect(button(page, "Use a passkey")).to_be_hidden()
