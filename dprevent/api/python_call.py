"""What a call adds for Python callers. The command line runs the function beneath it."""

import functools
import inspect
import re
import textwrap
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import fields, is_dataclass, replace
from typing import Any, ParamSpec, TypeVar, cast

from dprevent.errors import DpreventError, Message
from dprevent.options.declarations import in_help_order
from dprevent.options.option import Options

Keywords = ParamSpec("Keywords")
Returned = TypeVar("Returned")
keeping_frames = ContextVar("keeping_frames", default=False)  # for `to_frame`


def python_call(
    options: Callable[Keywords, Options],
) -> Callable[[Callable[..., Returned]], Callable[Keywords, Returned]]:
    """Give a function a group of options as its keywords, for `help()` and for type checkers.

    Its errors and notes then name options by those keywords.
    """
    assert isinstance(options, type) and issubclass(options, Options)

    def decorate(function: Callable[..., Returned]) -> Callable[Keywords, Returned]:
        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Returned:
            token = keeping_frames.set(True)
            try:
                return cast(Returned, _with_keywords(function(*arguments, **keywords)))
            except DpreventError as error:
                error.args = (error.message.with_keywords(),)
                raise
            finally:
                keeping_frames.reset(token)

        call.__signature__ = _signature(function, options)  # type: ignore[attr-defined]
        call.__doc__ = f"{inspect.getdoc(function)}\n\nKeyword Args:\n{_meanings(options)}"
        return call

    return decorate


def _with_keywords(value: Any) -> Any:
    """A result, with keywords for the flags in each note or reason that it holds."""
    if isinstance(value, Message):
        return value.with_keywords()
    if type(value) is tuple:
        return tuple(map(_with_keywords, value))
    if is_dataclass(value) and not isinstance(value, type):
        parts = {one.name: _with_keywords(getattr(value, one.name)) for one in fields(value)}
        return replace(value, **parts)
    return value


def _signature(function: Callable[..., Any], options: type[Options]) -> inspect.Signature:
    own = inspect.signature(function)
    arguments = [one for one in own.parameters.values() if one.kind is not one.VAR_KEYWORD]
    keywords = [  # None stands for "not given", so that a config file's value holds
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=declared.accepts
        )
        for name, declared in in_help_order(options).items()
    ]
    return own.replace(parameters=arguments + keywords)


def _meanings(options: type[Options]) -> str:
    return "\n".join(
        textwrap.fill(
            f"{name}: {_in_python(declared.help)}",
            92,
            initial_indent=" " * 4,
            subsequent_indent=" " * 8,
        )
        for name, declared in in_help_order(options).items()
    )


def _in_python(help: str) -> str:
    """An option's help, without the words that only suit the command line."""
    help = re.sub(r"(?<= )--?([a-z][-a-z]*)", lambda flag: f"`{flag[1].replace('-', '_')}`", help)
    return re.sub(r"Repeat[^.]*\.", "One, or a list.", help).replace("SOURCE", "`source`")
