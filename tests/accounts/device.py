"""A device that makes and uses one passkey, for tests without a browser."""

import hashlib
import json
import os

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from fido2.cose import ES256
from fido2.utils import websafe_decode, websafe_encode
from fido2.webauthn import (
    AttestationObject,
    AttestedCredentialData,
    AuthenticatorData,
    CollectedClientData,
)

ADD = "/accounts/passkeys/add/"
SIGN_IN = "/accounts/passkeys/login/"


class Device:
    def __init__(self, *, origin="https://testserver", locks=True):
        self.origin, self.locks = origin, locks
        self.id = os.urandom(16)
        self.key = ec.generate_private_key(ec.SECP256R1())

    def _data(self, host, made=b""):
        flag = AuthenticatorData.FLAG
        flags = flag.UP | (flag.UV if self.locks else 0) | (flag.AT if made else 0)
        return AuthenticatorData.create(hashlib.sha256(host.encode()).digest(), flags, 0, made)

    def _said(self, kind, asked):
        challenge = websafe_decode(asked["options"]["challenge"])
        return CollectedClientData.create(f"webauthn.{kind}", challenge, self.origin)

    def _form(self, asked, **parts):
        response = {name: websafe_encode(part) for name, part in parts.items()}
        name = websafe_encode(self.id)
        credential = {"id": name, "rawId": name, "type": "public-key", "response": response}
        return {"challenge": asked["challenge"], "credential": json.dumps(credential)}

    def make(self, client):
        """Return the form that adds this device's passkey."""
        asked = client.post(f"{ADD}challenge/").json()
        self.user = websafe_decode(asked["options"]["user"]["id"])
        public = ES256.from_cryptography_key(self.key.public_key())
        made = AttestedCredentialData.create(bytes(16), self.id, public)
        data = self._data(asked["options"]["rp"]["id"], made)
        return self._form(
            asked,
            clientDataJSON=self._said("create", asked),
            attestationObject=AttestationObject.create("none", data, {}),
        )

    def use(self, client):
        """Return the form that signs in with it."""
        asked = client.post(f"{SIGN_IN}challenge/").json()
        said, data = self._said("get", asked), self._data(asked["options"]["rpId"])
        return self._form(
            asked,
            clientDataJSON=said,
            authenticatorData=data,
            signature=self.key.sign(data + said.hash, ec.ECDSA(hashes.SHA256())),
            userHandle=self.user,
        )
