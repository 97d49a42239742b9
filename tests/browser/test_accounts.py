import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from accounts import services
from accounts.auth.credentials import holder_of_code, reset_link
from accounts.models import Player, User
from accounts.preferences import Preferences, preferences_of
from tests.accounts.smtp import MailServer
from tests.accounts.support import NEW_PASSWORD, PASSWORD, RECOVERY_CODE, app_code, make_user
from tests.browser.helpers import table
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.accounts import sign_in, sign_up, try_to_sign_up
from tests.browser.helpers.double_click import wait_out_double_click
from tests.browser.helpers.pages import button, navigate_by, submit
from tests.games.support import win

LONG_NAME = "Wolfeschlegelsteinhausenberger"
ADDRESS = "a.rather.long.address.for.a.phone@example.org"
NEW_PASSWORDS = {"New password": NEW_PASSWORD, "New password again": NEW_PASSWORD}


def tour(page):
    """Go through the life of an account, and stop at each page with the heading it must have."""
    page.goto("/accounts/settings/")
    yield "Settings"
    page.goto("/accounts/signup/?next=/accounts/")
    try_to_sign_up(page, "Adm1n")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    yield "Sign up"
    sign_up(page, LONG_NAME, ADDRESS)
    code = re.search(RECOVERY_CODE, page.get_by_role("main").inner_text())[0]
    yield "Your account"
    for link, heading in {
        "Change name": "Change your name",
        "Change password": "Change your password",
        "Change email": "Change your email",
        "Replace recovery code": "Recovery code",
        "Delete account": "Delete your account",
        "Set up two-factor sign-in": "Two-factor sign-in",
    }.items():
        page.goto("/accounts/")
        navigate_by(page, link, "link")
        yield heading
    navigate_by(page, "Turn on", "link")
    yield "Is it you?"
    submit(page, "Continue", {"Password": PASSWORD})
    yield "Turn on two-factor sign-in"
    submit(page, "Turn on", {"Code": app_code(page.locator("#secret").inner_text())})
    backup = page.locator(".backup-codes code").first.inner_text()
    yield "Backup codes"
    for path, heading in {
        "2fa/": "Two-factor sign-in",
        "2fa/backup-codes/generate/": "New backup codes",
        "2fa/totp/deactivate/": "Turn off two-factor sign-in",
        "confirm-email/old/": "Confirm your email",
        "password/reset/done/": "Check your email",
        "logout/?next=/accounts/": "Sign out",
    }.items():
        page.goto(f"/accounts/{path}")
        yield heading
    navigate_by(page, "Sign out")
    sign_in(page, LONG_NAME, "forgotten")
    yield "Sign in"
    navigate_by(page, "Forgot your password?", "link")
    yield "Forgot your password?"
    navigate_by(page, "Use your recovery code", "link")
    yield "Use your recovery code"
    submit(page, "Change password", {"Name": LONG_NAME, "Recovery code": code, **NEW_PASSWORDS})
    yield "Enter your code"
    submit(page, "Sign in", {"Code": backup})
    navigate_by(page, "Replace recovery code", "link")
    submit(page, "Make a code", {"Your password": NEW_PASSWORD})
    yield "Recovery code"
    user = User.objects.get()
    page.goto(reset_link(user))
    yield "Choose a new password"
    services.suspend(user=user, until=None, reason="Played with a solver.")
    page.goto("/accounts/login/")
    sign_in(page, LONG_NAME, NEW_PASSWORD)
    yield "You cannot sign in"


@pytest.mark.parametrize(("phone", "dark"), [(False, False), (True, True)])
@pytest.mark.service_worker
def test_every_account_page_is_accessible_and_fits(new_page, phone, dark):
    page = new_page(phone=phone, dark=dark, expect_errors="status of 403")
    for heading in tour(page):
        expect(page.get_by_role("heading", level=1)).to_have_text(heading)
        assert_fits_the_width(page)
        assert_accessible(page)


def test_a_guests_settings_show_at_once_and_follow_them_into_an_account(new_page):
    page = new_page(phone=True)
    page.goto("/accounts/settings/?next=/accounts/signup/%3Fnext=/accounts/")
    page.get_by_label("Dark").tap()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_label("Question marks").tap()
    page.get_by_label("Long-press delay").select_option("500")
    assert not Player.objects.exists()
    navigate_by(page, "Save")
    sign_up(page, "สมศักดิ์")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    wanted = Preferences(theme="dark", question_marks=True, long_press_ms=500)
    assert preferences_of(Player.objects.get(user__username="สมศักดิ์")) == wanted


def begin_a_game(page):
    page.goto("/?level=medium")
    page.wait_for_selector('.table[data-link="open"]')
    table.click(page, 4, 4)
    table.settled(page)
    return table.view_of(page)


