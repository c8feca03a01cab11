"""Keys as users give them. No message here repeats any part of a key."""

import re
from pathlib import Path

from amaranth_src import ChoiceError

MAX_KEY_FILE_BYTES = 1024


def key_from_hex(text: str, size: int, option: str = "--key") -> bytes:
    """Bytes in order, as OpenSSL's `hexkey`. `0x`, spaces, colons and commas are passed over."""
    digits = re.sub(r"\b0[xX]|[\s:,_-]", "", text)
    wanted = f"{option} must be {size} bytes, as {2 * size} hexadecimal digits"
    if not re.fullmatch("[0-9a-fA-F]*", digits):
        raise ChoiceError(f"{wanted}, but it has other characters")
    if len(digits) != 2 * size:
        raise ChoiceError(f"{wanted}, but it has {len(digits)}")
    return bytes.fromhex(digits)


def key_from_file(path: Path, size: int) -> bytes:
    """A file of exactly the key's bytes, or of its hexadecimal digits."""
    with path.open("rb") as file:
        content = file.read(MAX_KEY_FILE_BYTES)
    if len(content) == size:
        if re.fullmatch(rb"[0-9a-fA-F]+\s*", content):
            raise ChoiceError(
                f"{path} could be {size} raw bytes or too few hexadecimal digits;"
                f" write the key as {2 * size} digits"
            )
        return content
    text = content.decode("utf-8-sig", errors="replace")
    return key_from_hex(text, size, f"{path} is not {size} raw bytes, so it")
