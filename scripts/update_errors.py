#!/usr/bin/env python3
"""Add the errors of vendor libraries and headers to data/errors.json.

    scripts/update_errors.py libcudart.so.13 libcuda.so.1 libnvrtc.so.13 nvml.h /usr/include/CL/*.h

Libraries are asked for each name and message, which needs no GPU. Known rows keep what they have; a new wording
is added after the known ones, and another number for a known name becomes one of its former_codes. So give the
newest release first.
"""

import ctypes
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TABLE = Path(__file__).resolve().parent.parent / "data" / "errors.json"
APIS = ["driver", "runtime", "nvrtc", "nvml", "opencl"]
CODES = [*range(1, 1000), 10000]

# The API, the number, the name, and the message where the source has one.
Error = tuple[str, int, str, str]


def text_of(library: ctypes.CDLL, function: str, code: int) -> str:
    call = getattr(library, function)
    call.restype = ctypes.c_char_p
    return str(call(code).decode())


def library_errors(path: Path) -> Iterator[Error]:
    library = ctypes.CDLL(str(path.absolute()))
    for code in CODES:
        if hasattr(library, "cudaGetErrorName"):
            name = text_of(library, "cudaGetErrorName", code)
            if name.startswith("cudaError"):
                yield "runtime", code, name, text_of(library, "cudaGetErrorString", code)
        elif hasattr(library, "nvrtcGetErrorString"):
            name = text_of(library, "nvrtcGetErrorString", code)
            if name.startswith("NVRTC_ERROR_"):
                yield "nvrtc", code, name, name
        else:
            label, message = ctypes.c_char_p(), ctypes.c_char_p()
            library.cuGetErrorName(code, ctypes.byref(label))
            library.cuGetErrorString(code, ctypes.byref(message))
            if label.value and message.value:
                yield "driver", code, label.value.decode(), message.value.decode()


def header_errors(path: Path) -> Iterator[Error]:
    text = path.read_text(errors="replace")
    for name, code in re.findall(r"^\s*(NVML_ERROR_\w+) = (\d+)", text, re.MULTILINE):
        yield "nvml", int(code), name, ""
    for name, code in re.findall(r"^#define +(CL_\w+) +(-\d+)", text, re.MULTILINE):
        if not re.search("_EXP$|_LIST_END_|^CL_BUILD_(NONE|ERROR|IN_PROGRESS)$", name):
            yield "opencl", int(code), name, ""


def merge(rows: dict[str, dict[str, Any]], error: Error) -> None:
    api, code, name, message = error
    row = rows.setdefault(name, {"api": api, "code": code, "name": name, "messages": []})
    if message and message not in row["messages"]:
        row["messages"].append(message)
    if code != row["code"] and code not in row.get("former_codes", []):
        row.setdefault("former_codes", []).append(code)


def main(paths: list[str]) -> None:
    table = json.loads(TABLE.read_text())
    rows = {row["name"]: row for row in table.pop("errors")}
    for path in map(Path, paths):
        for error in header_errors(path) if path.suffix == ".h" else library_errors(path):
            merge(rows, error)
    ordered = sorted(rows.values(), key=lambda row: (APIS.index(row["api"]), abs(row["code"])))
    head = json.dumps(table, indent=2).removesuffix("\n}")
    body = ",\n".join(f"    {json.dumps(row)}" for row in ordered)
    TABLE.write_text(f'{head},\n  "errors": [\n{body}\n  ]\n}}\n')


if __name__ == "__main__":
    main(sys.argv[1:])
