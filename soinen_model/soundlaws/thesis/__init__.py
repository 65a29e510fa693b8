"""The model of chapter 4 of Daneyko (2020): each phase's ideas in a module, and its reasoning in the file beside it."""

from psl_lsp import Diagnostic, Location, Runner, counted
from soinen_model.lexicon.words import WordList
from soinen_model.soundlaws.counting import GappedTrie, default_overlap
from soinen_model.soundlaws.evidence import Evidence, Judgements, gather_evidence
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
    if evidence.etyma and not found.established:
        runner.warnings.append(_too_few_full_sets(runner, evidence, found))
    return report_of(evidence, found)


def _too_few_full_sets(runner: Runner, evidence: Evidence, found: Findings) -> Diagnostic:
    full = sum(None not in etymon.members for etymon in evidence.etyma)
    most = max(found.frequencies.values(), default=0)
    message = (
        "The model of the thesis has found no proto-sound, and so no law. It needs correspondences that span all "
        f"{len(evidence.languages)} languages, and {full:,} of {counted(len(evidence.etyma), 'cognate set')} do. "
        f"The commonest counts {most:.1f} times, and about 4 are needed. "
        "Try more words, fewer languages, or the default model."
    )
    return Diagnostic("too-little-evidence", "warning", message, Location(runner.options["wordlist"]))
