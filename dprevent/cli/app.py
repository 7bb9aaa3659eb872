"""Each command is a thin shell over the call of the same name."""

import contextlib
import gc
import inspect
import os
import signal
import sys
from typing import Annotated, Any

import typer

import dprevent
from dprevent.cli.commands import COMMANDS, Command
from dprevent.cli.streams import ignore_closed_pipes
from dprevent.errors import DpreventError, flag
from dprevent.options.audit_only import REASONS
from dprevent.options.declarations import AuditOptions, in_help_order
from dprevent.options.gather import REPAIRING
from dprevent.options.option import Declaration, Texts

_agent = typer.Typer(help="Keep the register of recipients.", no_args_is_help=True)
app = typer.Typer(
    help="Find and remove discrimination in a table of decisions, and share it anonymously.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(asked: bool) -> None:
    if asked:
        print(f"dprevent {dprevent.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def _parameter(name: str, annotation: Any, default: Any = None) -> inspect.Parameter:
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _option(name: str, declared: Declaration, *, hidden: bool = False) -> inspect.Parameter:
    flags = filter(None, (declared.short, str(flag(name))))
    option = typer.Option(
        *flags,
        help=declared.help,
        metavar=declared.metavar or None,
        show_default=False,
        hidden=hidden,
    )
    if declared.accepts is bool:
        return _parameter(name, Annotated[bool, option], False)
    if declared.accepts == Texts and name != "names":
        return _parameter(name, Annotated[list[str] | None, option])
    return _parameter(name, Annotated[str | None, option])


def _command(command: Command) -> None:
    name, arguments, options = command.call, command.arguments, command.options

    def run(*, json: bool = False, **given: Any) -> None:
        positional = [given.pop(argument) for argument in arguments]
        raise typer.Exit(
            _call(name, positional, {k: v for k, v in given.items() if v or v == ""}, json=json)
        )

    parameters = [
        *(
            _parameter(
                argument,
                Annotated[str, typer.Argument(help=about, metavar=argument.upper())],
                inspect.Parameter.empty,
            )
            for argument, about in arguments.items()
        ),
        *(_option(key, one) for key, one in in_help_order(options).items() if key != "con"),
    ]
    if options in REPAIRING:  # hidden flags, so that the call can say why it refuses them
        parameters += [
            _option(key, one, hidden=True)
            for key, one in AuditOptions.declared().items()
            if key in REASONS and key not in options.declared()
        ]
    if name != "serve":
        as_json = typer.Option("--json", help="Print one JSON object.", show_default=False)
        parameters.append(_parameter("json", Annotated[bool, as_json], False))
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    group, _, last = command.name.rpartition(" ")
    (_agent if group else app).command(last, help=command.help)(run)


def _call(name: str, arguments: list[str], options: dict[str, Any], *, json: bool) -> int:
    from dprevent.cli.next_step import next_steps
    from dprevent.cli.output import show, show_error
    from dprevent.cli.progress import progress

    if name == "serve":
        gc.enable()
    try:
        with progress(wanted=name != "serve" and not options.get("show_sql")):
            result = inspect.unwrap(getattr(dprevent, name))(*arguments, **options)
    except DpreventError as error:
        show_error(str(error))
        return 2
    except Exception as error:  # exit 1 means findings, so no failure may end with it
        show_error(f"Unexpected {type(error).__name__}: {error}")
        return 2
    if result is None:
        return 0
    try:
        show(result, next_steps(result, arguments, options), as_json=json)
    except OSError as error:
        show_error(f"The result could not be printed: {error.strerror}.")
        return 2
    return int(result.exit_code)


for _one in COMMANDS:
    _command(_one)
app.add_typer(_agent, name="agent")


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):  # clean up just as after Ctrl-C
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    ignore_closed_pipes()
    gc.disable()  # a run makes few objects, and scanning the imported ones is a tenth of a small run
    try:
        app(prog_name="dprevent")
    except SystemExit as done:  # all is written and tidied, so skip the interpreter's slow shutdown
        if not isinstance(done.code, int) or "pyspark" in sys.modules:
            raise
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with contextlib.suppress(OSError):  # the line that could not be written has said so
                stream.flush()
        os._exit(done.code)
