"""The command line: parse, call, print."""

from dprevent.cli.app import app, main

__all__ = ["app", "main"]
