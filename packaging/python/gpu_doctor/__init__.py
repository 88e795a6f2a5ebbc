"""Calls gpu-doctor from Python, as a setup.py would:

    report = gpu_doctor.check("--for", "build", "--std", "17")
    if report["verdict"] == "fail":
        raise SystemExit(report["findings"][0]["message"])
"""

from __future__ import annotations

import json
import subprocess
from importlib import metadata
from typing import Any


def executable() -> str:
    """The program that was installed with this package, whether or not it is on PATH."""
    files = metadata.files("gpu-doctor") or []
    return next(str(file.locate()) for file in files if file.name in ("gpu-doctor", "gpu-doctor.exe"))


def check(*options: str) -> dict[str, Any]:
    """The JSON report of `gpu-doctor check`. Bad options raise ValueError."""
    command = [executable(), "check", *options, "--format=json"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if not result.stdout:
        raise ValueError(result.stderr.strip())
    report: dict[str, Any] = json.loads(result.stdout)
    return report