def test_a_guest_signs_up_in_mid_game_and_plays_on(new_page):
    page = new_page()
    view = begin_a_game(page)
    other_tab = page.context.new_page()
    other_tab.goto("/")
    table.settled(other_tab)
    page.get_by_role("navigation").get_by_role("link", name="Sign up").click()
    sign_up(page, "Mary O'Neil")
    expect(page.get_by_text("Write down your recovery code")).to_be_visible()
    expect(other_tab.get_by_text("Your sign-in has changed")).to_be_visible()
    table.settled(page)
    table.expect_cell(page, 4, 4, "0")
    assert table.view_of(page) == view
    assert table.stored_game(page).player == Player.objects.get(user__username="Mary O'Neil")


def test_a_guest_reaches_todays_board_in_one_step_and_saves_the_code_afterwards(new_page):
    make_user("Ben")
    page = new_page(phone=True)
    page.goto("/daily/")
    expect(button(page, "Sign up and play")).to_be_in_viewport(ratio=1)
    name, password = (page.get_by_label(label, exact=True) for label in ("Name", "Password"))
    name.fill("ben")
    password.fill(PASSWORD)
    button(page, "Sign up and play").tap()
    expect(page.get_by_text("That name is taken")).to_be_visible()
    expect(name).to_be_focused()
    button(page, "Show password").tap()
    expect(password).to_have_attribute("type", "text")
    expect(password).to_have_value(PASSWORD)
    assert_fits_the_width(page)
    assert_accessible(page)
    submit(page, "Sign up and play", {"Name": "Ana"})
    wait_out_double_click(page)
    button(page, "Start").tap()
    table.settled(page)
    game = table.stored_game(page)
    assert game.attempt == 1
    win(game)
    navigate_by(page, "Save your recovery code", "link")
    navigate_by(page, "Make a code")
    assert holder_of_code(name="Ana", code=page.locator("#secret").inner_text())
    navigate_by(page, "I have saved it")
    expect(page).to_have_url(re.compile("/daily/"))
    expect(page.locator(".result")).to_be_visible()
    expect(page.locator("[data-recovery-offer]")).to_have_count(0)


def test_settings_lead_back_to_the_board_and_take_effect(new_page):
    page = new_page()
    page.goto("/")
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Cell size").select_option("48")
    navigate_by(page, "Save")
    expect(table.cell(page, 0, 0)).to_have_css("width", "48px")


@pytest.mark.parametrize("path", ["/accounts/name/", "/admin/accounts/user/"])
def test_a_second_click_does_not_send_a_form_twice(new_page, path):
    page = new_page(user=make_user("Root", is_staff=True, is_superuser=True))
    page.goto(path)
    prevented = page.locator("main form[method=post]").evaluate("""(form) => [1, 2].map(
        () => !form.dispatchEvent(new Event("submit", { bubbles: true, cancelable: true })))""")
    assert prevented == [False, True]


def test_a_player_renames_exports_and_deletes_their_account(new_page):
    page = new_page(user=make_user("Ana"))
    page.goto("/accounts/name/")
    submit(page, "Change name", {"New name": "Mary O’Neil"})
    navigate_by(page, "Make private")
    navigate_by(page, "Delete account", "link")
    with page.expect_download() as download:
        page.get_by_role("link", name="Everything (JSON)").click()
    data = json.loads(Path(download.value.path()).read_bytes())
    assert (data["name"], data["account"]["private"]) == ("Mary O'Neil", True)
    submit(page, "Delete my account", {"Your password": PASSWORD})
    expect(page.get_by_text("Your account is deleted")).to_be_visible()
    assert not User.objects.exists()


def test_a_site_with_smtp_in_its_environment_confirms_and_resets_by_mail(new_page, make_site):
    with MailServer() as smtp:
        environment = {
            "BEACONFIELD_SMTP_URL": f"smtp://site:p%40ss@127.0.0.1:{smtp.server_address[1]}",
            "BEACONFIELD_URL": "http://127.0.0.1",
        }
        page = new_page(site=make_site(env=environment))

        def check_both_themes():
            for scheme in ("dark", "light"):
                page.emulate_media(color_scheme=scheme)
                assert_accessible(page)

        def open_mailed_link():
            page.goto(smtp.link(ADDRESS).removeprefix(environment["BEACONFIELD_URL"]))
            check_both_themes()

        page.goto("/accounts/signup/?next=/accounts/")
        sign_up(page, "Ana", ADDRESS)
        open_mailed_link()
        navigate_by(page, "Confirm")
        expect(page.get_by_text("Confirmed", exact=True)).to_be_visible()
        page.context.clear_cookies()
        page.goto("/accounts/password/reset/")
        check_both_themes()
        submit(page, "Send the link", {"Email": ADDRESS})
        open_mailed_link()
        submit(page, "Change password", NEW_PASSWORDS)
        expect(page.locator(".own-name")).to_have_text("Ana")
        assert smtp.logins[0] == ["site", "p@ss"]
