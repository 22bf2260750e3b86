"""Which set-up commands the person has approved. As with direnv, that is kept in their home, where no clone reaches."""

import hashlib
import json
import os

from majordomus.files import write_atomically
from majordomus.git.checkout import Checkout
from majordomus.personal.places import data_folder


def is_approved(checkout: Checkout, commands: list[str]) -> bool:
    return os.path.isfile(_path(checkout, commands))


def approve(checkout: Checkout, commands: list[str]) -> None:
    path = _path(checkout, commands)
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    write_atomically(path, os.fsencode(f"{checkout.common_dir}\n"))


def _path(checkout: Checkout, commands: list[str]) -> str:
    digest = hashlib.sha256(json.dumps([checkout.common_dir, commands]).encode()).hexdigest()
    return f"{data_folder()}/approved/{digest}"
