"""Bytes to text, for every kind of file that we read."""

from cstree_alg.errors import InputError


def decoded(raw: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    match = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None:
        raise InputError("This is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8.")
    return str(match)
