"""Follows a page of the manual from top to bottom, as a reader would.

| A fenced block in | Is |
|---|---|
| `sh` | Run, line by line. Each must succeed, unless it ends in `# exits with N`. |
| `python` | Run. |
| `text output` | What the last run printed. `…` stands for anything. |
| `LANGUAGE file=NAME` | Saved under that name. |
| `psl`, `yaml`, `json`, `toml` | Read, as a model if it is one. |
| `LANGUAGE skip="REASON"` | Passed over. |

A block inside `<!-- -->` counts too, so a page can set up what its readers need not see.
"""

import contextlib
import io
import json
import os
import re
import runpy
import shlex
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import yaml
from click.testing import CliRunner

import psl_lsp
import psl_lsp.cli
import soinen_model.cli

PROGRAMS = {"psl-lsp": psl_lsp.cli.main, "soinen": soinen_model.cli.main}

_FENCED = re.compile(r"^( *)```(.*)\n((?s:.*?))^\1```", re.MULTILINE)
_LOADERS = {"json": json.loads, "toml": tomllib.loads, "yaml": yaml.safe_load}
_MALFORMED = {"syntax-error", "bad-config", "bad-settings", "bad-doc-comment", "bad-suppression", "bad-type"}


@dataclass
class Block:
    line: int
    language: str
    marks: dict[str, str]
    text: str


def blocks_of(markdown):
    for match in _FENCED.finditer(markdown):
        language, *marks = shlex.split(match[2]) or [""]
        line = markdown.count("\n", 0, match.start()) + 1
        yield Block(line, language, dict(mark.partition("=")[::2] for mark in marks), dedent(match[3]))


def prose_of(markdown):
    return _FENCED.sub("", markdown)


def follow(markdown, folder):
    printed = None
    with contextlib.chdir(folder):
        for block in blocks_of(markdown):
            try:
                printed = _take(block, printed)
            except BaseException as error:
                error.add_note(f"In the block at line {block.line} of the page.")
                raise


def run_command(words):
    return CliRunner().invoke(PROGRAMS[words[0]], words[1:], env={"COLUMNS": "120"}, catch_exceptions=False)


def _take(block, printed):
    """Returns what has been printed last."""
    assert block.language, "The block names no language."
    assert block.marks.keys() <= {"file", "output", "skip"}, f"Unknown marks: {block.marks}"
    if "skip" in block.marks:
        assert block.marks["skip"], "Say why the block cannot run."
        return None
    if "output" in block.marks:
        assert _shows(block.text, printed), f"The page shows\n{block.text}\nbut the output is\n{printed}"
    elif "file" in block.marks:
        _save(block, Path(block.marks["file"]))
    elif block.language == "sh":
        return "".join(map(_run_line, block.text.replace("\\\n", " ").splitlines()))
    elif block.language == "python":
        with contextlib.redirect_stdout(io.StringIO()) as output:
            runpy.run_path(str(_save(block, Path("example.py").absolute())), run_name="__main__")
        return output.getvalue()
    else:
        with tempfile.TemporaryDirectory() as elsewhere:
            _save(block, Path(elsewhere, f"example.{block.language}"))
    return printed


def _save(block, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(block.text, encoding="utf-8")
    if block.language == "psl" or (block.language in _LOADERS and re.search(r'\bpredicates"?:', block.text)):
        findings = psl_lsp.check(path, read_data=False)
        faults = [finding.message for finding in findings if finding.code in _MALFORMED]
        assert not faults, faults
    elif block.language in _LOADERS:
        _LOADERS[block.language](block.text)
    return path


def _run_line(line):
    match shlex.split(line, comments=True):
        case []:
            pass
        case ["cd", folder]:
            os.chdir(folder)
        case ["mkdir", folder]:
            Path(folder).mkdir()
        case words:
            assert words[0] in PROGRAMS, f'Tests cannot run `{line}`. Mark its block with skip="REASON".'
            result = run_command(words)
            status = re.search(r"# exits with (\d)", line)
            assert result.exit_code == (int(status[1]) if status else 0), f"{line}\n{result.output}"
            return result.output
    return ""


def _shows(shown, printed):
    def plain(text):
        return "\n".join(line.rstrip() for line in text.replace(os.sep, "/").strip("\n").splitlines())

    pieces = re.split(r"\s*…\s*", plain(shown))
    return printed is not None and re.fullmatch(".*".join(map(re.escape, pieces)), plain(printed), re.DOTALL)
