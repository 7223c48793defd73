# SPDX-License-Identifier: GPL-2.0
"""fields.py RDMA MANUAL TABLE: every field of the table filters, sorts, and is in the help and
the man page. RDMA answers from tests/tool/rows. Prints what is wrong, and then fails."""

import ipaddress
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

Row = dict[str, Any]
RDMA, MANUAL, TABLE = sys.argv[1:]
# Where JSON has the value of a field that it does not print under that name
ELSEWHERE = {"dev": "ifname", "link": "ifname", "addr": "src-addr"}
if TABLE == "cm_id":
    ELSEWHERE["port"] = "src-port"
if TABLE == "holders":
    ELSEWHERE = {"link": "dev"}
if TABLE == "usage":
    ELSEWHERE = {}
GROUPING = {"pid": "pid", "comm": "pid", "creator-pid": "pid", "creator-comm": "pid",
            "uid": "uid", "dev": "dev", "job": "job", "module": "job"}
# Not printed in every row that has it
PARTLY_PRINTED = {"comm", "cgroup-id", "addr", "port"}
# These take several hosts or traffic, and have tests in tool-snapshots.sh and tests/incidents.
NOT_FAKED = {"host", "tx-pps", "rx-pps", "tx-rate", "rx-rate", "peer", "peer-pid", "peer-comm",
             "peer-state"}
HELP = subprocess.check_output([RDMA, "res", "show", TABLE, "help"], text=True)
WITH_S = re.findall(r"^  (\S+) +-s ", HELP, re.M)


def ask(commands: list[str], options: str = "-dd") -> list[list[Row]]:
    batch = "".join(f"res show {TABLE} {command}\n" for command in commands)
    done = subprocess.run([RDMA, "-j", options, "-f", "-b", "-"], input=batch, text=True,
                          capture_output=True)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    if len(answers) != len(commands):
        sys.exit(f"{batch}{done.stderr}")
    return answers


def help_fields() -> dict[str, str]:
    """What each takes."""
    listing = HELP.partition("VALUES\n")[2].partition("\n\n")[0]
    return dict(re.findall(r"^  (\S+) +\S+ +(.*)", listing, re.M))


def manual_fields() -> set[str]:
    with open(MANUAL) as file:
        sections = re.findall(r"^\.SS (.*?)\n(.*?)(?=^\.S[SH] )", file.read(), re.M | re.S)
    titles = {TABLE} if TABLE in ("holders", "usage") else {TABLE, "All tables of objects"}
    heads = [head for title, text in sections if title in titles
             for head in re.findall(r"^\.TP\n\.BR? (.*)", text, re.M)]
    return set(re.findall(r"[\w-]+", " ".join(heads)))


def has_port(name: str) -> bool:
    return name.endswith("addr") and TABLE == "cm_id"


def as_filter(name: str, value: Any) -> str:
    """The value as JSON prints it."""
    if isinstance(value, bool):
        return ["false", "true", "off", "on"][value + 2 * (name == "adaptive-moderation")]
    if isinstance(value, list):
        return str(value[0]["pid"] if isinstance(value[0], dict) else value[0])
    return f"'{value}'"


def rank(name: str, takes: str, value: Any) -> Any:
    """Goes up along a sorted table."""
    if isinstance(value, list):
        return -int(value[0].split("-")[0]) if name == "lqpn" else -len(value)
    if takes == "ADDRESS":
        host = ipaddress.ip_address(value.rsplit(":", 1)[0] if has_port(name) else value)
        return host.version, int(host)
    if isinstance(value, str) and takes == "NUMBER":
        return -int(value, 16)
    return -value if isinstance(value, int) else value


def identity(row: Row) -> str:
    """An SRQ lists only the QPs that a filter asks for."""
    return json.dumps({key: row[key] for key in row if (TABLE, key) != ("srq", "lqpn")})


def sort_faults(name: str, takes: str, key: str, rows: list[Row], got: list[Row]) -> Iterator[str]:
    ranks = [rank(name, takes, row[key]) for row in got if key in row]
    if sorted(map(identity, got)) != sorted(map(identity, rows)):
        yield f"sort {name} changes the rows"
    elif ranks != sorted(ranks):
        yield f"sort {name} gives {[row.get(key) for row in got]}"


def filter_faults(name: str, key: str, rows: list[Row], value: Any,
                  matching: list[Row], others: list[Row]) -> Iterator[str]:
    command = f"{name} {as_filter(name, value)}"
    taken, left = set(map(identity, matching)), set(map(identity, others))
    for row in rows:
        has_it, is_taken = row.get(key) == value, identity(row) in taken
        if name.endswith("holders"):
            has_it = value[0]["pid"] in [holder["pid"] for holder in row.get(key, [])]
        if name == "access":
            has_it = value[0] in row.get(key, [])
        may_have_it = (row.get("truncated") and key not in row or name in PARTLY_PRINTED or
                       name == "lqpn" and row.get("truncated") or row.get("via") == "socket")
        if has_it != is_taken and (has_it or not may_have_it):
            yield f"{command} {'takes' if is_taken else 'misses'} {row}"
        if is_taken and identity(row) in left and not may_have_it:
            yield f"both {command} and its negation take {row}"
    if len(taken) == len(rows) or not left:
        yield f"{command} tells no rows apart"


def field_faults(name: str, takes: str) -> Iterator[str]:
    key = ELSEWHERE.get(name, name)
    # A filter on cm-idn brings the wildcard listener itself, which others can too.
    base = {"usage": f"by {GROUPING.get(name, 'cgroup')}", "cm_id": "cm-idn 0-"}.get(TABLE, "")
    options = "-dds" if name in WITH_S else "-dd"
    rows, ordered = ask([base, f"{base} sort {name}"], options)
    yield from sort_faults(name, takes, key, rows, ordered)

    values = [row[key] for row in rows if row.get(key, []) != []]
    if not values:
        yield f"no row of tests/tool/rows has {name}"
        return
    value = min(values, key=values.count)
    chosen = f"{name} {as_filter(name, value)}"
    matching, others = ask([chosen if name == "cm-idn" else f"{base} {chosen}",
                            f"{base} not {chosen}"], options)
    yield from filter_faults(name, key, rows, value, matching, others)


def faults() -> Iterator[str]:
    fields = help_fields()
    if len(fields) < 10:
        yield f"the help has only {fields}"
    for name in set(fields) - manual_fields():
        yield f"the man page lacks {name}"
    for name in {key for row in ask([""])[0] for key in row} - set(fields):
        yield f"the help lacks {name}"
    for name, takes in fields.items():
        if name not in NOT_FAKED:
            yield from field_faults(name, takes)


found = "\n".join(faults())
sys.exit(found or 0)
