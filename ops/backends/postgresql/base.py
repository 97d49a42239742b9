"""Django looks for a backend in a package's `base`."""

from core.private_apis.django_postgresql import DatabaseWrapper as DatabaseWrapper
