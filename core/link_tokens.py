"""The secret in a link or a code that lets somebody in. Only its digest is stored."""

import hashlib
import secrets

from django.utils.crypto import salted_hmac

# Crockford's base 32 leaves out the letters that are misread from paper.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LENGTH = 20
_MISREAD = str.maketrans("OIL", "011")


def new_token(seed: str = "") -> str:
    """Return a random token, or the one that follows from a seed and the secret key.

    A seed that is random and never stored lets a form that is sent twice make one token.
    """
    if seed:
        drawn = salted_hmac(__name__, seed, algorithm="sha256").digest()[:LENGTH]
    else:
        drawn = secrets.token_bytes(LENGTH)
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in drawn).lower()


def digest(token: str) -> str:
    """Letter case, spaces and dashes make no difference, since a token may be typed from paper."""
    # It has 100 random bits, so a quick hash is as safe as a slow one.
    plain = "".join(filter(str.isalnum, token)).upper().translate(_MISREAD)
    return hashlib.sha256(plain.encode()).hexdigest()
