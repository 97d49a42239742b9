"""The organiser's form takes the browser's time zone, and needs no script."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone
from playwright.sync_api import expect

from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.pages import navigate_by
from tests.games.support import make_player
from tournaments.models import Tournament


def test_an_organiser_makes_a_series_in_their_zone_and_edits_it_without_scripts(new_page):
    ada = make_player("Ada")
    page = new_page(user=ada.user, phone=True, timezone_id="Asia/Calcutta")
    page.goto("/tournaments/")
    navigate_by(page, "New tournament", role="link")
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Kolkata")
    page.get_by_role("radio", name="Same boards").check()
    expect(page.get_by_label("Classic")).to_be_hidden()
    page.get_by_label("At a set time").check()
    page.get_by_label("Weekly").check()
    assert_accessible(page)
    assert_fits_the_width(page)
    navigate_by(page, "Create the tournament")

    made = Tournament.objects.get(organiser=ada)
    local = made.starts_at.astimezone(ZoneInfo("Asia/Kolkata"))
    assert (made.format, made.series.repeat, local.minute) == ("same-boards", "weekly", 0)
    assert abs(made.starts_at - timezone.now()) <= timedelta(hours=1)

    plain = new_page(user=ada.user, java_script_enabled=False, timezone_id="America/Lima")
    # The next whole hour may be a moment away.
    Tournament.objects.filter(pk=made.pk).update(
        starts_at=made.starts_at + timedelta(days=1), ends_at=made.ends_at + timedelta(days=1)
    )
    plain.goto(f"{made.get_absolute_url()}edit/")
    later = local + timedelta(days=2)
    plain.get_by_label("Date and time").fill(f"{later:%Y-%m-%dT%H:%M}")
    navigate_by(plain, "Save")
    made.refresh_from_db()
    assert made.starts_at == later
