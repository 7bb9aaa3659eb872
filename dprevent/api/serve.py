"""`dprevent.serve`."""

from typing import Unpack

from dprevent.errors import OptionError, needing_extra
from dprevent.options.gather import gather, required
from dprevent.options.parsing import whole
from dprevent.options.sharing import ServeOptions
from dprevent.sharing.store import Store


def serve(**options: Unpack[ServeOptions]) -> None:
    """Hand releases to registered agents over HTTP, until interrupted."""
    given = gather(options, ServeOptions)
    if ("tls_cert" in given) != ("tls_key" in given):
        raise OptionError("--tls-cert and --tls-key go together.")
    if (port := whole("port", given.get("port", 8080), 0)) > 65_535:
        raise OptionError("--port must be 65535 at most.")
    store = Store(required(given, "store"))
    with needing_extra("serve"):
        from dprevent.sharing import server
    host = given.get("host", "127.0.0.1")
    server.run(store, host, port, given.get("tls_cert"), given.get("tls_key"))
