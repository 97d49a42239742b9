"""A test site's next release: one more static file, which gives them all new addresses."""

import os

from tests.support.settings import *  # noqa: F403

STATICFILES_DIRS = [os.environ["BEACONFIELD_TEST_NEW_FILES"]]
