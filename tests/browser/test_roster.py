"""A teacher adds a class, prints its sheet, and a pupil gets in on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.accounts.support import NEW_PASSWORD, RECOVERY_CODE, make_user
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.pages import press, submit
from tests.moderation.support import make_administrator

CLASS = 'Class 7B\r\nName;Form\r\n"Núñez, Zoë";7B\r\nBen;7B\r\n'.encode("cp1252")


@pytest.mark.service_worker
def test_from_a_spreadsheet_to_a_pupils_first_game(new_page):
    make_user("Ben")
    teacher = new_page(user=make_administrator())
    teacher.goto("/admin/accounts/user/roster/")
    file = {"name": "7B.csv", "mimeType": "text/csv", "buffer": CLASS}
    teacher.get_by_label("Or a CSV file").set_input_files(file)
    press(teacher, "Preview")
    teacher.get_by_label("Last name, then first name: “Zoë Núñez”").check()
    assert_accessible(teacher)
    teacher.get_by_role("link", name="Line 4").click()
    teacher.keyboard.type("Ben Li;7B")
    press(teacher, "Preview again")
    press(teacher, "Add 2 accounts")
    expect(teacher.locator(".slip h2")).to_have_text(["Zoë Núñez", "Ben Li"])
    link = teacher.locator(".slip code").first.text_content()
    teacher.reload()
    expect(teacher.locator(".slip code").first).to_have_text(link)
    assert_accessible(teacher)
    teacher.emulate_media(media="print")
    assert teacher.locator("body").inner_text() == teacher.locator(".slips").inner_text()

    pupil = new_page(phone=True)
    pupil.goto(link)
    assert_accessible(pupil)
    assert_fits_the_width(pupil)
    passwords = {"Password": NEW_PASSWORD, "Password again": NEW_PASSWORD}
    submit(pupil, "Set password and sign in", passwords)
    expect(pupil.locator(".own-name")).to_have_text("Zoë Núñez")
    expect(pupil.get_by_text(re.compile(RECOVERY_CODE))).to_be_visible()
