import re
from pathlib import Path

import patchtoll


def test_no_pattern_repeats_a_group_possessively():
    """Debian 12's Python 3.11.2 mismatches those; an atomic group does the same job."""
    sources = Path(patchtoll.__file__).parent.rglob("*.py")
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert [file.name for file in sources if possessive.search(file.read_text("utf-8"))] == []
