"""How many worker processes fit in the available CPUs and memory, including a container's cgroup limits."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_MAIN_PROCESS_BYTES = 400 << 20
_WORKER_BYTES = 200 << 20
"""A worker's private memory, with a margin for long files."""
_CGROUP_MOUNT = Path("/sys/fs/cgroup")
_CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")


def _read_text(path: Path) -> str:
    with suppress(OSError):
        return os.fsdecode(path.read_bytes())
    return ""


def _iter_cgroup_directories(controller: str) -> Iterator[Path]:
    """Yield this process's cgroup for `controller` and its ancestors, whose limits all apply.

    A container without a cgroup namespace has its own cgroup at the mount point, so only that one exists.
    """
    for line in _read_text(_CGROUP_MEMBERSHIP).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):  # Version 2 has an empty list.
            mount = _CGROUP_MOUNT / controller if controllers else _CGROUP_MOUNT
            relative_path = Path(name.lstrip("/"))
            yield from (mount / path for path in (relative_path, *relative_path.parents))


def _read_limits(directory: Path, *filenames: str) -> list[int]:
    """Return the numbers in the files. "max" and -1, which mean no limit, are omitted."""
    fields = (field for filename in filenames for field in _read_text(directory / filename).split())
    return [int(field) for field in fields if field.isdecimal()]


def _iter_process_limits() -> Iterator[int]:
    yield len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    memory_limits = []
    if sys.platform != "win32":
        memory_limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for directory in _iter_cgroup_directories("cpu"):
        match _read_limits(directory, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                yield math.ceil(quota / period)
    for directory in _iter_cgroup_directories("memory"):
        memory_limits += _read_limits(directory, "memory.max", "memory.high", "memory.limit_in_bytes")
    yield from ((limit - _MAIN_PROCESS_BYTES) // _WORKER_BYTES for limit in memory_limits)


def get_max_workers() -> int:
    """Return the default for `--jobs`, which is at least 1."""
    return max(1, min(_iter_process_limits()))
