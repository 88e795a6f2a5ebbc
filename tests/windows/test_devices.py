"""Drivers, OpenCL and the processes that probe them."""

import json
import re
import signal
import subprocess
import time
import unittest
import uuid
from pathlib import Path

from machine import BUILD, PREFIX, PROGRAM, SYSTEM32, Json, WindowsTest, causes, finding, through_wine

NVIDIA = BUILD / "nvidia" / "nvidia" / "cu13"
DISPLAY_CLASS = "{4d36e968-e325-11ce-bfc1-08002be10318}"
VENDORS = r"SOFTWARE\Khronos\OpenCL\Vendors"
DRIVER = rf"{SYSTEM32}\nvcuda.dll"


def summary(report: Json, area: str) -> str:
    return str(next(it["summary"] for it in report["checks"] if it["area"] == area))


def is_running(mark: str) -> bool:
    return subprocess.run(["pgrep", "-f", mark], capture_output=True, check=False).returncode == 0


def wait_until_running(mark: str, wanted: bool) -> bool:
    deadline = time.monotonic() + 30
    while is_running(mark) != wanted and time.monotonic() < deadline:
        time.sleep(0.1)
    return is_running(mark) == wanted


class Program(WindowsTest):
    def test_it_needs_only_windows_own_dlls(self) -> None:
        headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", PROGRAM], text=True)
        needed = {it.lower() for it in re.findall(r"DLL Name: (\S+)", headers)}
        self.assertEqual(needed, {"advapi32.dll", "kernel32.dll", "msvcrt.dll", "setupapi.dll", "shell32.dll"})

    def test_piped_output_is_utf_8_without_colour(self) -> None:
        result = self.wine(PROGRAM, "query", "--cuda", "12.3", "--host-compiler", "msvc-19.40")
        self.assertEqual(result.returncode, 1)
        self.assertIn("-T v143,version=14.39", result.stdout.decode())
        self.assertNotIn(b"\x1b", result.stdout)

    def test_bad_input_is_bad_usage(self) -> None:
        for path in (r"C:\windows", r"C:\né où.json", "C:\\a|b?", "NUL"):
            result = self.wine(PROGRAM, "check", "--from", path)
            self.assertEqual(result.returncode, 2, path)
            self.assertIn(path, result.stderr.decode())

    def test_a_snapshot_names_neither_the_user_nor_the_machine(self) -> None:
        self.add_to_path(r"C:\Users\Åsa Lind\bin")
        self.variables["CUDA_PATH_VAULT"] = "hidden"
        snapshot = self.wine(PROGRAM, "snapshot", "--quick").stdout.decode()
        self.assertIn(r"C:\\Users\\USER\\bin", snapshot)
        self.assertNotRegex(snapshot, "Lind|hidden")


