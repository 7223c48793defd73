# SPDX-License-Identifier: GPL-2.0
"""client.py patched|stock: the kernel's own YNL client, with our spec, agrees with the tool.

It runs in a guest, in the directory that tests/kernel/spec/unpack has filled, and prints TAP.
"""
import contextlib
import io
import json
import os
import re
import select
import signal
import socket
import subprocess
import sys
import textwrap
import time
import traceback
from collections.abc import Callable, Iterator
from datetime import datetime
from operator import itemgetter
from pathlib import Path
from typing import Any

import yaml  # type: ignore

Row = dict[str, Any]

AF_IB, SO_RCVBUFFORCE = 27, 33
IDS = {"ctx": "res-ctxn", "pd": "res-pdn", "cq": "res-cqn", "mr": "res-mrn", "qp": "res-lqpn",
       "srq": "res-srqn", "cm-id": "res-cm-idn"}
ALL = {"res-full": True, "res-diag": True}
# The tool's keys, where they are not the attribute's name without its prefix
KEYS = {"dev-index": "ifindex", "dev-name": "ifname", "port-index": "port", "ndev-name": "netdev",
        "res-usecnt": "users", "dev-dim": "adaptive-moderation", "dev-node-type": "node-type",
        "res-local-dma-lkey": "local_dma_lkey", "res-kern-name": "comm", "res-cm-idn": "cm-idn",
        "res-cm-event": "last-event", "res-errno": "truncated-errno",
        "res-mr-pinned": "mr-pinned", "res-heir-pid": "heir",
        "res-mr-pinned-peak": "mr-pinned-peak"}
TABLE_KEYS = {("ctx", "res-mrlen"): "mr-bytes", ("cm-id", "res-type"): "qp-type",
              ("cm-id", "res-qp-last-state"): "qp-state"}
# The enums that depend on the table, as the spec's text says
ENUMS = {("qp", "res-type"): "qp-type", ("qp", "res-state"): "qp-state",
         ("cm-id", "res-type"): "qp-type", ("cm-id", "res-state"): "cm-state",
         ("srq", "res-type"): "srq-type"}
# What the tool has no key for, or gives in words of its own
UNSHOWN = {"res-diag", "res-age", "ndev-index", "res-cm-link-type", "res-mr-access",
           "res-failed-type", "res-last-attr", "driver", "res-creator-sid", "res-cgroup-path"}
WORDS = {"ib-ca": "ca"}

PAGE = Path("Documentation/infiniband/resource_clients.rst").read_text()
EXAMPLES = {title: textwrap.dedent(code) for title, code in re.findall(
    r"^(\w.*)\n=+\n(?:(?!=+\n).*\n)*?\.\. code-block:: python\n((?:\n|  .*\n)+)", PAGE, re.M)}
SCOPE: dict[str, Any] = {}
# The parser in Python is slow under emulation.
yaml.SafeLoader = yaml.CSafeLoader
exec(EXAMPLES.pop("Opening a socket"), SCOPE)
ynl = SCOPE["ynl"]
# So an attribute that the spec lacks is an exception.
ynl.process_unknown = False
workloads: list[int] = []


def example(title: str) -> list[str]:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(EXAMPLES.pop(title), SCOPE)
    return output.getvalue().splitlines()


def same(got: Any, wanted: Any) -> None:
    assert got == wanted, f"{got} is not {wanted}"


