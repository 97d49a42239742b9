"""If one of these fails after an upgrade, allauth has changed something that we lean on."""

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.urls import resolve, reverse

from accounts.auth.adapter import AccountAdapter
from accounts.auth.forms import ResetPasswordForm
from accounts.models import User
from core.private_apis import allauth_accounts, allauth_steps, allauth_views


def test_wrong_passwords_count_under_our_key_until_they_are_forgotten(db, client, rf):
    User.objects.create_user("Ana", password="right one")

    def sign_in(name, password):
        return client.post(reverse("account_login"), {"login": name, "password": password})

    for number in range(8):
        sign_in("ANA" if number % 2 else "ａｎａ", "wrong")
    assert "Too many wrong tries" in sign_in("Ana", "right one").text
    AccountAdapter().forget_failures(rf.post("/"), "Ana")
    assert sign_in("Ana", "right one").status_code == 302


def test_a_reset_goes_to_the_users_that_we_choose(db, client, settings, mailoutbox):
    settings.MAIL_ENABLED = True
    ana, bob = User.objects.create(username="Ana", email="a@example.org"), User(username="Bob")
    bob.save()
    EmailAddress.objects.create(user=bob, email=ana.email)
    assert issubclass(ResetPasswordForm, allauth_accounts.ChosenUsersResetForm)
    client.post(reverse("account_reset_password"), {"email": ana.email})
    [mail] = mailoutbox
    assert f"/{allauth_accounts.reset_link_parts(ana)['uidb36']}-" in mail.body


def test_a_reset_link_that_we_make_is_one_that_allauth_takes(db, client):
    parts = allauth_accounts.reset_link_parts(User.objects.create_user("Ana", password="old"))
    page = client.get(reverse("account_reset_password_from_key", kwargs=parts), follow=True)
    assert 'name="password1"' in page.text


def test_the_second_factors_pages_are_allauths_and_take_only_a_code(admin_client, admin_user):
    assert resolve(reverse("mfa_index")).func is allauth_views.mfa_index
    assert admin_client.get(reverse("mfa_index")).status_code == 200
    assert not allauth_accounts.is_mfa_enabled(admin_user)
    again = reverse("mfa_authenticate")
    assert admin_client.post(again, {"credential": "{}"}).url == again


def test_a_used_confirmation_link_still_names_its_address(admin_user):
    address = EmailAddress.objects.create(user=admin_user, email="a@example.org")
    key = EmailConfirmationHMAC(address).key
    assert allauth_steps.confirmed_address(key) is None
    EmailAddress.objects.update(verified=True)
    assert allauth_steps.confirmed_address(key) == address
