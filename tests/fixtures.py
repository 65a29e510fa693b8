"""Small models written inline."""

import json
import re
from pathlib import Path
from textwrap import dedent

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public models in ../shared are absent")


def write_files(folder, fixture):
    """Writes a fixture in which `//- name` starts a file, and returns the first. With no name it is `model.psl`."""
    parts = re.split(r"^//- (.+)\n", dedent(fixture).lstrip("\n"), flags=re.MULTILINE)
    files = {"model.psl": parts[0]} if parts[0] or len(parts) == 1 else {}
    files.update(zip(parts[1::2], parts[2::2], strict=True))
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")
    return folder / next(iter(files))


def write_model(folder, rules, observed=None, targets=None, options=None):
    """Writes `model.psl`, `config.json` and data files, and returns the first.

    Data is given like `{"Knows/2": "a b 0.5; b c"}`: semicolons between rows, and spaces between columns.
    """
    folder.mkdir(parents=True, exist_ok=True)
    predicates = {}
    for partition, data in (("observations", observed), ("targets", targets)):
        for predicate, rows in (data or {}).items():
            name = f"{predicate.split('/')[0]}_{partition}.txt"
            lines = ["\t".join(row.split()) + "\n" for row in rows.split(";") if row.strip()]
            (folder / name).write_text("".join(lines), encoding="utf-8")
            predicates.setdefault(predicate, {})[partition] = [name]
    config = {"rules": "model.psl", "predicates": predicates, "options": options or {}}
    (folder / "config.json").write_text(json.dumps(config, indent=1), encoding="utf-8")
    return write_files(folder, rules)
