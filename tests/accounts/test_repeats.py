"""A form that is sent twice gets the first one's answer, and any other second one does not."""

import pytest
from django.test import Client

from accounts.auth import credentials
from accounts.auth.forms import SignupForm
from accounts.models import User
from tests.accounts.support import (
    NEW_PASSWORD,
    PASSWORD,
    hidden_fields,
    make_user,
    recovery_code_in,
    send_twice,
    sign_up,
    text,
    twice,
    visitor,
)

pytestmark = pytest.mark.django_db

SIGN_UP = "/accounts/signup/"


@pytest.mark.parametrize("url", [SIGN_UP, f"{SIGN_UP}quick/"])
def test_a_repeated_sign_up_signs_in(client, url):
    page = send_twice(client, f"{url}?next=/accounts/", {"username": "Ana", **twice(PASSWORD)})
    assert page.request["PATH_INFO"] == "/accounts/"
    assert visitor(client).user_id == User.objects.get().pk
    if url != SIGN_UP:
        page = client.post("/accounts/recovery-code/")
    assert credentials.holder_of_code(name="Ana", code=recovery_code_in(page))


def test_a_repeat_that_arrives_while_the_first_is_hashing_signs_in(client, monkeypatch):
    save = SignupForm.save
    monkeypatch.setattr(SignupForm, "save", lambda *args: make_user("Ana") and save(*args))
    sign_up(client, "Ana", **hidden_fields(client.get(SIGN_UP)))
    assert visitor(client).user_id == User.objects.get().pk


def test_another_form_or_another_password_finds_the_name_taken(client):
    first, other = (hidden_fields(client.get(SIGN_UP)) for _ in range(2))
    sign_up(Client(), "Ana", **first)
    for fields in (other, first | twice(NEW_PASSWORD), {}):
        assert "That name is taken" in text(sign_up(client, "Ana", **fields))
    assert visitor(client).is_guest


def test_a_repeated_recovery_signs_in_and_shows_the_code_that_works(client, ana):
    fields = {"name": "Ana", "code": credentials.issue_recovery_code(user=ana)}
    page = send_twice(client, "/accounts/recover/?next=/accounts/", fields | twice(NEW_PASSWORD))
    assert visitor(client).user_id == ana.pk
    assert credentials.holder_of_code(name="Ana", code=recovery_code_in(page))
    assert not credentials.holder_of_code(**fields)


def test_a_spent_code_is_refused_with_any_other_form_or_password(client, ana):
    url, code = "/accounts/recover/", credentials.issue_recovery_code(user=ana)
    first = hidden_fields(client.get(url)) | {"name": "Ana", "code": code, **twice(NEW_PASSWORD)}
    Client().post(url, first)
    for change in (twice("yet another one"), {"form_id": "other"}, {"form_id": ""}):
        assert "do not match" in text(client.post(url, first | change))


def test_either_answer_to_a_repeated_request_for_a_code_has_the_one_that_works(as_ana):
    url = "/accounts/recovery-code/"
    one, other = (hidden_fields(as_ana.get(url)) | {"password": PASSWORD} for _ in range(2))
    first, repeat, later = (recovery_code_in(as_ana.post(url, data)) for data in (one, one, other))
    assert first == repeat != later


def test_a_repeated_rename_is_not_told_to_wait_a_week(as_ana):
    assert "You are now Anna" in text(send_twice(as_ana, "/accounts/name/", {"name": " Anna"}))
    assert "again on" in text(as_ana.post("/accounts/name/", {"name": "Anne"}))


def test_a_repeated_change_of_email_leaves_the_first_link_working_also_twice(as_ana, smtp):
    fields = {"email": "ana@example.org", "password": PASSWORD}
    as_ana.post("/accounts/email/", fields)
    link = smtp.link(fields["email"])
    as_ana.post("/accounts/email/", fields)
    first, repeat = (as_ana.post(link, follow=True) for _ in range(2))
    assert first.redirect_chain == repeat.redirect_chain == [("/accounts/", 302)]
    assert "Confirmed" in text(repeat)
