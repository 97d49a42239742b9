import asyncio
import os

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.test import Client

from accounts.models import User
from config.settings.passwords import PASSWORD_HASHERS
from core.offload import pools
from tests.accounts.support import NEW_PASSWORD, PASSWORD, sign_in, sign_up, twice
from tests.ops.installation import NO_POSTGRES, Installation

pytestmark = pytest.mark.either_database

OWASP = "argon2$argon2id$v=19$m=19456,t=2,p=1$"


@pytest.fixture(autouse=True)
def _real_hashers(settings, db):
    settings.PASSWORD_HASHERS = PASSWORD_HASHERS


def is_signed_in(client):
    return client.get("/accounts/").status_code == 200


def test_a_new_password_is_hashed_with_argon2id_at_owasps_settings(client):
    sign_up(client, "Ana")
    assert User.objects.get().password.startswith(OWASP)
    assert sign_in(Client(), "Ana", "a wrong one").status_code == 200
    assert sign_in(Client(), "Ana").status_code == 302


def test_an_old_hash_signs_in_and_is_replaced_without_signing_other_devices_out():
    old = PBKDF2PasswordHasher().encode(PASSWORD, "a" * 22, iterations=1000)
    phone, laptop = Client(), Client()
    phone.force_login(User.objects.create(username="Ana", password=old))
    assert sign_in(laptop, "Ana").status_code == 302
    assert User.objects.get().password.startswith(OWASP)
    assert (is_signed_in(phone), is_signed_in(laptop)) == (True, True)

    laptop.post("/accounts/password/change/", {"oldpassword": PASSWORD, **twice(NEW_PASSWORD)})
    assert (is_signed_in(phone), is_signed_in(laptop)) == (False, True)


@pytest.mark.slow
def test_a_running_site_hashes_in_one_helper_below_the_priority_of_pages(tmp_path):
    site = Installation(tmp_path / "data", env=NO_POSTGRES, log=tmp_path / "log").migrated()
    try:
        token = "t" * 32
        form = f"csrfmiddlewaretoken={token}&login=Ana&password=wrong".encode()
        site.start()
        assert site.helper_pids("passwords") == []
        page = site.post("/accounts/login/", form, cookie=f"csrftoken={token}")
        assert b"do not match" in page.read()
        [hashing], [pages] = site.helper_pids("passwords"), site.helper_pids("pages")
        assert os.getpriority(os.PRIO_PROCESS, hashing) > os.getpriority(os.PRIO_PROCESS, pages)
    finally:
        site.clean_up()


async def test_a_coroutine_on_the_workers_loop_can_set_and_check_a_password(monkeypatch):
    monkeypatch.setattr(pools, "_loop", asyncio.get_running_loop())
    user = User(username="Ana")
    user.set_password(PASSWORD)
    assert user.password.startswith(OWASP)
    assert await user.acheck_password(PASSWORD)
