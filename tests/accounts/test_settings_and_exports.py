import csv
import io
from datetime import UTC, datetime

import pytest
from django.test import Client

from accounts.auth import credentials
from accounts.models import Player
from accounts.preferences import Preferences, preferences_of
from accounts.preferences.forms import PreferencesForm
from accounts.preferences.keys import DEFAULT_KEYS
from tests.accounts.support import make_user, play_as_guest, sign_in, text

pytestmark = pytest.mark.django_db

SETTINGS = "/accounts/settings/"
OF_THE_RELEASE = {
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
ADDED_SINCE = {
    "skin": "classic",
    "niches": "on",
    "focus_mode": True,
    "tenths": True,
    "quick_restart": False,
    "keys": "mark:g chord:space hint::",
}
ALL_CHANGED = OF_THE_RELEASE | ADDED_SINCE


def shown(client):
    return client.get(SETTINGS).context["preferences"].as_dict()


def test_the_page_offers_every_preference():
    form = PreferencesForm()
    offered = [field.name for fields in form.sections().values() for field in fields]
    assert sorted(offered) == sorted(Preferences().as_dict())


def test_the_form_takes_the_arguments_that_it_took_in_the_release():
    form = PreferencesForm(OF_THE_RELEASE, initial={"skin": "classic"}, label_suffix="")
    assert form.is_valid()
    assert form.cleaned_data == Preferences(skin="classic").as_dict() | OF_THE_RELEASE


def test_a_guest_saves_settings_and_returns_to_the_game(client):
    assert client.post(SETTINGS, ALL_CHANGED | {"next": "/daily/"}).url == "/daily/"
    assert shown(client) == ALL_CHANGED
    assert Player.objects.get().is_guest
    client.post(SETTINGS, {"defaults": ""})
    assert shown(client) == Preferences().as_dict()


def test_a_request_written_for_the_release_leaves_later_settings_alone(client):
    client.post(SETTINGS, OF_THE_RELEASE)
    assert shown(client) == Preferences().as_dict() | OF_THE_RELEASE
    client.post(SETTINGS, ALL_CHANGED)
    client.post(SETTINGS, OF_THE_RELEASE | {"theme": "light"})
    assert shown(client) == ALL_CHANGED | {"theme": "light"}


def test_todays_form_turns_off_the_boxes_that_it_leaves_out(client):
    client.post(SETTINGS, ALL_CHANGED | {"quick_restart": True})
    client.post(SETTINGS, OF_THE_RELEASE | {"skin": "classic"})
    assert shown(client) == ALL_CHANGED | {"focus_mode": False, "tenths": False}


def test_a_guests_settings_go_along_into_an_account_and_its_export(client):
    make_user("Ana")
    client.post(SETTINGS, ALL_CHANGED)
    sign_in(client, "Ana")
    assert client.get("/accounts/export/data.json").json()["preferences"] == ALL_CHANGED


@pytest.mark.parametrize(
    ("written", "stored"),
    [(" Hint:J\r\nMARK:f mark:F ", "mark:f hint:j"), ("", DEFAULT_KEYS), (DEFAULT_KEYS,) * 2],
)
def test_keys_are_stored_in_one_spelling(client, written, stored):
    client.post(SETTINGS, ALL_CHANGED | {"keys": written})
    assert shown(client)["keys"] == stored


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("chord:c hint:C", "C cannot be both “Chord” and “Hint”."),
        ("fly:x", "“fly” is not one of the actions"),
        ("hint:tab", "“Hint” cannot have the key “tab”."),
        ("hint", "“Hint” cannot have the key “”."),
        ("hint:h " * 200, "at most 1000 characters"),
    ],
)
def test_keys_that_cannot_work_are_named_and_nothing_is_saved(client, keys, reason):
    assert reason in text(client.post(SETTINGS, ALL_CHANGED | {"keys": keys}))
    assert not Player.objects.exists()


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
