"""Which cl.exe each build takes, and how it is made to take another."""

import json
import shutil
import subprocess
import unittest

from machine import INSTALLER, PROGRAM, ROOT, Json, WindowsTest, causes, finding, on_disk

CUDA_8 = ("8.0.61", "_MSC_VER < 1600 || _MSC_VER > 1900", "14.16")
CUDA_12_3 = ("12.3.107", "_MSC_VER < 1910 || _MSC_VER >= 1940", "14.40")
CUDA_12_6 = ("12.6.85", "_MSC_VER < 1910 || _MSC_VER >= 1950")
OLD, NEW = "14.39.33519", "14.40.33807"
CMAKE = ("--build-system", "cmake")
MSBUILD = ("--build-system", "msbuild")


def first_fix(report: Json, name: str) -> Json:
    return finding(report, name)["fixes"][0]


class TwoStudios(WindowsTest):
    def setUp(self) -> None:
        super().setUp()
        self.toolkit(*CUDA_8)
        self.studio_2015(cuda="8.0")
        self.studio("15.9.28307.2094", ["14.16.27023"])

    def test_cmake_picks_2017_and_the_fix_selects_v140(self) -> None:
        report = self.check_build(*CMAKE, code=1)
        self.assertEqual(causes(report), ["host.too-new"])
        self.assertIn("19.16", finding(report, "host.too-new")["message"])
        fix = first_fix(report, "host.too-new")
        self.assertEqual(fix["commands"][-1], "cmake -S . -B build-v140 -G 'Visual Studio 14 2015' -A x64 -T v140")
        self.assertEqual((fix["verified"], fix["needs_root"]), ("ran", False))
        self.assertNotRegex(json.dumps(report).lower(), "uninstall|remove")
        self.apply(fix)
        self.assertEqual(causes(self.check_build(*CMAKE, code=0)), [])

    def test_a_cmake_without_the_2015_generator_reaches_v140_through_2017(self) -> None:
        self.tool(r"C:\cmake\cmake.exe", {"--help": "* Visual Studio 15 2017 [arch] = Generates project files.\n"})
        self.add_to_path(r"C:\cmake")
        fix = first_fix(self.check_build(*CMAKE, "--quick", code=1), "host.too-new")
        self.assertIn("-G 'Visual Studio 15 2017' -A x64 -T v140", fix["commands"][-1])

    def test_a_compiler_is_named_by_its_studio(self) -> None:
        self.check_build("--host-compiler", "vs2015", code=0)
        self.assertEqual(causes(self.check_build("--host-compiler", "v141", code=1)), ["host.too-new"])


