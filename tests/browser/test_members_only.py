"""A site for members only, from an administrator's link to a sign-out."""

import re

import pytest
from playwright.sync_api import expect

from accounts.models import Player
from games.models import Game
from stats.groups.services import create_group
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.accounts import sign_up
from tests.browser.helpers.pages import CLIPBOARD, clipboard_text, navigate_by, press, submit
from tests.browser.helpers.table import click
from tests.moderation.support import make_administrator
from tests.support.waiting import wait_until

KEEPS_THE_OFFLINE_PAGE = "async () => Boolean(await caches.match('/offline/', {ignoreVary: true}))"


@pytest.mark.service_worker
def test_an_invited_newcomer_plays_and_leaves_no_offline_page_behind(new_page, make_site):
    site = make_site(env={"BEACONFIELD_MEMBERS_ONLY": "on"})
    adele = make_administrator()
    group = create_group(owner=adele.player, name="Class 7")
    admin = new_page(site=site, user=adele, permissions=CLIPBOARD)
    admin.goto("/admin/invitations/invitation/add/")
    admin.get_by_label("Group").select_option(str(group.pk))
    assert_accessible(admin)
    submit(admin, "Make the link", {"Note": "The new pupil"})
    press(admin, "Copy")
    expect(admin.get_by_role("button", name="Copied")).to_be_visible()

    page = new_page(site=site, phone=True, expect_errors="status of 403")
    page.goto("/daily/")
    expect(page).to_have_url(re.compile("/accounts/login/"))
    page.goto(clipboard_text(admin))
    assert_accessible(page)
    assert_fits_the_width(page)
    navigate_by(page, "Accept and sign up", role="link")
    sign_up(page, "Ana")
    expect(page.get_by_role("heading", level=1)).to_have_text("Class 7")
    page.goto("/")
    click(page, 4, 4)
    wait_until(lambda: Game.objects.exists())
    wait_until(lambda: page.evaluate(KEEPS_THE_OFFLINE_PAGE))

    other_tab = page.context.new_page()
    other_tab.goto("/accounts/logout/")
    navigate_by(other_tab, "Sign out")
    wait_until(lambda: not other_tab.evaluate(KEEPS_THE_OFFLINE_PAGE))
    expect(page.locator(".table")).to_have_attribute("data-link", "signed-out")
    page.reload()
    expect(page).to_have_url(re.compile("/accounts/login/"))
    assert not Player.objects.filter(user=None).exists()
