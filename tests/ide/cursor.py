"""Fixtures in which `$0` is the cursor."""

from dataclasses import replace

from psl_lsp.api.run import run
from psl_lsp.explain.explainer import Explainer
from psl_lsp.files import read_source
from psl_lsp.ide.analysis import analyse
from psl_lsp.ide.digesting import counts_of, rule_results, samples_of, telling_atoms
from psl_lsp.ide.digests import Results
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.lint.data_stage import ground_sound_rules
from psl_lsp.model.data import load_facts
from psl_lsp.model.loading import load_model
from psl_lsp.settings import load_settings
from psl_lsp.source import edited
from tests.fixtures import write_files, write_model


def at_cursor(folder, fixture, observed=None, targets=None):
    """Writes the files, and returns a snapshot of the one with the cursor, and the cursor's offset."""
    if observed or targets:
        write_model(folder, fixture, observed, targets)
    else:
        write_files(folder, fixture)
    [path] = [path for path in folder.rglob("*.*") if b"$0" in path.read_bytes()]
    text = path.read_bytes().decode()
    path.write_bytes(text.replace("$0", "").encode())
    return snapshot_of(path), text.index("$0")


def snapshot_of(path):
    analysis = analyse(load_model(path), load_settings(path))
    facts = load_facts(analysis.model)
    counts = counts_of(ground_sound_rules(analysis.sound, facts))
    return Snapshot(analysis, analysis.inputs.sources[path], samples_of(facts), counts)


def with_results(snapshot):
    inference = run(snapshot.model).inference
    explainer = Explainer(inference)
    explainer.undecided()
    atoms = dict(telling_atoms(explainer, number) for number in range(len(inference.grounding.rules)))
    results = Results(inference.solution.status, inference.solution.objective, 0, rule_results(inference), atoms, True)
    return replace(snapshot, results=results)


def text_at(location):
    source = read_source(location.path)
    return source.text[slice(*source.span_of(location))]


def places(locations):
    return [f"{location.path.name}:{location.line + 1} {text_at(location)}" for location in locations]


def applied(edits):
    """The new text of each edited file, by its name."""
    sources = {edit.location.path: read_source(edit.location.path) for edit in edits}
    return {
        path.name: edited(
            source.text, [(source.span_of(edit.location), edit.text) for edit in edits if edit.location.path == path]
        )
        for path, source in sources.items()
    }