class SideBySide(WindowsTest):
    def setUp(self) -> None:
        super().setUp()
        self.toolkit(*CUDA_12_3)
        self.folder = self.studio("17.10.35004.147", [OLD, NEW], cuda="12.3")

    def test_cmake_is_given_the_older_toolset_and_the_trial_runs_in_its_prompt(self) -> None:
        self.variables["FAKE_LOG"] = r"C:\nvcc.log"
        self.file(r"C:\nvcc.log")
        fix = first_fix(self.check_build(*CMAKE, code=1), "host.too-new")
        self.assertIn("-G 'Visual Studio 17 2022' -A x64 -T 'v143,version=14.39'", fix["commands"][-1])
        self.assertEqual(fix["verified"], "ran")
        last_compile = on_disk(r"C:\nvcc.log").read_text("utf-16-le").splitlines()[-1]
        self.assertRegex(last_compile, rf"-ccbin .*{OLD}.* in the prompt for x64 -vcvars_ver={OLD}$")
        self.apply(fix)
        self.check_build(*CMAKE, code=0)

    def test_each_other_build_is_given_the_older_prompt(self) -> None:
        self.enter_prompt(self.folder, NEW)
        self.variables["NVCC_APPEND_FLAGS"] = "-O2"
        entered = self.variables
        for system in ("nvcc", "msbuild", "torch"):
            with self.subTest(system):
                self.variables = dict(entered)
                fix = first_fix(self.check_build("--build-system", system, code=1), "host.too-new")
                self.assertIn("x64 -vcvars_ver=14.39", " ".join(fix["commands"]))
                self.assertEqual(fix["verified"], "ran")
                self.assertNotIn("NVCC_APPEND_FLAGS", fix["env"])
                self.apply(fix)
                # What plain pip would bring on Windows has no CUDA.
                left = ["framework.cpu-only"] if system == "torch" else []
                self.assertEqual(causes(self.check_build("--build-system", system, code=len(left))), left)

    def test_a_plain_shell_has_no_compiler_and_is_sent_to_the_one_that_works(self) -> None:
        report = self.check_build(code=1)
        self.assertEqual(causes(report), ["host.missing"])
        self.assertIn("developer prompt", finding(report, "host.missing")["message"])
        self.assertIn("-vcvars_ver=14.39", first_fix(report, "host.missing")["commands"][0])

    def test_ninja_takes_the_compiler_on_path(self) -> None:
        self.variables["CMAKE_GENERATOR"] = "Ninja"
        self.assertEqual(causes(self.check_build(*CMAKE, code=1)), ["host.missing"])
        self.enter_prompt(self.folder, OLD)
        self.check_build(*CMAKE, code=0)

    def test_a_configured_folder_keeps_its_toolset(self) -> None:
        self.variables |= {"CMAKE_GENERATOR": "Visual Studio 17 2022", "CMAKE_GENERATOR_TOOLSET": "version=14.39"}
        cache = "CMAKE_GENERATOR:INTERNAL=Visual Studio 17 2022\r\nCMAKE_HOME_DIRECTORY:INTERNAL=C:/src\r\n"
        self.file(r"C:\src\out\CMakeCache.txt", "# cache\r\n" + cache)
        fix = first_fix(self.check_build("--build-dir", r"C:\src\out", code=1), "host.too-new")
        self.assertIn(r"cmake -S C:/src -B C:\src\out-v143 -G", fix["commands"][-1])

    def test_a_toolset_that_is_asked_for_and_not_installed_is_missing(self) -> None:
        self.variables |= {"CMAKE_GENERATOR": "Visual Studio 17 2022", "CMAKE_GENERATOR_TOOLSET": "v142"}
        self.assertIn("v142", finding(self.check_build(*CMAKE, "--quick", code=1), "host.missing")["message"])

    def test_the_32_bit_prompt_is_pointed_out(self) -> None:
        self.enter_prompt(self.folder, OLD, target="x86")
        self.assertIn("32-bit", finding(self.check_build("--quick", code=0), "host.missing")["message"])

    def test_the_installers_records_stand_in_for_vswhere(self) -> None:
        on_disk(rf"{INSTALLER}\vswhere.exe").write_text("damaged")
        records = r"C:\ProgramData\Microsoft\VisualStudio\Packages\_Instances"
        self.file(rf"{records}\1a2b\state.json", json.dumps(self.instances[0]))
        self.file(rf"{records}\3c4d\state.json", '{"installationPath": ')
        self.assertEqual(causes(self.check_build(*CMAKE, "--quick", code=1)), ["host.too-new"])

    def test_a_snapshot_is_judged_alike_on_linux_and_the_other_way_round(self) -> None:
        native = next((it for it in (ROOT / "build/dev/gpu-doctor", ROOT / "build/gpu-doctor") if it.exists()), None)
        if native is None:
            self.skipTest("gpu-doctor is not built for Linux")
        for name, taker in (("windows.json", ["wine", PROGRAM]), ("linux.json", [native])):
            argv = [*taker, "snapshot", "--quick", "--output", name]
            subprocess.run(argv, env=self.variables, cwd=self.scratch, check=True, timeout=120)
            arguments = ["check", "--from", name, "--for", "build", *CMAKE, "--format", "json"]
            here = subprocess.run([native, *arguments], cwd=self.scratch, capture_output=True, check=False)
            there = self.wine(PROGRAM, *arguments)
            self.assertEqual((here.returncode, json.loads(here.stdout)), (there.returncode, json.loads(there.stdout)))
        replayed = self.report("check", "--from", "windows.json", "--for", "build", *CMAKE, code=1)
        self.assertIn("version=14.39", first_fix(replayed, "host.too-new")["commands"][-1])


