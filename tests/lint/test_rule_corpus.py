"""Public rule files get an error exactly where LINQS rejects them."""

import csv

from psl_lsp.diagnostics import errors_in
from psl_lsp.files import read_source
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.loading import load_model
from tests.fixtures import SHARED, needs_shared

CORPUS = SHARED / "psl-rules"


def verdicts():
    with (CORPUS / "verdicts.tsv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def assert_verdict(path, verdict, data=None):
    model = load_model(path, data=data)
    errors = [error for error in errors_in(check_text(model)[1]) if error not in model.diagnostics]
    assert bool(errors) == (verdict == "rejected"), (path, errors[:1])
    for error in errors:
        source = read_source(error.location.path)
        start, end = source.span_of(error.location)
        assert source.path == path
        assert start < end or "holds none" in error.message


@needs_shared
def test_rule_files_alone(tmp_path):
    (tmp_path / ".git").mkdir()
    for row in verdicts():
        original = CORPUS / row["file"]
        if original.suffix == ".psl":
            (tmp_path / "model.psl").write_bytes(original.read_bytes())
            assert_verdict(tmp_path / "model.psl", row["verdict"])


@needs_shared
def test_rule_files_with_their_declarations():
    for row in verdicts():
        if row["data_file"]:
            assert_verdict(CORPUS / row["file"], row["verdict_with_data_declarations"], CORPUS / row["data_file"])


@needs_shared
def test_rules_inline_in_configs():
    for row in verdicts():
        if row["file"].endswith(".json"):
            assert_verdict(CORPUS / row["file"], row["verdict"])