def wait_for(condition: Callable[[], Any]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def start(steps: str) -> int:
    workloads.append(int(subprocess.check_output(["workload", *steps.split()]).split()[1]))
    return workloads[-1]


def stop(pid: int) -> None:
    workloads.remove(pid)
    os.kill(pid, signal.SIGKILL)
    wait_for(lambda: not os.path.exists(f"/proc/{pid}"))


def tool(*args: str) -> list[Row]:
    return list(json.loads(subprocess.check_output([os.environ["RDMA"], "-j", *args])))


def listed(command: str, mode: str, part: str, attrs: Row) -> None:
    """The spec names each of these for that command."""
    same(attrs.keys() - ynl.ops[command][mode][part]["attributes"], set())


def ask(command: str, mode: str, request: Row) -> Any:
    listed(command, mode, "request", request)
    answer = getattr(ynl, mode)(command, request)
    for reply in answer if mode == "dump" else [answer]:
        listed(command, mode, "reply", reply)
    return answer


def dump(table: str, request: Row) -> list[Row]:
    """Each row of a table, in the form of the reply to a lookup."""
    command, rows = f"res-{table}-get", []
    everywhere = table == "cm-id" and "res-full" in request
    for dev in [{}] if everywhere else [{"dev-index": d["dev-index"]} for d in DEVICES]:
        for reply in ask(command, "dump", dev | request):
            rows += [reply | row for row in reply.pop(f"res-{table}").get(f"res-{table}-entry", [])]
    for row in rows:
        listed(command, "do", "reply", row)
    return rows


def counts(summary: Row) -> Row:
    return {entry["res-summary-entry-name"]: entry["res-summary-entry-curr"]
            for entry in summary["res-summary-entry"]}


def address(table: str, key: str, raw: bytes) -> Row:
    family = int.from_bytes(raw[:2], sys.byteorder)
    ipv4 = family == socket.AF_INET
    host = socket.inet_ntop(*(socket.AF_INET, raw[4:8]) if ipv4 else (socket.AF_INET6, raw[8:24]))
    if table == "qp":
        return {key: host}
    if family == AF_IB:
        return {f"{key[:3]}-gid": host}
    return {f"{key[:3]}-ip": host, f"{key[:3]}-port": int.from_bytes(raw[2:4], "big")}


def as_shown(table: str, row: Row) -> Iterator[tuple[str, Any]]:
    """The keys and values that the tool must have for this row."""
    for name, value in row.items():
        key = KEYS.get(name) or re.sub("^res-(qp-|cm-|mr-)?", "", name)
        key = TABLE_KEYS.get((table, name), key)
        if name in UNSHOWN or (key == "last-state" and "res-state" in row):
            continue
        if (table, name) in ENUMS:
            yield key, ynl.consts[ENUMS[table, name]].entries_by_val[value].name
        elif name == "res-summary":
            yield from counts(value).items()
        elif name == "res-qp":
            runs = [(e.get("min-range", e.get("res-lqpn")), e.get("max-range"))
                    for e in value.get("res-qp-entry", [])]
            if runs:
                yield "lqpn", [f"{first}-{last}" if last else str(first) for first, last in runs]
        elif name.endswith("key") or name == "res-iova":
            yield key, f"{value:x}"
        elif name.endswith("-addr"):
            yield from address(table, key, value).items()
        elif name == "res-creator-comm":
            yield "comm" if "res-pid" in row else key, value.rstrip(b"\0").decode()
        elif name == "ndev-name":
            yield key, value.rstrip(b"\0").decode()
        else:
            yield key, WORDS.get(value, value)


def plain(value: Any) -> str:
    return str(int(value) if isinstance(value, bool) else value).lower().replace("_", "-")


def agree(table: str, rows: list[Row], shown: list[Row]) -> None:
    same(len(rows), len(shown))
    assert rows, "there is no row"
    for row, theirs in zip(rows, shown):
        wrong = {key: value for key, value in as_shown(table, row)
                 if plain(value) != plain(theirs.get(key))}
        assert not wrong, f"the tool lacks {wrong} in {theirs}"


def table_agrees(table: str, request: Row) -> None:
    rows = sorted(dump(table, request), key=lambda row: (row.get("dev-index", -1), row[IDS[table]]))
    shown = tool("-d", "res", "show", table.replace("-", "_"))
    agree(table, rows, sorted(shown, key=lambda row: (row.get("ifindex", -1), row[IDS[table][4:]])))


def lookups_agree() -> None:
    for table, id_name in IDS.items():
        for row in dump(table, ALL)[-2:]:
            request = {name: row[name] for name in ("dev-index", id_name) if name in row}
            found = ask(f"res-{table}-get", "do", request | ALL)
            same(found | {"res-age": 0}, row | {"res-age": 0})


def summary_agrees() -> None:
    same([{"ifindex": d["dev-index"], "ifname": d["dev-name"]} | counts(d["res-summary"])
          for d in ask("res-get", "dump", {})], tool("res", "show"))


def counters_agree() -> None:
    dev = {"dev-index": DEVICES[0]["dev-index"]}
    entries = ask("stat-get", "do", dev | {"port-index": 1})["stat-hwcounters"]
    shown = tool("stat", "show", "link", f"{DEVICES[0]['dev-name']}/1")[0]
    same([entry["stat-hwcounter-entry-name"] for entry in entries["stat-hwcounter-entry"]],
         [key for key in shown if key not in ("ifindex", "ifname", "port")])
    replies = ask("stat-get", "dump", dev | {"stat-res": ynl.attr_sets["nldev"]["res-mr"].value})
    same([row["res-mrn"] for reply in replies for row in reply["res-mr"]["res-mr-entry"]],
         [row["mrn"] for row in tool("res", "show", "mr", "dev", DEVICES[0]["dev-name"])])


def filter_agrees() -> None:
    subnet = {"addr": socket.inet_pton(socket.AF_INET6, "::ffff:192.0.2.0").hex(), "len": 120}
    rows = dump("cm-id", ALL | {"res-short-addrs": True, "res-filter": {
        "addr": [subnet], "port": [{"first": 7600, "last": 7609}],
        "phase": ["established", "listening"]}})
    agree("cm-id", rows, tool("-d", "res", "show", "cm_id", "addr", "192.0.2.0/24",
                              "port", "7600-7609", "phase", "established,listening"))
    same({len(row["res-src-addr"]) for row in rows}, {16})


def in_poll(pid: int) -> bool:
    """It is in select(), pselect() or ppoll()."""
    return Path(f"/proc/{pid}/syscall").read_text().split()[0] in ("23", "270", "271")


def events_of(comm: str) -> list[Row]:
    ynl.check_ntf()
    return [event for event in getattr(ynl.async_msg_queue, "queue", ynl.async_msg_queue)
            if event["msg"].get("res-creator-comm") == comm.encode() + b"\0"]


def events_agree() -> None:
    log = Path("/tmp/spec-events")
    with log.open("w") as output:
        monitor = subprocess.Popen([os.environ["RDMA"], "-j", "res", "monitor"], stdout=output)
    try:
        wait_for(lambda: in_poll(monitor.pid))
        ynl.sock.setsockopt(socket.SOL_SOCKET, SO_RCVBUFFORCE, 4 << 20)
        same(ask("monitor", "do", {"res-event-tables": list(IDS)}), {"res-event-tables": set(IDS)})
        stop(start("name prüfer open rxe0 objects listen 192.0.2.1 7620 reject 192.0.2.1 7620 "
                   "setuid 1000 memlock 8192"))
        monitor.terminate()
        same(monitor.wait(), 0)
        shown = [json.loads(line) for line in log.read_text().splitlines() if "prüfer" in line]
        wait_for(lambda: len(events_of("prüfer")) >= len(shown))
        events = events_of("prüfer")
    finally:
        monitor.kill()
    same({e["msg"]["res-event"] for e in events}, set(ynl.consts["res-event"].entries))
    for table in IDS:
        rows = [e["msg"] for e in events if e["name"] == f"res-{table}-ntf"]
        theirs = [row for row in shown if row["table"] == table.replace("-", "_")]
        # Two CPUs may tell two listeners of two objects in either order.
        rows.sort(key=itemgetter(IDS[table]))
        theirs.sort(key=itemgetter(IDS[table][4:]))
        for row, other in zip(rows, theirs):
            listed(f"res-{table}-get", "do", "reply", row)
            when = datetime.fromisoformat(other["time"]).timestamp()
            assert abs(row.pop("res-event-time") / 1e9 - when) < 10
        agree(table, rows, theirs)


def page_follows_events() -> None:
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.dup2(writer, sys.stdout.fileno())
            exec(EXAMPLES["Following events"], SCOPE)
        finally:
            traceback.print_exc()
            os._exit(1)
    os.close(writer)
    try:
        wait_for(lambda: in_poll(child))
        pid = start("name läufer open rxe0 lose-peer 192.0.2.9 knock 2001:db8::1 7630 1")
        text = ""
        for line in f"{pid} 192.0.2.9 retry-exceeded\n", f"{pid} 2001:db8::1 no-listener\n":
            while line not in text:
                more = select.select([reader], [], [], 60)[0] and os.read(reader, 4096)
                assert more, f"{text!r} lacks {line!r}"
                text += more.decode()
    finally:
        del EXAMPLES["Following events"]
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def page_finds_the_leak() -> None:
    leaks = tool("-d", "res", "show", "ctx", "owner", "exited")
    same(example("Reading a table"), [f"rxe0 {leaks[0]['ctxn']} {leaks[0]['mr-pinned']}"])


def page_finds_features(has: bool) -> None:
    same(example("Asking what the kernel has"),
         [f"{name}: {has}" for name in ("every cm_id", "diagnosis", "events")])
    if "res-feature" in ynl.consts:
        features = set(ynl.consts["res-feature"].entries) - {"released-attrs"}
        same(example("The features of this kernel"), [" ".join(sorted(features)) if has else ""])


def check(title: str, test: Callable[..., None], *args: Any) -> None:
    titles.append(title)
    try:
        test(*args)
        print(f"ok {len(titles)} {title}", flush=True)
    except Exception:
        print(textwrap.indent(traceback.format_exc(), "# "), end="")
        print(f"not ok {len(titles)} {title}", flush=True)
    # The next test must find no listener, and no rest of a dump.
    ynl.sock.close()
    ynl.sock = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, ynl["protonum"])


