# SPDX-License-Identifier: GPL-2.0
"""Generate the kernel's files, the tool's files and the fake kernel's table from the netlink spec.

The kernel's tools/rdma must be in PYTHONPATH.
"""
import argparse
import sys
from pathlib import Path

from nldev_gen import (BANNER, Files, Lines, Node, Spec, c_name, fill_regions, join, kernel_files,
                       uapi_regions, update)

LICENSE = "SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB"

# The tool gets a function for each enum that the spec declares, and for these enums of upstream.
UPSTREAM_ENUMS = {"poll-ctx", "qp-state", "mig-state", "srq-type", "object-type", "mr-access"}
# A value is printed as the spec names it, and an unknown value as "unknown". The exceptions:
UPPER_CASE = {"poll-ctx", "qp-state", "mig-state", "srq-type", "cm-state", "cm-event"}
UNDERSCORES = UPPER_CASE | {"object-type"}
UPPER_CASE_UNKNOWN = UPPER_CASE - {"cm-event"}
RENAMED = {("object-type", "device"): "ctx"}


def named_enums(spec: Spec) -> list[Node]:
    return [node for name, node in spec.definitions.items()
            if "entries" in node and ("header" not in node or name in UPSTREAM_ENUMS)]


def argument(enum: Node) -> str:
    return "bit" if enum["type"] == "flags" else "value"


def prototype(enum: Node) -> str:
    return f"const char *nldev_{c_name(enum['name'])}_name(__u8 {argument(enum)})"


def printed_name(enum: str, value: str) -> str:
    value = RENAMED.get((enum, value), value)
    value = c_name(value) if enum in UNDERSCORES else value
    return value.upper() if enum in UPPER_CASE else value


def names_source(spec: Spec) -> Lines:
    yield from (f"// {LICENSE}", *BANNER, "", '#include "nldev-names.h"', '#include "utils.h"')
    for enum in named_enums(spec):
        yield from ("", prototype(enum), "{", "\tstatic const char * const names[] = {")
        for entry in enum["entries"]:
            # iproute2 has no copy of most of the headers of upstream's enums.
            index = entry["value"] if "header" in enum or enum["type"] == "flags" else entry["c"]
            yield f'\t\t[{index}] = "{printed_name(enum["name"], entry["name"])}",'
        unknown = "UNKNOWN" if enum["name"] in UPPER_CASE_UNKNOWN else "unknown"
        arg = argument(enum)
        yield from ("\t};", "")
        yield f'\treturn {arg} < ARRAY_SIZE(names) && names[{arg}] ? names[{arg}] : "{unknown}";'
        yield "}"


def header(name: str, body: list[str]) -> Lines:
    guard = f"_RDMA_TOOL_NLDEV_{name}_H_"
    yield from (f"/* {LICENSE} */", *BANNER, f"#ifndef {guard}", f"#define {guard}", "")
    yield from ("#include <rdma/rdma_netlink.h>", "", *body, "", f"#endif /* {guard} */")


def names_header(spec: Spec) -> Lines:
    return header("NAMES", ['/* A value that has no name gives "unknown" or "UNKNOWN". */',
                            *(prototype(enum) + ";" for enum in named_enums(spec))])


def slot_header(spec: Spec) -> Lines:
    count, private = "", []
    # The posted form of the kernel's generator knows no private numbers.
    if first := getattr(spec, "private", None):
        _, last = max((attr["value"], attr["c"]) for attr in spec.generated)
        count = f" + {last} - {first:#x} + 1"
        private = ["\t/* The private numbers come after those that upstream has assigned. */",
                   f"\tif (type >= {first:#x} && type <= {last})",
                   f"\t\treturn RDMA_NLDEV_ATTR_MAX + type - {first:#x};"]
    return header("SLOT", [
        "/* An array of NLDEV_SLOTS has a slot for each attribute, and one for unknown types. */",
        f"#define NLDEV_SLOT_UNKNOWN (RDMA_NLDEV_ATTR_MAX{count})",
        "#define NLDEV_SLOTS (NLDEV_SLOT_UNKNOWN + 1)",
        "",
        "/* The index of an attribute in such an array. Never send a slot to the kernel. */",
        "static inline unsigned int nldev_slot(unsigned int type)",
        "{",
        "\tif (type < RDMA_NLDEV_ATTR_MAX)",
        "\t\treturn type;",
        *private,
        "\treturn NLDEV_SLOT_UNKNOWN;",
        "}"])


def tool_files(spec: Spec, top: Path) -> Files:
    """Each file is rewritten wherever it is below rdma/."""
    files = fill_regions([top / "rdma/include/uapi/rdma/rdma_netlink.h"], uapi_regions(spec))
    for name, lines in (("nldev-names.c", names_source(spec)),
                        ("nldev-names.h", names_header(spec)),
                        ("nldev-slot.h", slot_header(spec))):
        files[next((top / "rdma").rglob(name), top / "rdma" / name)] = join(lines)
    return files


def fake_table(spec: Spec) -> Lines:
    """The attributes that a row can have, under their names in the spec without "res-"."""
    in_rows = {name for op in spec.operations
               if op["name"].startswith("res-") and "reply" in op.get("do", {})
               for name in op["do"]["reply"]["attributes"]}
    yield from ("/* SPDX-License-Identifier: GPL-2.0 */", *BANNER)
    for attr in spec.attributes:
        if attr["name"] in in_rows:
            name = attr["name"].removeprefix("res-")
            yield f'{{ "{name}", {attr["c"]}, {attr["type"].upper()} }},'


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true",
                        help="write nothing, and fail if a generated file is stale")
    for tree in ("linux", "iproute2", "repository"):
        parser.add_argument(tree, type=Path)
    args = parser.parse_args()

    spec = Spec(args.linux)
    files = kernel_files(spec, args.linux) | tool_files(spec, args.iproute2)
    files[args.repository / "tests/tool/fake/fake-attributes.h"] = join(fake_table(spec))
    return update(files, args.check)


sys.exit(main())
