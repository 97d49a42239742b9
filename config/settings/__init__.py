"""Django's settings, read from the environment. docs/operations.md lists every variable."""

from .access import *  # noqa: F403
from .base import *  # noqa: F403
from .cache import *  # noqa: F403
from .database import *  # noqa: F403
from .monitoring import *  # noqa: F403
from .passwords import *  # noqa: F403
from .security import *  # noqa: F403
from .single_sign_on import *  # noqa: F403

# isort: split
from .accounts import *  # noqa: F403
