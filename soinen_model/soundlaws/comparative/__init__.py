"""The default model. Idea generation searches for a short description of the family, and two phases judge it."""

from threadpoolctl import threadpool_limits

from psl_lsp import Runner
from soinen_model.lexicon.words import WordList
from soinen_model.soundlaws.comparative import changes, proto_sounds
from soinen_model.soundlaws.comparative.ancestry import with_ancestor
from soinen_model.soundlaws.comparative.iteration import Study, study
from soinen_model.soundlaws.comparative.reporting import report_of
from soinen_model.soundlaws.evidence import Judgements
from soinen_model.soundlaws.report import Report

PHASES = (proto_sounds.PHASE, changes.PHASE)

# Steering runs the phases again and again on the same words.
_latest: list[tuple[object, Study]] = []


def infer(runner: Runner, words: WordList, judgements: Judgements) -> Report:
    ancestor = None
    if name := runner.options.get("ancestor"):
        words, ancestor = with_ancestor(words, name)
    named = {atom[1] for predicate in ("Prec", "Pinv") for atom in runner.decided(proto_sounds.PHASE, predicate)}
    named.update(symbol for atom in runner.decided(changes.PHASE, "Plaw") for symbol in atom[2:4])
    extra_sounds = named.difference(symbol for form in words.forms for symbol in form.sounds)
    key = words, list(judgements.items()), ancestor, extra_sounds
    if not _latest or _latest[0][0] != key:
        # The search multiplies thousands of small matrices, and threads would only wait for one another.
        with threadpool_limits(1, "blas"):
            _latest[:] = [(key, study(words, judgements, ancestor, extra_sounds, runner.progress))]
    known = _latest[0][1]
    found = proto_sounds.reconstruct(runner, known)
    return report_of(known, found, changes.infer(runner, known, found))