class Cuda(WindowsTest):
    def plug_in_gpu(self, **more: str) -> None:
        device = r"VEN_10DE&DEV_2204&SUBSYS_00000000&REV_A1"
        self.register(rf"SYSTEM\CurrentControlSet\Enum\PCI\{device}", {})
        self.register(
            rf"SYSTEM\CurrentControlSet\Enum\PCI\{device}\1",
            {
                "HardwareID": [rf"PCI\{device}"],
                "CompatibleIDs": [r"PCI\CC_030000"],
                "ClassGUID": "{4d36e97e-e325-11ce-bfc1-08002be10318}",
                **more,
            },
        )

    def test_no_gpu(self) -> None:
        self.assertEqual(causes(self.report("check", "--for", "run", code=1)), ["device.none"])

    def test_a_gpu_without_a_driver(self) -> None:
        self.plug_in_gpu()
        report = self.report("check", "--for", "run", code=1)
        self.assertEqual(causes(report), ["driver.missing"])
        self.assertIn("3090", summary(report, "gpu"))

    def test_the_drivers_version_and_its_opencl_come_from_its_key(self) -> None:
        self.plug_in_gpu(Service="nvlddmkm", Driver=rf"{DISPLAY_CLASS}\0007")
        self.register(
            rf"SYSTEM\CurrentControlSet\Control\Class\{DISPLAY_CLASS}\0007",
            {"DriverVersion": "32.0.15.8129", "OpenCLDriverName": [r"C:\gone\nvopencl64.dll"]},
        )
        self.library(DRIVER)
        report = self.report("check", code=0)
        self.assertIn("581.29", summary(report, "driver"))
        self.assertIn("display driver", finding(report, "opencl.icd-unloadable")["fixes"][0]["summary"])

    def test_a_working_driver_passes_with_nothing_left_to_judge(self) -> None:
        self.library(DRIVER)
        report = self.report("check", "--for", "run", code=0)
        self.assertEqual((report["verdict"], report["not_judged"]), ("pass", []))
        self.assertIn("ran", summary(report, "kernels"))

    def test_a_dll_in_the_current_folder_is_not_loaded(self) -> None:
        (self.scratch / "nvcuda.dll").write_bytes((BUILD / "fakes" / "vendor.dll").read_bytes())
        self.add_to_path(".")
        self.assertEqual(causes(self.report("check", "--for", "run", code=1)), ["device.none"])

    def test_a_damaged_dll_is_not_a_missing_one(self) -> None:
        self.file(DRIVER, "MZ")
        self.assertIn("driver.init-failed", causes(self.report("check", "--for", "run", code=1)))

    def test_a_crash_names_the_call(self) -> None:
        self.library(DRIVER)
        for how, words in (("crash", "access violation"), ("abort", "aborted")):
            self.variables["FAKE_CUDA"] = how
            message = finding(self.report("check", "--for", "run", code=1), "driver.crash")["message"]
            self.assertRegex(message, f"cuInit.*{words}")

    def test_a_hang_is_reported_on_time_and_leaves_no_process(self) -> None:
        self.library(DRIVER)
        mark = uuid.uuid4().hex
        self.variables |= {"FAKE_CUDA": "spawn", "FAKE_MARK": mark}
        started = time.monotonic()
        report = self.report("check", "--for", "run", "--timeout", "5", code=1)
        self.assertLess(time.monotonic() - started, 25)
        self.assertIn("cuInit", finding(report, "driver.hang")["message"])
        self.assertTrue(wait_until_running(mark, False))

    def test_ctrl_c_and_a_kill_end_the_workers(self) -> None:
        self.library(DRIVER)
        for number in (signal.SIGINT, signal.SIGKILL):
            mark = uuid.uuid4().hex
            self.variables |= {"FAKE_CUDA": "spawn", "FAKE_MARK": mark}
            argv = ["wine", str(PROGRAM), "check", "--for", "run", "--timeout", "100"]
            with subprocess.Popen(argv, env=self.variables, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as run:
                self.addCleanup(run.kill)
                self.assertTrue(wait_until_running(mark, True))
                run.send_signal(number)
                self.assertEqual(run.communicate(timeout=30)[0], b"")
            self.assertNotEqual(run.returncode, 0)
            self.assertTrue(wait_until_running(mark, False))


class Opencl(WindowsTest):
    @unittest.skipUnless(list(Path("/etc/OpenCL/vendors").glob("pocl*")), "PoCL is not installed")
    def test_a_kernel_runs_on_pocl(self) -> None:
        report = self.report("check", "--for", "opencl", "--timeout", "100", code=0)
        self.assertEqual(report["verdict"], "pass")
        self.assertIn("kernel ran", summary(report, "opencl"))

    def test_the_registered_implementation_that_crashes_is_named(self) -> None:
        # Wine's OpenCL.dll does not read the registry, so the fake also plays a loader that has met it.
        loader = PREFIX / "drive_c/windows/system32/opencl.dll"
        self.addCleanup(loader.write_bytes, loader.read_bytes())
        self.library(rf"{SYSTEM32}\opencl.dll")
        self.variables["WINEDLLOVERRIDES"] = "opencl=n"
        self.library(r"C:\bad runtime\icd.dll")
        self.register(VENDORS, {r"C:\bad runtime\icd.dll": 0, "version.dll": 0, r"C:\disabled.dll": 1})
        report = self.report("check", "--for", "opencl", code=1)
        self.assertEqual(causes(report), ["opencl.icd-crash"])
        command = finding(report, "opencl.icd-crash")["fixes"][0]["commands"][0]
        self.assertTrue(command.endswith(r"Vendors -Name 'C:\bad runtime\icd.dll' -Value 1"), command)


@unittest.skipUnless(NVIDIA.is_dir(), "NVIDIA's packages for Windows could not be downloaded")
class RealToolkit(WindowsTest):
    """CUDA 13.0's own nvcc.exe, headers, NVRTC and runtime."""

    def setUp(self) -> None:
        super().setUp()
        self.add_to_path(through_wine(NVIDIA / "bin"))

    def test_its_header_refuses_visual_studio_2026(self) -> None:
        self.enter_prompt(self.studio("18.0.11205.157", ["14.44.35207", "14.50.35717"]), "14.50.35717")
        found = finding(self.check_build("--quick", code=1), "host.too-new")
        self.assertIn("up to 19.49", found["message"])
        self.assertIn("-vcvars_ver=14.44", " ".join(found["fixes"][0]["commands"]))

    def test_its_complaint_about_cl_exe_is_one_cause(self) -> None:
        self.studio("17.14.36301.6", ["14.44.35207"])
        self.assertEqual(causes(self.check_build(code=1)), ["host.missing"])

    def test_nvrtc_loads_with_its_builtins_and_compiles(self) -> None:
        self.library(DRIVER)
        snapshot = json.loads(self.wine(PROGRAM, "snapshot", "--for", "run", "--timeout", "100").stdout)
        nvrtc = snapshot["cuda"]["nvrtc"]
        self.assertEqual((nvrtc["version"], nvrtc["compile"]["code"]), ("13.0", 0))
