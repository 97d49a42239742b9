"""Who gets in. docs/access.md explains the choices."""

from ops import environment

MEMBERS_ONLY = environment.flag("BEACONFIELD_MEMBERS_ONLY")
_sign_up = ("invite", "open", "closed") if MEMBERS_ONLY else ("open", "invite", "closed")
SIGN_UP = environment.choice("BEACONFIELD_SIGN_UP", *_sign_up)
