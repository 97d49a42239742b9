"""A page rides out the server's faults without a reload."""

import os
import signal

import pytest
from django.db import connection
from playwright.sync_api import expect

from tests.browser.helpers.pages import assert_never_reloaded, watch_for_reload
from tests.browser.helpers.table import click, expect_cell, moves_made, open_game, part, settled

BEACONS = [(3, 2), (5, 2)]


@pytest.fixture
def page(new_page, site):
    page = open_game(new_page, network_errors=True)
    watch_for_reload(page)
    click(page, *BEACONS[0], button="right")
    settled(page)
    return page


def assert_both_beacons_are_stored_once(page):
    assert moves_made(page) == ["BEACON", "BEACON"]
    for beacon in BEACONS:
        expect_cell(page, *beacon, "F")
    expect(part(page, "link")).not_to_contain_text("Reconnecting")
    assert_never_reloaded(page)


@pytest.mark.postgres
@pytest.mark.service_worker
def test_players_see_a_notice_while_the_database_is_away(page, database_server):
    database_server.stop(signal.SIGKILL)
    try:
        click(page, *BEACONS[1], button="right")
        expect(part(page, "link")).to_contain_text("database")
    finally:
        database_server.start()
        connection.close()
    assert_both_beacons_are_stored_once(page)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["killed", "stopped"])
def test_a_move_made_as_its_worker_ends_is_kept(page, site, how):
    [worker] = site.worker_pids()
    os.kill(worker, signal.SIGSTOP)
    click(page, *BEACONS[1], button="right")
    os.kill(worker, how)
    if how != signal.SIGKILL:
        os.kill(worker, signal.SIGCONT)
    page.wait_for_selector('.table[data-link="offline"]')
    assert_both_beacons_are_stored_once(page)
