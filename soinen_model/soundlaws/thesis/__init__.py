"""The model of chapter 4 of Daneyko (2020): each phase's ideas in a module, and its reasoning in the file beside it."""

from psl_lsp import Runner
from soinen_model.lexicon.words import WordList
from soinen_model.soundlaws.counting import GappedTrie, default_overlap
from soinen_model.soundlaws.evidence import Judgements, gather_evidence
from soinen_model.soundlaws.notation import correspondence_id
from soinen_model.soundlaws.report import Report
from soinen_model.soundlaws.thesis import contexts, inventory, laws
from soinen_model.soundlaws.thesis.findings import Findings
from soinen_model.soundlaws.thesis.reporting import report_of

PHASES = (inventory.PHASE, contexts.PHASE, laws.PHASE)


def infer(runner: Runner, words: WordList, judgements: Judgements) -> Report:
    evidence = gather_evidence(words, judgements, runner.progress)
    runner.progress("Counting correspondences", 0)
    columns = (column for etymon in evidence.etyma for column in etymon.columns)
    counts = GappedTrie(columns, default_overlap(len(evidence.languages))).ungapped()
    ids = {sounds: correspondence_id(evidence.languages, sounds) for sounds in sorted(counts.frequencies)}
    found = Findings(
        correspondences={name: sounds for sounds, name in ids.items()},
        frequencies={name: counts.frequencies[sounds] for sounds, name in ids.items()},
        completions={column: [ids[sounds] for sounds in options] for column, options in counts.completions.items()},
    )
    for phase in (inventory, contexts, laws):
        found = phase.infer(runner, evidence, found)
    return report_of(evidence, found)
