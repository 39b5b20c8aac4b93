import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def modules_after(program):
    """The modules that a fresh Python has loaded once it has run the program."""
    program = f"import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); {program}"
    return set(
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stderr.split()
    )


def test_imports_run_one_way():
    program = "from importlinter.cli import lint_imports_command; lint_imports_command(['--no-cache'])"
    run = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0 and "1 kept, 0 broken" in run.stdout, run.stdout + run.stderr


@pytest.mark.parametrize("file", sorted((ROOT / "checker/kernel").rglob("*.py")), ids=lambda file: file.name)
def test_the_kernel_imports_the_standard_library_and_gmpy2_alone(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0
            names = [node.module]
        for name in names:
            allowed = name.split(".")[0] in {*sys.stdlib_module_names, "gmpy2"} - {"importlib"}
            assert allowed or name.split(".")[:2] == ["checker", "kernel"], f"line {node.lineno} imports {name}"


def test_loading_the_kernel_loads_no_other_part():
    ours = {name for name in modules_after("import checker.kernel.replay") if name.startswith("checker.")}
    assert all(name.startswith("checker.kernel") for name in ours)


def test_the_pytest_plugin_loads_nothing_by_itself():
    loaded = modules_after("import checker.pytest_plugin")
    assert {name for name in loaded if name.startswith(("checker", "gmpy2"))} == {"checker", "checker.pytest_plugin"}


@pytest.mark.parametrize("arguments", [["--help"], ["check", "--help"], ["list"]])
def test_commands_that_check_nothing_load_no_search_and_no_heavy_library(arguments):
    loaded = modules_after(f"sys.argv[1:] = {arguments}; from checker.cli import main; main()")
    assert not loaded & {"sympy", "numpy", "flint", "highspy", "mpmath", "rich", "checker.search"}
