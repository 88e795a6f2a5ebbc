"""A Windows machine under Wine that a test furnishes: files on its C: drive, registry keys and variables."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "windows"
PROGRAM = BUILD / "gpu-doctor.exe"
PREFIX = BUILD / "wine"
PROGRAMS = r"C:\Program Files"
PROGRAMS_X86 = r"C:\Program Files (x86)"
INSTALLER = rf"{PROGRAMS_X86}\Microsoft Visual Studio\Installer"
SYSTEM32 = r"C:\windows\system32"
YEARS = {15: "2017", 16: "2019", 17: "2022", 18: "18"}

Json = Any


def on_disk(path: str) -> Path:
    return PREFIX / "drive_c" / path[3:].replace("\\", "/")


def through_wine(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def finding(report: Json, name: str) -> Json:
    found = [it for it in report["findings"] if it["id"] == name]
    assert found, f"no {name} in {json.dumps(report, indent=1)}"
    return found[0]


def causes(report: Json) -> list[str]:
    return [it["id"] for it in report["findings"] if it["status"] != "note" and not it["caused_by"]]


class WindowsTest(unittest.TestCase):
    """Starts with a bare Windows, and takes away again whatever the test adds."""

    def setUp(self) -> None:
        kept = ("HOME", "PATH", "POCL_CACHE_DIR")
        self.variables = {name: os.environ[name] for name in kept if name in os.environ}
        self.variables |= {"WINEPREFIX": str(PREFIX), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
        self.instances: list[Json] = []
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)

    def file(self, path: str, content: str | bytes = "") -> None:
        target = on_disk(path)
        first_new = next((it for it in reversed([target, *target.parents]) if not it.exists()), None)
        if first_new == target:
            self.addCleanup(target.unlink, missing_ok=True)
        elif first_new:
            self.addCleanup(shutil.rmtree, first_new)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content.encode() if isinstance(content, str) else content)

    def tool(self, path: str, answers: dict[str, str | bytes]) -> None:
        """A program that prints these answers: see fakes/tool.c."""
        self.file(path, (BUILD / "fakes" / "tool.exe").read_bytes())
        for argument, answer in answers.items():
            self.file(f"{path}.{argument}", answer)

    def library(self, path: str) -> None:
        self.file(path, (BUILD / "fakes" / "vendor.dll").read_bytes())

    def register(self, key: str, values: dict[str, str | int | list[str]]) -> None:
        """Makes a key under HKEY_LOCAL_MACHINE."""

        def spelt(value: str | int | list[str]) -> str:
            if isinstance(value, list):
                return "hex(7):" + "\0".join([*value, "", ""]).encode("utf-16-le").hex(",")
            return f"dword:{value:08x}" if isinstance(value, int) else json.dumps(value, ensure_ascii=False)

        def load(*lines: str) -> None:
            script = self.scratch / "keys.reg"
            script.write_text("\r\n".join(["Windows Registry Editor Version 5.00", "", *lines, ""]), "utf-16")
            self.assertEqual(self.wine("reg", "import", through_wine(script)).returncode, 0)

        load(rf"[HKEY_LOCAL_MACHINE\{key}]", *(f"{spelt(name)}={spelt(value)}" for name, value in values.items()))
        self.addCleanup(load, rf"[-HKEY_LOCAL_MACHINE\{key}]")

    def add_to_path(self, folder: str) -> None:
        self.variables["WINEPATH"] = ";".join(filter(None, [folder, self.variables.get("WINEPATH")]))

    def toolkit(self, version: str, gate: str, refuses: str = "nothing", root: str = "", active: bool = True) -> str:
        """As NVIDIA's installer leaves it. `gate` is the condition in its host_config.h."""
        major, minor, _ = version.split(".")
        release = f"{major}.{minor}"
        root = root or rf"{PROGRAMS}\NVIDIA GPU Computing Toolkit\CUDA\v{release}"
        banner = f"Cuda compilation tools, release {release}, V{version}\n"
        self.tool(rf"{root}\bin\nvcc.exe", {"--version": banner, "refuses": refuses.encode("utf-16-le")})
        header = "host_config.h" if major == "8" else r"crt\host_config.h"
        self.file(rf"{root}\include\{header}", f"#if {gate}\n#error -- unsupported Microsoft Visual Studio version!\n")
        self.file(rf"{root}\extras\visual_studio_integration\MSBuildExtensions\CUDA {release}.props")
        if active:
            self.variables |= {"CUDA_PATH": root, f"CUDA_PATH_V{major}_{minor}": root}
            self.add_to_path(rf"{root}\bin")
        return root

    def compiler(self, path: str, version: str) -> None:
        self.tool(path, {"default": f"Microsoft (R) C/C++ Optimizing Compiler Version {version} for x64\n"})

    def studio_2015(self, cuda: str = "") -> None:
        folder = rf"{PROGRAMS_X86}\Microsoft Visual Studio 14.0"
        self.register(r"SOFTWARE\Wow6432Node\Microsoft\VisualStudio\SxS\VS7", {"14.0": folder + "\\"})
        self.compiler(rf"{folder}\VC\bin\amd64\cl.exe", "19.00.24215.1")
        self.file(rf"{folder}\VC\vcvarsall.bat", "@set FAKE_PROMPT=%*\r\n")
        if cuda:
            self.file(rf"{PROGRAMS_X86}\MSBuild\Microsoft.Cpp\v4.0\V140\BuildCustomizations\CUDA {cuda}.props")

    def studio(self, version: str, toolsets: list[str], cuda: str = "", folder: str = "") -> str:
        """2017 or later, known to vswhere. The last toolset is the default. `cuda` lists integrated toolkits."""
        major = int(version.split(".")[0])
        folder = folder or rf"{PROGRAMS}\Microsoft Visual Studio\{YEARS[major]}\Community"
        self.file(rf"{folder}\Common7\IDE\devenv.ini")
        for toolset in toolsets:
            for target in ("x64", "x86"):
                self.compiler(rf"{folder}\VC\Tools\MSVC\{toolset}\bin\Hostx64\{target}\cl.exe", "19" + toolset[2:])
            self.file(rf"{folder}\VC\Auxiliary\Build\Microsoft.VCToolsVersion.default.txt", toolset + "\r\n")
            self.file(rf"{folder}\VC\Auxiliary\Build\vcvarsall.bat", "@set FAKE_PROMPT=%*\r\n")
        for release in cuda.split():
            self.file(rf"{folder}\MSBuild\Microsoft\VC\v{major}0\BuildCustomizations\CUDA {release}.props")
        self.instances.append({"installationPath": folder, "installationVersion": version})
        self.tool(rf"{INSTALLER}\vswhere.exe", {"-all": json.dumps(self.instances, ensure_ascii=False)})
        self.file(rf"{INSTALLER}\setup.exe")
        return folder

    def enter_prompt(self, studio: str, toolset: str, target: str = "x64") -> None:
        self.variables |= {"VSINSTALLDIR": studio + "\\", "VCToolsVersion": toolset}
        self.add_to_path(rf"{studio}\VC\Tools\MSVC\{toolset}\bin\Hostx64\{target}")

    def apply(self, fix: Json) -> None:
        for name, value in fix["env"].items():
            name = "WINEPATH" if name == "PATH" else name
            self.variables.pop(name, None)
            self.variables |= {} if value is None else {name: value}

    def wine(self, *argv: str | Path, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            ["wine", *argv],
            input=given,
            capture_output=True,
            env=self.variables,
            cwd=self.scratch,
            timeout=120,
            check=False,
        )

    def report(self, *arguments: str, code: int) -> Json:
        result = self.wine(PROGRAM, *arguments, "--format", "json")
        self.assertEqual(result.returncode, code, (result.stdout + result.stderr).decode())
        return json.loads(result.stdout)

    def check_build(self, *arguments: str, code: int) -> Json:
        return self.report("check", "--for", "build", *arguments, code=code)
