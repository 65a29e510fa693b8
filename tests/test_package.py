"""The wheel, built from the source distribution, and run away from this checkout. Nothing is downloaded."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
PACKAGES = ("psl_lsp", "soinen_model")

# What an installed script does, but it refuses to fall back on the checkout.
LAUNCHER = """
import os, sys
from importlib.metadata import entry_points
import psl_lsp, soinen_model
assert all(package.__file__.startswith(os.environ["PYTHONPATH"]) for package in (psl_lsp, soinen_model))
entry_points(group="console_scripts")[sys.argv.pop(1)].load()()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    [sdist] = SdistBuilder(str(ROOT)).build(directory=str(folder))
    shutil.unpack_archive(sdist, folder / "source", filter="data")
    [source] = (folder / "source").iterdir()
    [wheel] = WheelBuilder(str(source)).build(directory=str(folder), versions=["standard"])
    shutil.unpack_archive(wheel, folder / "site packages", "zip")
    return folder / "site packages"


def files_in(folder):
    files = (path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file())
    return {path.as_posix() for path in files if "__pycache__" not in path.parts}


def test_the_wheel_has_both_packages_whole_and_the_page_of_each_check(site):
    expected = {f"{package}/{name}" for package in PACKAGES for name in files_in(ROOT / package)}
    expected |= {f"psl_lsp/checks/{name}" for name in files_in(ROOT / "docs/checks")}
    assert {name for name in files_in(site) if ".dist-info/" not in name} == expected


def test_the_wheel_has_both_licences(site):
    [distribution] = distributions(path=[str(site)])
    licences = "".join(file.read_text("utf-8") for file in distribution.files if "licenses" in file.parts)
    assert "MIT License" in licences
    assert "CC BY-SA 4.0" in licences


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["psl-lsp", "check", "book-club"], "no findings"),
        (["psl-lsp", "explain", "book-club/model.psl", "Next(Dracula)"], "the club reads Dracula next"),
        (["soinen", "laws", "polynesian/words.tsv", "--languages", "Hawaiian,Maori,Samoan"], "t > k"),
    ],
    ids=["check", "explain", "laws"],
)
def test_commands_run_without_other_programs_or_a_utf8_locale(site, tmp_path, command, expected):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "my examples")
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    # lazy_loader reads a stub file in the locale's encoding, which is harmless while that file is ASCII.
    strict = ["-Xwarn_default_encoding", "-Werror::EncodingWarning", "-Wignore::EncodingWarning:lazy_loader"]
    result = subprocess.run(
        [sys.executable, *strict, "-c", LAUNCHER, *command],
        cwd=folder,
        env=os.environ | ascii_locale | {"PATH": "", "PYTHONPATH": str(site)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="latin-1",
    )
    assert result.returncode == 0, result.stdout
    assert expected in result.stdout
