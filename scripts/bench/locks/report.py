#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""report.py RESULTS: the locks that the series adds, beside stock's machine-wide ones."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

WORKS = {
    "bind": "Create, bind and destroy a cm_id",
    "connect": "Connect and disconnect",
    "verbs": "Create and destroy a PD, an MR and a QP",
}
# So often in a cycle, a lock is part of the work and not of the background.
OFTEN = 0.5
STOCK_ROWS = 3


@dataclass
class Lock:
    """Times are in microseconds."""
    taken: float = 0
    contended: float = 0
    waited: float = 0
    held: float = 0
    longest: float = 0


def lock_stat(text: str) -> Iterator[tuple[str, Lock]]:
    """The classes in the text of /proc/lock_stat."""
    for name, numbers in re.findall(r"^ *(\S.*):((?: *[-\d.]+){12})$", text, re.M):
        column = [float(number) for number in numbers.split()]
        yield name, Lock(taken=column[7], contended=column[1], waited=column[4], held=column[10],
                         longest=column[9])


class Run:
    """All rounds of one kind of work on one side. Classes that share a name are summed."""

    def __init__(self, results: Path, work: str, side: str) -> None:
        self.locks: dict[str, Lock] = defaultdict(Lock)
        self.cycles = self.busy = 0.0
        self.data = set(re.findall(r"^\w+ [bBdD] (\w+)", (results / f"symbols-{side}").read_text(),
                                   re.M))
        for path in sorted(results.glob(f"{work}-{side}-*")):
            self.add(path)

    def add(self, path: Path) -> None:
        head, text = path.read_text().split("\n", 1)
        cycles, _, busy = map(float, head.split())
        if "lock debugging disabled" in text or "holdtime-avg" not in text or not cycles:
            sys.exit(f"error: {path} has no figures")
        self.cycles += cycles
        self.busy += busy * 1e6
        for name, more in lock_stat(text):
            lock = self.locks[re.sub(r"(#\d*)?(/\d)?(-[RW])?$", "", name)]
            lock.contended += more.contended
            lock.waited += more.waited
            lock.taken += more.taken
            lock.longest = max(lock.longest, more.longest)
            lock.held += more.held

    def per_cycle(self, name: str) -> float:
        return self.locks.get(name, Lock()).taken / self.cycles

    def is_global(self, name: str) -> bool:
        """Whether it is a variable, or a member of one."""
        match = re.fullmatch(r"[&(]*(\w+)\)?(\.[\w.]+\)?(->xa_lock)?)?", name)
        return match is not None and match[1] in self.data


def rate_in(path: Path) -> float:
    cycles, seconds, _ = map(float, path.read_text().split())
    return cycles / seconds


def row(name: str, side: str, timed: Run, counted: Run) -> str:
    lock, exact = timed.locks[name], counted.locks[name]
    cells = [
        f"`{name}`", side, "yes" if timed.is_global(name) else "",
        f"{counted.per_cycle(name):.1f}", f"{lock.taken:,.0f}", f"{lock.contended:,.0f}",
        f"{lock.waited / timed.busy:.2%}", f"{lock.held / timed.busy:.2%}",
        f"{lock.longest:,.0f}", f"{exact.held / counted.busy:.2%}",
    ]
    return f"| {' | '.join(cells)} |"


def report(results: Path, work: str) -> None:
    timed, counted = ({side: Run(results / clock, work, side) for side in ("stock", "patched")}
                      for clock in ("time", "instructions"))
    stock, patched = counted["stock"], counted["patched"]

    print(f"\n### {WORKS[work]}\n")
    for side in timed:
        rates = sorted(map(rate_in, (results / "rate").glob(f"{work}-{side}-*")))
        print(f"- {side}: {median(rates):,.0f} cycles a second without lockdep, from "
              f"{rates[0]:,.0f} to {rates[-1]:,.0f}")
    print("\n| Lock | Side | Machine-wide | In a cycle | Taken | Contended | Waited | Held "
          "| Longest hold, µs | Held, by instructions |\n" + "|---" * 10 + "|")

    added = [name for name in patched.locks
             if patched.per_cycle(name) >= OFTEN > stock.per_cycle(name)]
    # Of stock's own locks, only a machine-wide one could make the series scale worse.
    busier = [name for name in patched.locks if name not in added and patched.is_global(name) and
              patched.per_cycle(name) >= stock.per_cycle(name) + OFTEN]
    for name in sorted(added, key=lambda name: (not patched.is_global(name), name)):
        print(row(name, "only patched", timed["patched"], patched))

    shared = [name for name in stock.locks
              if stock.is_global(name) and stock.per_cycle(name) >= OFTEN]
    shared.sort(key=lambda name: (timed["stock"].locks[name].waited, stock.locks[name].held),
                reverse=True)
    for name in dict.fromkeys(busier + shared[:STOCK_ROWS]):
        for side in timed:
            print(row(name, side, timed[side], counted[side]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("Waited and Held are shares of the time for which the guest's CPUs were busy.")
    for kind in WORKS:
        report(Path(sys.argv[1]), kind)
