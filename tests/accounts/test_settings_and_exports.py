import csv
import io
from datetime import UTC, datetime

import pytest
from django.test import Client

from accounts.auth import credentials
from accounts.models import Player
from accounts.preferences import Preferences, preferences_of
from accounts.preferences.forms import PreferencesForm
from tests.accounts.support import make_user, play_as_guest, sign_in, text

pytestmark = pytest.mark.django_db

SETTINGS = "/accounts/settings/"
ALL_CHANGED = {
    "question_marks": True,
    "theme": "dark",
    "cell_size": 40,
    "long_press_ms": 600,
    "sound": True,
    "chord_on_left": False,
    "hide_clock": True,
    "hard_layout": "upright",
    "tap_to_zoom": False,
}


def shown(client):
    return client.get(SETTINGS).context["preferences"].as_dict()


def test_the_page_offers_every_preference():
    offered = [field.name for fields in PreferencesForm().sections().values() for field in fields]
    assert sorted(offered) == sorted(Preferences().as_dict())


def test_a_guest_saves_settings_and_returns_to_the_game(client):
    assert client.post(SETTINGS, ALL_CHANGED | {"next": "/daily/"}).url == "/daily/"
    assert shown(client) == ALL_CHANGED
    assert Player.objects.get().is_guest
    client.post(SETTINGS, {"defaults": ""})
    assert shown(client) == Preferences().as_dict()


def test_settings_follow_the_account_to_another_device(as_ana, client):
    as_ana.post(SETTINGS, ALL_CHANGED)
    sign_in(client, "Ana")
    assert 'data-theme="dark"' in text(client.get("/accounts/"))


@pytest.mark.parametrize("bad", [{"theme": "mauve"}, {"cell_size": -1}, {"long_press_ms": "soon"}])
def test_a_bad_setting_is_named_and_nothing_is_saved(client, bad):
    (value,) = bad.values()
    assert f"{value} is not one of" in text(client.post(SETTINGS, ALL_CHANGED | bad))
    assert not Player.objects.exists()


def test_a_setting_that_no_longer_exists_is_ignored():
    player = Player(preferences={"retired": 1, "sound": True})
    assert preferences_of(player) == Preferences(sound=True)


def test_one_address_cannot_make_guests_without_end(monkeypatch):
    monkeypatch.setattr("accounts.preferences.views.NEW_GUESTS_AN_HOUR", 2)
    assert [Client().post(SETTINGS, ALL_CHANGED).status_code for _ in range(3)] == [302, 302, 429]


def test_the_export_has_every_apps_data_and_no_secret(client, own_hooks):
    user = make_user("王小明", email="wang@example.org")
    credentials.issue_recovery_code(user=user)
    own_hooks.exporter("games", lambda player: [{"by": player.name}])
    client.force_login(user)
    response = client.get("/accounts/export/data.json")
    assert response["Content-Disposition"].startswith("attachment")
    assert response.json()["games"] == [{"by": "王小明"}]
    assert response.json()["account"]["email"] == "wang@example.org"
    assert user.password not in text(response)
    assert user.recovery_digest not in text(response)


def test_the_csv_is_safe_to_open_in_a_spreadsheet(as_ana, own_hooks):
    formulas = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"]
    plain = ['a;=1,"b"\nc', "王", -1.5, None, datetime(2030, 1, 2, tzinfo=UTC)]
    own_hooks.games_table(lambda player: (["=head"], iter([formulas, plain])))
    content = as_ana.get("/accounts/export/games.csv").content
    assert content.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))) == [
        ["'=head"],
        [f"'{formula}" for formula in formulas],
        ['a;=1,"b"\nc', "王", "-1.5", "", "2030-01-02T00:00:00+00:00"],
    ]


def test_a_guest_can_export_too_once_there_is_something(client):
    assert client.get("/accounts/export/data.json").status_code == 404
    guest = play_as_guest(client)
    assert client.get("/accounts/export/data.json").json()["name"] == guest.name


def test_exports_are_limited(as_ana):
    codes = [as_ana.get("/accounts/export/games.csv").status_code for _ in range(21)]
    assert codes == [200] * 20 + [429]
