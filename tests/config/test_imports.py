import subprocess
import sys

import pytest

from tests.support.server import PROJECT

LOAD_THE_VIEWS = """
import sys, django
django.setup()
import config.urls
print(*sys.modules.keys() & {"autobahn", "daphne", "twisted"})
"""


@pytest.mark.slow
def test_the_views_load_without_the_server():
    """It would make every helper and every command a fifth slower to start."""
    loaded = subprocess.check_output([sys.executable, "-c", LOAD_THE_VIEWS], cwd=PROJECT, text=True)
    assert loaded.split() == []
