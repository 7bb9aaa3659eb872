"""Keys, each derived from one secret for one purpose."""

import hmac
import json
import os
from pathlib import Path

from dprevent.errors import OptionError, flag


def derive(secret: bytes, *purpose: str, digest: str = "sha256") -> bytes:
    return hmac.digest(secret, json.dumps(purpose).encode(), digest)


def read_secret(path: Path | None) -> bytes:
    """The file's contents, or else a fresh secret."""
    if path is None:
        return os.urandom(32)
    if not path.is_file():
        raise OptionError(flag("secret") + " must be the path of a file that holds the secret.")
    if not (secret := path.read_bytes().strip()):
        raise OptionError(flag("secret") + f": {path} is empty. Fill it with random characters.")
    return secret
