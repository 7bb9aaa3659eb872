"""The store, sealed files and the server."""

import contextlib
import datetime
import functools
import io
import json
import re
import shutil
import sqlite3
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pyarrow.parquet as pq
import pytest
from conftest import needed
from distributor import LEVELS, Distributor, applicants
from helpers import ROOT, write_csv

import dprevent
from dprevent.sharing import handout

PSEUDONYMS = [level | {"columns": {"email": "pseudonymize"}} for level in LEVELS[:2]]


@pytest.fixture
def house(tmp_path):
    house = Distributor(tmp_path, applicants(size=300))
    house.publish(PSEUDONYMS, identifiers="email", adverse=None, protected=None)
    return house


@contextlib.contextmanager
def serving(house, *options):
    """Gives the URL of /tables, and a list that gets all that the server printed."""
    command = [sys.executable, "-m", "dprevent", "serve", "--store", house.store, "--port", "0"]
    with subprocess.Popen(
        [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        printed = [server.stdout.readline()]
        try:
            yield printed[0].split()[1], printed
        finally:
            server.terminate()
            printed += server.stdout


def get(url, token=None, **more):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.get(url, headers=headers, trust_env=False, timeout=60, **more)


def downloaded(house, url, name, token):
    sealed = house.folder / f"{name}.download"
    sealed.write_bytes(get(f"{url}/people", token).raise_for_status().content)
    return house.opened(name, sealed)


def test_only_a_live_token_gets_anything(house):
    staff, partner = house.add("staff"), house.add("partner")
    with serving(house) as (url, printed):
        assert url.startswith("http://127.0.0.1:")
        assert [(t["name"], t["level"]) for t in get(url, partner).json()["tables"]] == [
            ("people", "partner")
        ]
        rows = downloaded(house, url, "staff", staff)
        with pytest.raises(dprevent.DpreventError, match="sealed for another key"):
            house.opened("partner", house.folder / "staff.download")
        assert get(f"{url}/people").status_code == 401
        assert get(f"{url}/people", staff[:-1]).status_code == 401
        for name in ("..%2Fstore.sqlite", "people'--", staff):
            assert get(f"{url}/{name}", staff).status_code == 404
        dprevent.agent_revoke("staff", store=house.store)
        assert get(f"{url}/people", staff).status_code == get(url, staff).status_code == 401
    assert house.ledger() == [
        ("granted", "staff", "people", None),
        ("refused", None, "people", "no token"),
        ("refused", None, "people", "wrong token"),
        *[("refused", "staff", None, "no such release")] * 3,
        ("refused", "staff", "people", "revoked"),
        ("refused", "staff", None, "revoked"),
    ]
    assert len(rows) == 300
    assert len(printed) == 1
    assert not any(staff.encode() in path.read_bytes() for path in house.store.iterdir())


def test_many_agents_at_once_each_get_their_own(house):
    tokens = {f"a{n}": house.add(f"a{n}", ("staff", "partner")[n % 2]) for n in range(8)}
    with serving(house) as (url, _), ThreadPoolExecutor(8) as pool:
        bodies = list(pool.map(lambda token: get(f"{url}/people", token).content, tokens.values()))
    for name, body in zip(tokens, bodies, strict=True):
        (house.folder / "sealed").write_bytes(body)
        assert house.opened(name, house.folder / "sealed") == house.received(name)


def test_other_addresses_need_tls(house, cli):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    run = cli("serve", "--store", house.store, "--host", "0.0.0.0")
    assert (run.exit_code, "--tls-cert" in run.stderr) == (2, True)
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    day = datetime.timedelta(1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem, files = serialization.Encoding.PEM, [house.folder / "cert.pem", house.folder / "key.pem"]
    files[0].write_bytes(certificate.sign(key, hashes.SHA256()).public_bytes(pem))
    files[1].write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    trust, token = ssl.create_default_context(cafile=files[0]), house.add("staff")
    trust.check_hostname = False
    with serving(house, "--tls-cert", files[0], "--tls-key", files[1]) as (url, _):
        assert url.startswith("https://")
        assert get(url, token, verify=trust).status_code == 200


def test_revoking_holds_until_the_grant_which_comes_before_the_file(house, monkeypatch):
    house.add("staff")
    seal = handout.seal
    monkeypatch.setattr(
        handout,
        "seal",
        lambda *given: (seal(*given), dprevent.agent_revoke("staff", store=house.store)),
    )
    with pytest.raises(dprevent.DpreventError, match="revoked"):
        house.received("staff")
    assert not list(house.folder.glob("*staff.age*"))
    assert house.ledger() == [("refused", "staff", "people", "revoked")]


def test_the_age_tool_opens_a_release(house):
    age = shutil.which("age") or needed("DPREVENT_AGE", "the age program")
    rows = house.received("staff")
    plain = subprocess.check_output([age, "-d", "-i", "staff.key", "staff.age"], cwd=house.folder)
    assert pq.read_table(io.BytesIO(plain))["email"].to_pylist() == [row["email"] for row in rows]


def test_a_damaged_file_leaves_no_plaintext(tmp_path, cli, monkeypatch):
    house = Distributor(tmp_path, applicants(size=6000))
    house.publish(PSEUDONYMS[:1], identifiers="email", adverse=None, protected=None)
    house.received("staff")
    whole = (tmp_path / "staff.age").read_bytes()
    assert len(whole) > 2 * 2**16  # so that whole blocks decrypt before the damage
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    flipped = [
        whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
        for at in (150, 70_000, len(whole) - 1)
    ]
    for damaged in (b"", whole[:100], whole[:100_000], whole[:-1], whole + b"x", *flipped):
        (tmp_path / "bad").write_bytes(damaged)
        run = cli(
            "open",
            tmp_path / "bad",
            "--identity",
            tmp_path / "staff.key",
            "-o",
            scratch / "out.parquet",
        )
        assert (run.exit_code, list(scratch.iterdir())) == (2, [])
        assert "cut short or altered" in run.stderr


@pytest.mark.parametrize("statement", ["withdraw", "add_release", "add_chunk"])
def test_a_crash_during_publish_leaves_the_earlier_releases(statement, house):
    rows = house.received("staff")
    write_csv(house.folder / "people.csv", house.rows[1:])
    code = f"""
import os, dprevent
from dprevent.sharing.store import Transaction
rows = Transaction.rows
def dying(self, statement, *values):
    found = rows(self, statement, *values)
    return os._exit(9) if statement == "sharing/store.{statement}" else found
Transaction.rows = dying
dprevent.publish("policy.toml", store="store", accept_risk=True)
"""
    environment = {"TMPDIR": str(house.folder)}
    assert subprocess.call([sys.executable, "-c", code], cwd=house.folder, env=environment) == 9
    assert house.received("staff") == rows


def test_no_secret_is_shown(house, cli):
    key = house.folder / "lab.key"
    public = cli("keygen", "-o", key).stdout.strip()
    private = key.read_text().split()[-1]
    add = ["agent", "add", "lab", "--level", "staff", "--store", house.store, "--public-key"]
    mistake = cli(*add, private)
    token = json.loads(cli(*add, public, "--json").stdout)["token"]
    house.write(PSEUDONYMS, identifiers="email")
    shown = cli("publish", house.policy, "--store", house.store, "--show-sql")
    listed = cli("agent", "list", "--store", house.store, "--json")
    assert (mistake.exit_code, shown.exit_code, cli(*add, public).exit_code) == (2, 0, 2)
    assert private not in mistake.output
    assert token not in listed.output
    assert "sha256(" in shown.stderr
    assert not re.search("[0-9a-f]{32}", shown.stderr)
    assert cli("keygen", "-o", key).exit_code == 2
    assert [path.stat().st_mode & 0o077 for path in (key, house.store, *house.store.iterdir())] == [
        0
    ] * 3


def test_a_store_from_a_later_version_is_left_alone(house):
    with contextlib.closing(sqlite3.connect(house.store / "store.sqlite")) as store:
        store.execute("pragma user_version = 99")
    with pytest.raises(dprevent.DpreventError, match="not a store that this version"):
        dprevent.agent_list(store=house.store)


def test_a_store_and_a_sealed_release_of_format_1(tmp_path):
    """These files were written by version 0.2.0. Never make them again."""
    house = Distributor(tmp_path, applicants(size=40))
    shutil.copytree(ROOT / "tests/formats/releases_1", tmp_path, dirs_exist_ok=True)
    house.store.mkdir()
    (house.store / "store.sqlite").touch(0o600)
    with contextlib.closing(sqlite3.connect(house.store / "store.sqlite")) as store:
        store.executescript((tmp_path / "store.sql").read_text())
    rows = house.opened("staff", tmp_path / "staff.age")
    assert len(rows) == 40
    assert not dprevent.publish(house.policy, store=house.store).rebuilt
    assert house.received("staff") == rows
    assert house.ledger() == [("granted", "staff", "people", None)] * 2
    back = dprevent.decrypt(
        tmp_path / "staff.csv", column="channel", store=house.store, output=tmp_path / "b.csv"
    )
    assert back.rows == 40


def test_many_may_make_and_use_a_store_at_once(tmp_path):
    key = dprevent.keygen(output=tmp_path / "key").public_key
    for store in (tmp_path / f"store{n}" for n in range(10)):
        with ThreadPoolExecutor(8) as pool:
            add = functools.partial(dprevent.agent_add, level="staff", public_key=key, store=store)
            list(pool.map(add, "abcdefgh"))
        assert len(dprevent.agent_list(store=store).agents) == 8
