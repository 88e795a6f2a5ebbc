"""Prints what gpu-doctor needs to know about this interpreter, one KEY=VALUE a line.

It runs under any Python from 3.6, as the argument of -c.
"""

import sys

# The working folder comes first under -c. Nothing in it may be imported, or count as installed.
sys.path[:] = [entry for entry in sys.path if entry]

import os  # noqa: E402
import sysconfig  # noqa: E402


def report(key: str, value: str) -> None:
    sys.stdout.buffer.write(b"\ngpu-doctor:" + os.fsencode(key + "=" + value) + b"\n")


report("version", ".".join(str(part) for part in sys.version_info[:3]))
report("platform", sys.platform)
report("executable", sys.executable)
report("prefix", sys.prefix)
report("base", sys.base_prefix)
report("library", os.path.dirname(os.__file__))
report("include", sysconfig.get_config_var("INCLUDEPY") or "")
for folder in sys.path:
    report("path", folder)
