"""The study's secret key."""

import hashlib
import os
import re
from pathlib import Path

from core.errors import InputError
from core.files.reading import read_text

FILE_NAME = "secret.key"


def read_key(path: Path) -> bytes:
    if not path.exists():
        raise InputError(f"{path} is missing, and the study's data cannot be read without it. Put your copy back.")
    text = read_text(path).strip()
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text):
        raise InputError(f"{path} is damaged: it should be 64 hexadecimal digits. Put your copy back.")
    return bytes.fromhex(text)


def create_key(path: Path, key: bytes) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(key.hex() + "\n")
        file.flush()
        os.fsync(file.fileno())


def fingerprint(key: bytes) -> str:
    return hashlib.sha256(b"fingerprint" + key).hexdigest()[:16]
