"""The default number of workers under a container's limits."""

import os

import pytest

from meant.cli.runner import resources

GIB = str(1 << 30)


@pytest.mark.parametrize(
    ("membership", "files", "expected_count"),
    [
        ("", {}, 64),
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 64),
        ("0::/", {"cpu.max": "200000 100000\n"}, 2),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("0::/pod/job", {"pod/cpu.max": "250000 100000", "pod/job/cpu.max": "max 100000"}, 3),
        ("0::/", {"memory.max": GIB}, 3),
        ("0::/", {"memory.max": "1000000"}, 1),
        ("3:cpu,cpuacct:/docker/a", {"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
        ("4:memory:/a\n0::/", {"memory/a/memory.limit_in_bytes": GIB}, 3),
    ],
)
def test_cgroup_limits(tree, monkeypatch, membership, files, expected_count):
    root = tree({"membership": membership, **files})
    monkeypatch.setattr(resources, "_CGROUP_MOUNT", root)
    monkeypatch.setattr(resources, "_CGROUP_MEMBERSHIP", root / "membership")
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(64), raising=False)
    monkeypatch.setattr(os, "sysconf", lambda name: 1 << 20, raising=False)
    assert resources.get_max_workers() == expected_count
