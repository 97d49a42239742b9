"""Signing in through an OpenID Connect provider. docs/single-sign-on.md explains the choices."""

from ops import environment

OIDC_ONLY = environment.flag("BEACONFIELD_OIDC_ONLY")
