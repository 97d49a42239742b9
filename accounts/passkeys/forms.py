"""What a browser sends back from its authenticator."""

import json
from typing import Any

from allauth.mfa.models import Authenticator
from django import forms
from django.core.exceptions import ValidationError

from accounts.models import User
from accounts.names.rules import LONGEST_TYPED
from accounts.passkeys import challenges
from accounts.passkeys.keys import LONGEST_NAME, MOST_PASSKEYS, passkeys_of
from core.private_apis.allauth_passkeys import AddWebAuthnForm, LoginWebAuthnForm, answering
from core.text import clean_title, tidy_title

LONGEST_CREDENTIAL = 20_000
UNREADABLE = "Your device's answer could not be read. Try again."
UNKNOWN = "This site does not know that passkey. It may have been removed from its account."
TOO_MANY = f"An account can have {MOST_PASSKEYS} passkeys. Remove one first."


class _AnswerForm(forms.Form):
    challenge = forms.CharField(widget=forms.HiddenInput, error_messages={"required": UNREADABLE})
    credential = forms.CharField(widget=forms.HiddenInput, error_messages={"required": UNREADABLE})

    def clean_credential(self) -> str:
        text: str = self.cleaned_data["credential"]
        # A true answer has no escapes, and PostgreSQL refuses to store some.
        if len(text) > LONGEST_CREDENTIAL or "\\" in text:
            raise ValidationError(UNREADABLE)
        return text

    def _check(self, stock: forms.Form, *, user: User | None, wrong: str) -> dict[str, Any]:
        with answering(challenges.spend(self.cleaned_data["challenge"], user)):
            try:
                if stock.is_valid():
                    return stock.cleaned_data
            except (AttributeError, LookupError, RecursionError, TypeError):
                wrong = UNREADABLE  # JSON of another shape gets past allauth's own checks.
        raise ValidationError(wrong)

    @property
    def refusal(self) -> str:
        return str(next(iter(self.errors.values()))[0])


class SignInForm(_AnswerForm):
    passkey: Authenticator

    def clean(self) -> None:
        if not self.errors:
            stock = LoginWebAuthnForm({"credential": self.cleaned_data["credential"]})
            self.passkey = self._check(stock, user=None, wrong=UNKNOWN)["credential"]
            if not self.passkey.user.is_active:
                raise ValidationError(UNKNOWN)


class AddForm(_AnswerForm):
    name = forms.CharField(
        label="Name (optional)",
        help_text="Only you see it. It tells your passkeys apart, as in “My phone”.",
        required=False,
        widget=forms.TextInput({"maxlength": LONGEST_NAME, "autocomplete": "off", "dir": "auto"}),
    )

    credential_made: dict[str, Any]

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_name(self) -> str:
        # The device has made its key by now, so a poor name is mended and not refused.
        try:
            name = tidy_title(self.cleaned_data["name"][:LONGEST_TYPED])[:LONGEST_NAME]
            return clean_title(name, longest=LONGEST_NAME)
        except ValidationError:
            return "Passkey"

    def clean(self) -> None:
        if self.errors:
            return
        if passkeys_of(self.user).count() >= MOST_PASSKEYS:
            raise ValidationError(TOO_MANY)
        sent = {"credential": self.cleaned_data["credential"], "passwordless": True}
        wrong = "That passkey was not accepted. It must ask for a PIN, a face or a fingerprint."
        made = self._check(AddWebAuthnForm(sent, user=self.user), user=self.user, wrong=wrong)
        self.credential_made = made["credential"]

    def is_a_repeat(self) -> bool:
        """Say whether the account has this very passkey, as after a form that was sent twice."""
        sent = self.data.get("credential", "")
        try:
            answer = json.loads(sent[:LONGEST_CREDENTIAL])
        except (ValueError, RecursionError):
            return False
        return any(key.data["credential"] == answer for key in passkeys_of(self.user))
