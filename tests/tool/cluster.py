# SPDX-License-Identifier: GPL-2.0
"""cluster.py DIR HOSTS QPS [FAULT]: write the snapshots of a job in which each host has that
many QPs, spread over the other hosts. A fault is one of node1's, and FAULTS lists them."""

import json
import sys
from pathlib import Path

DIR, HOSTS, QPS = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
FAULT = sys.argv[4] if len(sys.argv) > 4 else ""
FAULTS = ("missing", "filtered", "failed", "taken", "mtu", "starving", "stopped", "dead",
          "absent", "earlier", "later", "lid")
SAMPLE = Path(__file__).with_name("snapshot-v1.jsonl")
# A healthy RC QP, as a real kernel has reported it
QP = next(row for row in map(json.loads, SAMPLE.read_text().splitlines())
          if row["table"] == "qp" and row["type"] == "RC" and row["state"] == "RTS")
STUCK = {"sq-pending": 1, "idle": 9, "idle-ms": 9000}


def address(host):
    return f"10.0.{host // 250}.{host % 250 + 1}"


def qp(host, index):
    """QPs 2N and 2N+1 go to the hosts at the same distance on either side."""
    distance = index // 2 % (HOSTS - 1) + 1
    peer = (host + (distance if index % 2 else -distance)) % HOSTS
    row = {key: value for key, value in QP.items() if not key.startswith("peer")}
    row.update({"lqpn": 100 + index, "rqpn": 100 + (index ^ 1), "pid": 1000 + host,
                "comm": "rank", "job": "slurm/7", "ifindex": 0, "ifname": "mlx5_0", "mtu": 4096,
                "src-addr": address(host), "dst-addr": address(peer), "age": 60, "age-ms": 60000})
    if FAULT == "lid":
        del row["src-addr"], row["dst-addr"]
        row["dlid"] = peer + 1
    if peer == 1 and FAULT in ("starving", "dead"):
        row.update(STUCK, waiting="ack" if FAULT == "dead" else "receiver")
    if host == 1:
        row.update({"failed": {"state": "ERR"}, "lid": {"state": "ERR"}, "taken": {"rqpn": 7},
                    "mtu": {"mtu": 1024}}.get(FAULT, {}))
    return row


def snapshot(host):
    fault = FAULT if host == 1 else ""
    minute = {"earlier": 0, "later": 59}.get(fault, 30)
    rows = [{"table": "port", "ifindex": 0, "ifname": "mlx5_0", "port": 1, "iwarp": False,
             "lid": host + 1 if FAULT == "lid" else 0,
             "gids": [{"index": 1, "gid": f"::ffff:{address(host)}"}]}]
    if fault not in ("missing", "filtered", "earlier", "later"):
        rows += [qp(host, index) for index in range(QPS)]
    rows.append({"table": "holders", "pid": 1000 + host, "comm": "rank",
                 "state": "stopped" if fault == "stopped" else "running"})
    return [{"table": "snapshot", "version": 1, "host": f"node{host}", "diag": True,
             "time": f"2027-01-01T12:{minute:02}:00.000Z"}, *rows,
            {"table": "end", "lines": len(rows), "all-qps": fault != "filtered",
             "all-findings": True}]


if FAULT and FAULT not in FAULTS:
    sys.exit(f"there is no fault {FAULT}")
DIR.mkdir()
for number in range(HOSTS):
    if number != 1 or FAULT not in ("dead", "absent"):
        lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in snapshot(number))
        (DIR / f"node{number}.jsonl").write_text("".join(lines))
