"""The volume that holds a folder."""

import os
import shutil
import sys
from pathlib import Path

import psutil

from patchtoll.detect.conditions.platform import reader
from patchtoll.model.conditions import Volume

_IN_MEMORY = ("tmpfs", "ramfs")


def describe_volume(path: Path) -> Volume:
    """The folder need not exist yet."""
    try:
        resolved = path.resolve()
        folder = next((each for each in (resolved, *resolved.parents) if each.exists()), resolved)
        space = shutil.disk_usage(folder)
        device, file_system = _mount_of(folder)
        drive = reader.drive(folder, device)
    except OSError:
        return Volume()
    usable = space.used + space.free
    return Volume(
        file_system=file_system,
        device=drive.device,
        medium="memory" if file_system in _IN_MEMORY else drive.medium,
        scheduler=drive.scheduler,
        free_bytes=space.free,
        used_share=round(space.used / usable, 3) if usable else None,
    )


def _mount_of(folder: Path) -> tuple[str | None, str | None]:
    if sys.platform == "win32":
        return reader.mount_of(folder)
    mounts = psutil.disk_partitions(all=True)
    holding = [mount for mount in mounts if folder.is_relative_to(mount.mountpoint)]
    if psutil.MACOS:  # /Users is a firmlink into the data volume, so paths mislead
        device = folder.stat().st_dev
        local = (mount for mount in mounts if mount.device.startswith("/dev/"))
        holding = [
            mount for mount in local if os.lstat(mount.mountpoint).st_dev == device
        ] or holding
    if not holding:
        return None, None
    # Of two mounts on one folder, the later hides the earlier.
    mount = max(reversed(holding), key=lambda mount: len(mount.mountpoint))
    return mount.device, mount.fstype.lower() or None
