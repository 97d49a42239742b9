from types import SimpleNamespace

import pytest

from accounts.cookies.jar import site_id


@pytest.fixture
def id_of(settings, monkeypatch, tmp_path):
    def find(data, host):
        settings.DATA_DIR = tmp_path / data
        (settings.DATA_DIR / "postgres").mkdir(parents=True, exist_ok=True)
        database = SimpleNamespace(settings_dict={"NAME": "postgres", "HOST": host})
        monkeypatch.setattr("accounts.cookies.jar.connection", database)
        return site_id.__wrapped__()

    return find


def test_a_private_database_makes_each_data_directory_a_site(id_of):
    assert id_of("a", "/run/one") == id_of("a", "/run/two") != id_of("copy", "/run/one")


def test_machines_that_share_a_database_are_one_site(id_of):
    assert id_of("a", "localhost") == id_of("b", "db.example.org")
