#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""holds.py RESULTS: the longest hold of five of our spinlocks, at two sizes."""

import sys
from pathlib import Path

from report import Lock, lock_stat

SIZES = (200, 2000)
TARGET = 1.3
NAMED = {
    "A QP's record": "&priv->lock",
    "A cm_id's phase": "&(&cm->lock)->lock",
    "The cm_ids of a file": "&file->ctx_lock",
}


def read(path: Path) -> dict[str, Lock]:
    """Of two classes that share a name, this keeps the one with the longer hold."""
    return dict(sorted(lock_stat(path.read_text()), key=lambda pair: pair[1].longest))


def samples(results: Path, size: int, command: str) -> list[dict[str, Lock]]:
    return [read(path) for path in results.glob(f"stat-{size}-*-{command}")]


def busiest_xarray(results: Path, command: str) -> str:
    """Lockdep only numbers the XArrays. A dump takes the lock of its table for each row."""
    locks = samples(results, SIZES[-1], command)[0]
    return max((name for name in locks if "xa_lock" in name), key=lambda name: locks[name].taken)


def longest(results: Path, size: int, name: str) -> tuple[float, str]:
    """In instructions, with the command. An interrupt adds to a hold, so take the best round."""
    commands = {path.name.split("-")[-1] for path in results.glob("stat-*")}
    return max((min(locks.get(name, Lock()).longest for locks in samples(results, size, command))
                * 1000, command) for command in commands)


def report(results: Path) -> None:
    names = {
        "A device's tables": busiest_xarray(results, "pds"),
        "The table of cm_ids": busiest_xarray(results, "cm_ids"),
        **NAMED,
    }
    print(f"| Lock of | {SIZES[0]:,} contexts | {SIZES[1]:,} | Growth | Target | Result |")
    print("| --- " * 6 + "|")
    for title, name in names.items():
        (small, first), (large, second) = (longest(results, size, name) for size in SIZES)
        if not small:
            sys.exit(f"error: {name} was never taken")
        print(f"| {title} | {small:,.0f} ({first}) | {large:,.0f} ({second}) "
              f"| {large / small:.2f}× | ≤ {TARGET}× "
              f"| {'met' if large <= TARGET * small else 'missed'} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    report(Path(sys.argv[1]))
