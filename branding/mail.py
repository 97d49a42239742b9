"""The site's name in the headers of its mail."""

from email.utils import formataddr, parseaddr

from django.conf import settings

from branding.current import current_branding


def _name() -> str:
    # "=?" opens an encoded word, which could spell a line break.
    return current_branding().name.replace("=?", "= ?")


def subject_line(subject: str) -> str:
    return f"{_name()}: {subject}"


def sender() -> str:
    if settings.MAIL_FROM_IS_SET:
        return settings.DEFAULT_FROM_EMAIL
    return formataddr((_name(), parseaddr(settings.DEFAULT_FROM_EMAIL)[1]))
