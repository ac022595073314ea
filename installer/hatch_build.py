"""The build hook: compiles the runners and the translations into the package."""

import platform
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).parent))

import build_runners
import translations


def _platform_tag() -> str:
    """The runners need no Python ABI, only the oldest system that they are built for."""
    arm = platform.machine().lower() in ("arm64", "aarch64")
    if sys.platform == "win32":
        return "win_arm64" if "ARM64" in sys.version else "win_amd64"
    if sys.platform == "darwin":
        return f"macosx_13_0_{'arm64' if arm else 'x86_64'}"
    return f"manylinux_2_17_{'aarch64' if arm else 'x86_64'}"


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        runners = build_runners.build(root / "app/patchtoll/bin")
        translations.compile_all()
        if version == "editable":
            return
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{_platform_tag()}"
        included = build_data["force_include"]
        for runner in runners:
            included[str(runner)] = f"patchtoll/bin/{runner.name}"
        for file in (root / "resources").rglob("*"):
            if file.is_file() and file.suffix not in (".po", ".pot"):
                included[str(file)] = f"patchtoll/{file.relative_to(root).as_posix()}"
