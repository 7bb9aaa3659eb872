"""`dprevent.serve`."""

from typing import Any

from dprevent.api.python_call import python_call
from dprevent.errors import OptionError, flag, needing_extra
from dprevent.options.gather import gather, required
from dprevent.options.sharing import ServeOptions
from dprevent.sharing.store import Store


@python_call(ServeOptions)
def serve(**options: Any) -> None:
    """Hand releases to registered agents over HTTP, until interrupted."""
    given = gather(options, ServeOptions)
    if ("tls_cert" in given) != ("tls_key" in given):
        raise OptionError(flag("tls_cert") + " and " + flag("tls_key") + " go together.")
    settings = ServeOptions.parse(given)
    store = Store(required(given, "store"))
    with needing_extra("serve"):
        from dprevent.sharing import server
    server.run(store, settings.host, settings.port, settings.tls_cert, settings.tls_key)
