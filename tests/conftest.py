import importlib
import os
import shutil
import uuid
from pathlib import Path

import pytest
import warehouses
from helpers import LOANS
from typer.testing import CliRunner

from dprevent.cli import app


def needed(variable, what):
    """Something from outside the repository: required in CI, and a visible skip elsewhere."""
    if variable not in os.environ:
        missing = pytest.fail if os.environ.get("DPREVENT_REQUIRE_ALL") else pytest.skip
        missing(f"set {variable} to {what}")
    return os.environ[variable]


@pytest.fixture(scope="session")
def data():
    return Path(needed("DPREVENT_DATA", "the folder of public tables"))


@pytest.fixture
def postgres_url():
    """A new, empty database."""
    import psycopg

    server, name = needed("DPREVENT_POSTGRES", "a PostgreSQL URL"), f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"create database {name}")
        yield f"{server.rpartition('/')[0]}/{name}"
        admin.execute(f"drop database {name} with (force)")


@pytest.fixture(scope="session")
def optional():
    """Import a heavy package: required in CI, and a visible skip elsewhere."""
    return (
        importlib.import_module if os.environ.get("DPREVENT_REQUIRE_ALL") else pytest.importorskip
    )


@pytest.fixture
def by_bitmaps(monkeypatch):
    """Count even a narrow table by bitmaps, in several blocks. Fails if none were used."""
    from dprevent.counting import bitmaps

    used, turned = [], bitmaps.Bitmaps._turned
    monkeypatch.setattr(bitmaps, "FEWEST_COLUMNS", 1)
    monkeypatch.setattr(bitmaps, "SLOTS", 2)
    monkeypatch.setattr(bitmaps.Bitmaps, "_turned", lambda *given: used.append(1) or turned(*given))
    yield
    assert used


@pytest.fixture
def loans(tmp_path):
    return Path(shutil.copy(LOANS, tmp_path))


@pytest.fixture
def cli():
    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def spark(optional, tmp_path_factory):
    optional("pyspark")
    session = warehouses.spark_session(
        tmp_path_factory.mktemp("spark"), "local[2]", warehouses.WITHOUT_COMPILING
    )
    yield session
    session.stop()


@pytest.fixture(
    params=["duckdb", "postgres", pytest.param("spark", marks=pytest.mark.xdist_group("spark"))]
)
def warehouse(request):
    if request.param == "duckdb":
        yield warehouses.duck()
    elif request.param == "spark":
        yield warehouses.Warehouse("spark", request.getfixturevalue("spark"))
    else:
        import psycopg

        with psycopg.connect(request.getfixturevalue("postgres_url"), autocommit=True) as con:
            yield warehouses.Warehouse("postgres", con)
