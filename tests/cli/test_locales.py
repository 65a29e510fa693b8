"""Names and text outside ASCII, where the system does not use UTF-8."""

import json
import os
import subprocess
import sys

import pytest

from tests.cli.commands import run
from tests.fixtures import write_model

RULES = "/// @rule vü: Sëen.\n1: Seen(X)   -> Con(X) ^2\n1: !Con(X) ^2\n"
COMMANDS = [
    ["infer", "語/model.psl"],
    ["what-if", "語/model.psl", "--off", "vü", "--value", "Seen(語)=0.5", "--save", "ërst"],
    ["runs", "show", "語/model.psl", "ërst", "-o", "shöwn"],
    ["run", "-c", "語/config.json", "-o", "öut", "--groundrules", "grü.txt"],
    ["format", "--check", "語"],
]
PROGRAM = """
import json, os, sys
from psl_lsp.cli import main
for arguments in json.loads(sys.argv[1]):
    try:
        main([os.fsdecode(argument.encode()) for argument in arguments])
    except SystemExit as ending:
        print("status", ending.code)
"""


@pytest.mark.skipif(os.name != "posix", reason="it needs the C locale")
def test_the_c_locale(folder):
    write_model(folder / "語", RULES, {"Seen/1": "語 1"}, {"Con/1": "語"})
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    ended = subprocess.run([sys.executable, "-c", PROGRAM, json.dumps(COMMANDS)], env=locale, capture_output=True)
    lines = ended.stdout.decode().splitlines()
    assert [line[-1] for line in lines if line.startswith("status")] == list("00001"), ended.stderr
    assert {'Con("語") = 0.5', "Would reformat 語/model.psl"} <= set(lines)
    assert [(folder / name / "CON.txt").read_text("utf-8") for name in ("shöwn", "öut")] == ["語\t0.0\n", "語\t0.5\n"]
    assert "SEEN('語')" in (folder / "grü.txt").read_text("utf-8")


def test_a_patch_is_utf_8_whatever_the_output_is(folder):
    write_model(folder, "1:Seen('語',X)->Con(X)\n")
    assert "+1: Seen('語', X) -> Con(X)\n".encode() in run("format", "--diff", charset="cp1252").stdout_bytes