class Choices(WindowsTest):
    def test_the_standard_librarys_own_gate_outranks_the_table(self) -> None:
        self.toolkit(*CUDA_12_6)
        folder = self.studio("17.14.36301.6", ["14.43.34808", "14.44.35207"], cuda="12.6")
        self.check_build(*MSBUILD, "--quick", code=0)
        gate = '_EMIT_STL_ERROR(STL1002, "Unexpected compiler version, expected CUDA 12.8 or newer.");\n'
        self.file(rf"{folder}\VC\Tools\MSVC\14.44.35207\include\yvals_core.h", gate)
        report = self.check_build(*MSBUILD, "--quick", code=1)
        self.assertIn("12.8 or later (STL1002)", finding(report, "host.too-new")["message"])
        self.assertIn("VCToolsVersion=14.43.34808", first_fix(report, "host.too-new")["commands"][-1])

    def test_without_an_older_toolset_it_is_added_beside_the_other(self) -> None:
        self.toolkit(*CUDA_12_3)
        self.studio("17.10.35004.147", [NEW], cuda="12.3")
        fix = first_fix(self.check_build(*CMAKE, code=1), "host.too-new")
        self.assertIn("--add Microsoft.VisualStudio.Component.VC.14.39.17.9.x86.x64", fix["commands"][0])

    def test_cmake_takes_the_newest_integrated_toolkit_whatever_path_says(self) -> None:
        self.variables["CUDA_PATH_V12_6"] = self.toolkit(*CUDA_12_6, active=False)
        self.toolkit(*CUDA_12_3)
        self.studio("17.10.35004.147", [NEW], cuda="12.3 12.6")
        self.check_build(*CMAKE, code=0)
        self.variables |= {"CMAKE_GENERATOR": "Visual Studio 17 2022", "CMAKE_GENERATOR_TOOLSET": "cuda=12.3"}
        fix = first_fix(self.check_build(*CMAKE, code=1), "host.too-new")
        self.assertIn("-T 'v143,cuda=12.6'", fix["commands"][-1])
        self.apply(fix)
        self.check_build(*CMAKE, code=0)

    def test_missing_integration_matters_only_to_msbuild(self) -> None:
        root = self.toolkit(*CUDA_12_6)
        self.enter_prompt(self.studio("17.10.35004.147", [NEW]), NEW)
        self.check_build(code=0)
        copy = first_fix(self.check_build(*MSBUILD, code=1), "toolkit.vs-integration")
        self.assertRegex(copy["commands"][-1], r"MSBuildExtensions' \| Copy-Item .*v170\\BuildCustomizations'$")
        fix = first_fix(self.check_build(*CMAKE, code=1), "toolkit.vs-integration")
        self.assertEqual(fix["env"]["CMAKE_GENERATOR_TOOLSET"], f"v143,cuda={root}")
        self.apply(fix)
        self.check_build(*CMAKE, code=0)

    def test_msbuild_needs_the_toolkits_variable(self) -> None:
        self.add_to_path(self.toolkit(*CUDA_12_6, active=False) + r"\bin")
        self.studio("17.10.35004.147", [NEW], cuda="12.6")
        self.assertEqual(causes(self.check_build(*MSBUILD, code=1)), ["toolkit.not-found"])

    def test_a_toolkit_in_its_usual_folder_is_found(self) -> None:
        root = self.toolkit(*CUDA_12_6, active=False)
        self.enter_prompt(self.studio("17.10.35004.147", [NEW]), NEW)
        fix = first_fix(self.check_build(code=1), "toolkit.not-found")
        self.assertEqual((fix["env"]["CUDA_PATH"], fix["verified"]), (root, "ran"))

    def test_no_toolkit(self) -> None:
        self.assertEqual(causes(self.check_build(code=1)), ["toolkit.missing"])

    def test_no_visual_studio_and_one_without_its_compiler(self) -> None:
        self.toolkit(*CUDA_12_6)
        for arguments in ((), CMAKE, MSBUILD):
            self.assertIn(
                "2022 Build Tools", first_fix(self.check_build(*arguments, code=1), "host.missing")["summary"]
            )
        self.studio("17.10.35004.147", [])
        self.assertIn("Workload.NativeDesktop", first_fix(self.check_build(code=1), "host.missing")["commands"][0])


