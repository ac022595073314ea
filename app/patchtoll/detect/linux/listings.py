"""Saved listings of the vulnerabilities folder, as grep, head and tail print them."""

import re

from patchtoll.catalogue.flaws import known_flaws
from patchtoll.detect.linux.status import STATUS_HEAD, parse_status
from patchtoll.model.system import Protection

_WITH_FOLDER = re.compile(r"/vulnerabilities/+([a-z0-9_]+)(?: *:| <==\n| ) *([A-Z].*)")
_BARE = re.compile(rf"^ *(?:==> )?(?:\./)?([a-z0-9_]+)(?: *:| <==\n| ) *({STATUS_HEAD}.*)", re.M)


def parse_listing(text: str) -> list[Protection]:
    bare = _BARE.findall(text)
    # Without the folder's name, it takes one familiar flaw to show what the lines are.
    if not any(name in known_flaws() for name, status in bare):
        bare = []
    return [parse_status(name, status) for name, status in (*_WITH_FOLDER.findall(text), *bare)]
