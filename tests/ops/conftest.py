import secrets

import psycopg
import pytest

from tests.ops.installation import Installation


@pytest.fixture
def install(tmp_path):
    """Make sites that have a data directory and a database of their own, as an operator's do."""
    made = []

    def make(data="data", **options):
        made.append(Installation(tmp_path / data, log=tmp_path / f"{len(made)}.log", **options))
        return made[-1]

    yield make
    for installation in made:
        installation.clean_up()


@pytest.fixture
def outside_database(database_server):
    """The address of an empty database that no site started."""
    name = f"outside_{secrets.token_hex(4)}"
    with psycopg.connect(database_server.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return database_server.url.replace("/postgres?", f"/{name}?")
