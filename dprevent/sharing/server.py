"""Releases over HTTP. Nothing from a request is logged, or reaches SQL text or a path."""

import ipaddress
import socket
import ssl
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import anyio.to_thread
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from dprevent.errors import DpreventError, OptionError, RefusedError, flag
from dprevent.sharing.handout import Request
from dprevent.sharing.register import by_token
from dprevent.sharing.store import Store

SEALING_AT_ONCE = 2  # bounds the memory. Sending takes one block for each download
_BLOCK = 2**18
_LISTED = ("level", "method", "rows", "k", "l", "t", "information_loss", "columns", "column_groups")
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def application(store: Store) -> Starlette:
    sealing = anyio.CapacityLimiter(SEALING_AT_ONCE)

    def asking(http: HttpRequest) -> Request:
        scheme, _, token = http.headers.get("authorization", "").partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        return Request(
            store,
            lambda opened: by_token(opened, token),
            via=http.client.host if http.client else "http",
            unknown="wrong token" if token else "no token",
        )

    def tables(http: HttpRequest) -> Response:
        listed = [
            {"name": release.summary.table, "edition": release.edition}
            | {key: release.summary[key] for key in _LISTED}
            for release in asking(http).offered()[1]
        ]
        return JSONResponse({"tables": listed}, headers=_PRIVATE)

    async def table(http: HttpRequest) -> Response:
        request, name = asking(http), http.path_params["name"]
        await anyio.to_thread.run_sync(request.offered, name)  # a refusal waits for nobody
        sealed = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            summary = await anyio.to_thread.run_sync(
                request.hand_out, name, sealed, limiter=sealing
            )
        except BaseException:
            sealed.close()
            raise
        headers = {
            "Content-Length": str(sealed.tell()),
            "Content-Disposition": f'attachment; filename="{summary.table}.parquet.age"',
        }
        return StreamingResponse(
            _blocks(sealed), 200, headers | _PRIVATE, "application/octet-stream"
        )

    routes = [
        Route("/tables", tables),
        Route("/tables/", tables),
        Route("/tables/{name:path}", table),
    ]
    routes[-1].methods = {"GET"}  # a HEAD would be a grant with nothing sent
    return Starlette(routes=routes, exception_handlers={DpreventError: _failed})


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(_BLOCK), b"")


def _failed(http: HttpRequest, error: Exception) -> Response:
    if not isinstance(error, RefusedError):
        print(f"Error: {error}", file=sys.stderr, flush=True)
        return JSONResponse({"error": "The release cannot be read just now."}, 503, _PRIVATE)
    if error.known:
        return JSONResponse({"error": str(error)}, 404, _PRIVATE)
    headers = _PRIVATE | {"WWW-Authenticate": "Bearer"}
    return JSONResponse({"error": "A valid bearer token is required."}, 401, headers)


def run(store: Store, host: str, port: int, certificate: Path | None, key: Path | None) -> None:
    """Until it is interrupted."""
    tls_options = flag("tls_cert") + " and " + flag("tls_key")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError) as error:
        raise OptionError(flag("host") + f": cannot find '{host}': {error}") from error
    if not certificate and not ipaddress.ip_address(address[0]).is_loopback:
        raise OptionError(
            f"On {host}, tokens would cross the network unprotected. Give " + tls_options + "."
        )
    tls: dict[str, Any] = {"ssl_certfile": certificate, "ssl_keyfile": key} if certificate else {}
    config = uvicorn.Config(
        application(store),
        access_log=False,
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=30,
        **tls,
    )
    try:
        config.load()
    except (ssl.SSLError, OSError) as error:
        raise OptionError(tls_options + f" must be a pair of PEM files: {error}") from error
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        raise OptionError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    with listener:
        shown = f"[{host}]" if ":" in host else host
        url = f"{'https' if certificate else 'http'}://{shown}:{listener.getsockname()[1]}/tables"
        print(f"Serving {url}", file=sys.stderr, flush=True)
        uvicorn.Server(config).run(sockets=[listener])
