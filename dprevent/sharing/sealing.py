"""Key pairs and sealed files, in the age format."""

import re
from pathlib import Path
from typing import BinaryIO

import pyrage
from pyrage import x25519

from dprevent.errors import OptionError, TableError, flag
from dprevent.sharing.store import now


def checked_public_key(text: str) -> str:
    """No message repeats the text, which may be a secret key given by mistake."""
    try:
        return str(x25519.Recipient.from_str(text.strip()))
    except pyrage.RecipientError:
        raise OptionError(
            flag("public_key") + " must be the public half of a key pair, which starts with age1. "
            "The recipient gets it from `dprevent keygen`."
        ) from None


def write_key_pair(path: Path) -> str:
    """In the layout of `age-keygen`. Gives the public half."""
    identity = x25519.Identity.generate()
    path.write_text(f"# created: {now()}\n# public key: {identity.to_public()}\n{identity}\n")
    return str(identity.to_public())


def seal(plain: BinaryIO, sealed: BinaryIO, public_key: str) -> None:
    pyrage.encrypt_io(plain, sealed, [x25519.Recipient.from_str(public_key)])


def unseal(sealed: Path, plain: Path, key_file: Path) -> None:
    """After a failure `plain` may hold a part, so it must be a temporary file."""
    if not key_file.is_file():
        raise OptionError(
            flag("identity") + " must be the path of the file that `dprevent keygen` wrote."
        )
    try:
        texts = re.findall(rb"AGE-SECRET-KEY-1\w+", key_file.read_bytes())
        identities = [x25519.Identity.from_str(text.decode()) for text in texts]
    except pyrage.IdentityError:
        identities = []
    if not identities:
        raise OptionError(
            flag("identity") + f": {key_file} holds no secret key from `dprevent keygen`."
        )
    with sealed.open("rb") as source, plain.open("wb") as target:
        try:
            pyrage.decrypt_io(source, target, identities)
        except (pyrage.DecryptError, OSError) as error:
            if getattr(error, "errno", None):
                raise
            cause = (
                "was sealed for another key"
                if "matching keys" in str(error)
                else "is not a whole sealed release: it was cut short or altered"
            )
            raise TableError(f"{sealed} {cause}. Nothing was written.") from None
