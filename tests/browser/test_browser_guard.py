"""The checks that every browser test relies on can fail."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers.accessibility import assert_accessible


def test_an_inline_script_is_blocked_and_reported(new_page, browser_problems, admin_user):
    page = new_page(user=admin_user)
    page.goto("/admin/")
    expect(page.locator(".own-name")).to_contain_text(admin_user.username)
    assert not browser_problems
    with page.expect_console_message(lambda message: "CSP violation" in message.text):
        page.evaluate("""() => document.body.append(
            Object.assign(document.createElement("script"), {textContent: "window.ran = true"}))""")
    assert page.evaluate("window.ran") is None
    assert browser_problems
    browser_problems.clear()


def test_axe_notices_an_unlabelled_field(new_page):
    page = new_page(phone=True)
    page.set_content("<html lang=en><title>Form</title><input>")
    with pytest.raises(AssertionError, match="label"):
        assert_accessible(page)
