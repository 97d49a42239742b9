from tests.accounts.single_sign_on.support import _provider, provider  # noqa: F401