titles: list[str] = []
PATCHED = sys.argv[1] == "patched"
DEVICES = ask("res-get", "dump", {})
try:
    start("open rxe0 objects odd-objects listen 192.0.2.1 7600 establish 192.0.2.1 7600")
    start("open siw0 objects listen 2001:db8:1::1 7601 establish 2001:db8:1::1 7601")
    if PATCHED:
        start("idle listen 192.0.2.1 7610 reject 192.0.2.1 7610 open rxe0 lose-peer 192.0.2.9")
        start("name träger open rxe0 setuid 1000 memlock 8192 orphan heir")
    check("the summary is the tool's", summary_agrees)
    for name in IDS:
        check(f"the {name} table is the tool's", table_agrees, name, ALL if PATCHED else {})
    check("the page tells which features there are", page_finds_features, PATCHED)
    if PATCHED:
        check("a lookup gives the row of the dump", lookups_agree)
        check("the counters are the tool's", counters_agree)
        check("a filter leaves the rows that the tool's does", filter_agrees)
        check("the page's dump finds a leak", page_finds_the_leak)
        check("the page's monitor reports failures", page_follows_events)
        check("the events of each table are the tool's", events_agree)
        check("the page has no other example", same, EXAMPLES, {})
finally:
    while workloads:
        stop(workloads[0])
print(f"1..{len(titles)}")
