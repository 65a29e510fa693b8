import csv
import shutil

from psl_lsp.diagnostics import errors_in
from psl_lsp.files import read_source
from psl_lsp.model.data import load_facts
from psl_lsp.model.loading import load_model
from psl_lsp.model.reading import is_psl_config, read_config
from tests.fixtures import SHARED, needs_shared
from tests.model.test_data import load

pytestmark = needs_shared


def test_every_public_config_is_recognised_and_read_in_full():
    paths = [path for suffix in ("json", "data") for path in SHARED.glob(f"psl-*/**/*.{suffix}")]
    assert paths
    for source in map(read_source, paths):
        assert is_psl_config(source), source.path
        assert read_config(source).complete, source.path


def test_public_models_load_every_row_without_a_finding():
    paths = list(SHARED.glob("psl-models/*/model.psl"))
    assert paths
    for model in map(load_model, paths):
        facts = load_facts(model)
        assert [*model.diagnostics, *facts.diagnostics] == []
        files = [path for path, source in model.config.data_files if source.partition != "truth"]
        inline = [
            source for each in model.predicates.values() for source in each.sources if source.partition != "truth"
        ]
        rows = sum(1 for path in files for row in csv.reader(path.read_text().splitlines(), delimiter="\t") if row)
        assert len(facts.values) == rows + len(inline) - len(files)


def test_published_space_separated_data_is_read_or_refused_by_name(tmp_path):
    folder = SHARED / "psl-models/go-annotation"
    for path in [folder / "original/input.data", *folder.glob("original/data/*")]:
        shutil.copyfile(path, tmp_path / path.name)
    published, clean = (load_facts(load_model(path)) for path in (tmp_path / "input.data", folder / "config.json"))
    refused = {found.location.path.stem.upper() for found in errors_in(published.diagnostics)}
    assert refused == {key for key, table in clean.tables.items() if table.predicate.arity == 1}
    assert {published.text_of(atom) for atom in range(len(published.values))} == {
        clean.text_of(atom) for atom in range(len(clean.values)) if clean.table_of(atom).predicate.key not in refused
    }


def test_published_counts_above_1_are_refused_by_line(tmp_path):
    path = SHARED / "psl-models/buzzfeed-fake-news/original/BuzzFeedNewsIDUserShare.txt"
    lines = path.read_text(encoding="utf-8").splitlines()
    bad = [number for number, line in enumerate(lines) if line.endswith("\t2")]
    facts = load(tmp_path, observations=[path.as_posix()])
    *named, rest = facts.diagnostics
    assert [(found.severity, found.location.line) for found in named] == [("error", line) for line in bad[:20]]
    assert f"{len(bad) - 20:,} more bad rows" in rest.message
    assert (len(facts.values), facts.tables["A"].complete) == (len(lines) - len(bad), False)
