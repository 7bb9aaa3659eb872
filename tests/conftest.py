import importlib
import os
import shutil
import uuid
from pathlib import Path

import pytest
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
    from dprevent.discovery import bitmaps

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
