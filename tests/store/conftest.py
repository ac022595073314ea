import os
from pathlib import Path

import pytest


@pytest.fixture
def forbid(monkeypatch):
    """Makes a file or folder unreadable, which permissions cannot do for root or on Windows."""
    forbidden = set()

    def guarded(real):
        def call(path, *arguments, **options):
            if not isinstance(path, int) and Path(path) in forbidden:
                raise PermissionError(13, "Permission denied")
            return real(path, *arguments, **options)

        return call

    monkeypatch.setattr(Path, "open", guarded(Path.open))
    monkeypatch.setattr(os, "scandir", guarded(os.scandir))
    return forbidden
