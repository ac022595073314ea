"""The one place that picks this system's reader."""

import sys

if sys.platform == "win32":
    from patchtoll.detect.conditions import windows as reader
elif sys.platform == "darwin":
    from patchtoll.detect.conditions import macos as reader
else:
    from patchtoll.detect.conditions import linux as reader

__all__ = ["reader"]
