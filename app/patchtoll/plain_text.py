"""Keeping other people's text harmless."""

import re

# Control characters steer terminals and break XML; lone surrogates cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(re.sub(r"[\r\n\t]+", " ", text))


def given_name(text: str | None) -> str | None:
    """A label or a name as it is stored: None if it is blank."""
    return one_line(text or "").strip() or None
