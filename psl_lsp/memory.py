"""How much memory this process can still get."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

# For both versions of Linux's control groups: the mount, the files with the limit and the use, and the statistics of
# the file cache, which counts as used but gives way.
_CONTROLLERS = {
    "": ("sys/fs/cgroup", "memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": (
        "sys/fs/cgroup/memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}


def available_memory() -> int:
    """In bytes: what the machine has free, or less if the process or its container is capped."""
    rooms = [int(psutil.virtual_memory().available), *room_in_control_groups(Path("/"))]
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        cap = process.rlimit(psutil.RLIMIT_AS)[0]
        if cap != psutil.RLIM_INFINITY:
            rooms.append(cap - process.memory_info().vms)
    return max(min(rooms), 0)


def room_in_control_groups(root: Path) -> Iterator[int]:
    """Containers and job schedulers cap these groups. A process that goes past such a cap is killed without a word."""
    memberships = ""
    with suppress(OSError):
        memberships = (root / "proc/self/cgroup").read_text("utf-8", "surrogateescape")
    for _, controller, name in (line.split(":", 2) for line in memberships.splitlines()):
        if controller not in _CONTROLLERS:
            continue
        mount, limit, use, cache = _CONTROLLERS[controller]
        group = PurePosixPath(name.lstrip("/"))
        for folder in (root / mount / part for part in (group, *group.parents)):
            # A container sees only some of the folders, and a group without a limit has `max`.
            with suppress(OSError, ValueError):
                room = int((folder / limit).read_bytes()) - int((folder / use).read_bytes())
                statistics = map(str.split, (folder / "memory.stat").read_text("ascii").splitlines())
                yield room + sum(int(size) for key, size in statistics if key in cache)