class OddPaths(WindowsTest):
    def setUp(self) -> None:
        super().setUp()
        self.toolkit(*CUDA_12_3, root=r"C:\Größe 工具\CUDA 12")
        self.folder = self.studio("17.10.35004.147", [OLD, NEW], folder=r"C:\Größe 工具\Bob's $tudio (x86)")

    def test_blanks_and_other_alphabets_reach_the_compiler_and_the_report(self) -> None:
        self.file(r"C:\Größe 工具\Temp é\keep")
        self.file(r"C:\Größe 工具\ядро 1.cu", "#include <vector>\n")
        self.file(r"C:\nvcc.log")
        self.variables |= {"TMP": r"C:\Größe 工具\Temp é", "FAKE_LOG": r"C:\nvcc.log"}
        program = on_disk(r"C:\Größe 工具\gpu doctor.exe")
        shutil.copy(PROGRAM, program)
        arguments = ["--for", "build", "--host-compiler", "msvc-14.39", "--source", r"C:\Größe 工具\ядро 1.cu"]
        result = self.wine(program, *arguments, '--flags=-DA=\\"b\\"', "--output", r"json=C:\Größe 工具\报告.json")
        self.assertEqual(result.returncode, 0, result.stdout.decode())
        self.assertEqual(json.loads(on_disk(r"C:\Größe 工具\报告.json").read_bytes())["verdict"], "pass")
        log = on_disk(r"C:\nvcc.log").read_text("utf-16-le")
        for part in (r'"C:\Größe 工具\ядро 1.cu"', r'"-DA=\"b\""', "in the prompt for x64"):
            self.assertIn(part, log)

    @unittest.skipUnless(shutil.which("pwsh"), "PowerShell is not installed")
    def test_powershell_reads_the_fixes_as_they_are_meant(self) -> None:
        fixes = [
            fix
            for it in ((), CMAKE, MSBUILD)
            for found in self.check_build(*it, "--quick", code=1)["findings"]
            for fix in found["fixes"]
        ]
        commands = [command for fix in fixes for command in fix["commands"]]
        # The programs are replaced by functions that tell what they were given.
        script = ["function cmd { 'ENTERED=' + $args[1] }", "function cmake { $args }", "function msbuild { $args }"]
        script += [*commands, "$env:ENTERED", "$env:CMAKE_GENERATOR_TOOLSET"]
        script = [it.replace(rf"& '{INSTALLER}\setup.exe'", "msbuild") for it in script if "-Item" not in it]
        (self.scratch / "fix.ps1").write_text("\n".join(["$ErrorActionPreference = 'Stop'", *script]), "utf-8-sig")
        printed = subprocess.check_output(["pwsh", "-NoProfile", self.scratch / "fix.ps1"], text=True).splitlines()
        self.assertIn(rf'"{self.folder}\VC\Auxiliary\Build\vcvarsall.bat" x64 -vcvars_ver=14.39 >nul && set', printed)
        self.assertEqual(printed.count(r"v143,version=14.39,cuda=C:\Größe 工具\CUDA 12"), 2)
