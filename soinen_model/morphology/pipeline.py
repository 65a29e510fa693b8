"""The morphology model as psl-lsp sees it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from psl_lsp import Phase, Pipeline, PipelineOption, Runner, UsageError, atom_text
from soinen_model.lexicon.reading import read_word_list, word_list_files
from soinen_model.lexicon.words import WordList
from soinen_model.morphology.ideas import Cut, Endings, candidate_cuts, ending_id, length_class, stem_id
from soinen_model.morphology.network import Network, count_network, read_network
from soinen_model.morphology.report import Report, Split, Suffix, write_tables
from soinen_model.options import WORD_LIST_OPTIONS, words_for
from soinen_model.theory import Atoms, Theory, settled, share

PHASE = Phase(
    name="morphology",
    title="Stems and suffixes",
    rules=Path(__file__).with_name("morphology.psl"),
    predicates={
        **dict.fromkeys(("Whole", "Suffix", "Stem", "StandsAlone", "Frequent", "Fragment"), 1),
        **dict.fromkeys(("Sounds", "Means", "Derives", "Tail", "Length"), 2),
        "Split": 3,
    },
    twins={"Split": "Cut"},
)
_EXAMPLES = 3
_FAINT = 0.005


def _run(runner: Runner) -> Report:
    words = words_for(runner)
    network = _network(runner, words)
    runner.progress("Counting endings", 0)
    endings = {key: Endings(form for form in words.forms if form.language == key) for key in words.languages}
    wanted = {*runner.decided(PHASE, "Split"), *runner.decided(PHASE, "Suffix")}
    cuts = {cut.atom: cut for cut in candidate_cuts(words.forms, endings, wanted)}
    targets: dict[str, set[tuple[str, ...]]] = {
        "Split": set(cuts),
        "Whole": {(word,) for word, _, _ in cuts},
        "Stem": {(stem,) for _, stem, _ in cuts},
        "Suffix": {(ending,) for _, _, ending in cuts},
    }
    names = {form.id: form.spelling for form in words.forms}
    for (_, stem, ending), cut in cuts.items():
        names |= {stem: f"{''.join(cut.stem)}-", ending: f"-{''.join(cut.ending)}"}
    names |= {_concept_id(key): name for key, name in words.concepts.items()}
    beliefs = runner.solve(PHASE, _observations(words, list(cuts.values()), endings, network), targets, names)
    decided = settled(runner, PHASE, "Split", cuts)
    share(runner, PHASE.name, Theory(stems={cut.form.id: cut.place for atom, cut in cuts.items() if decided.get(atom)}))
    return _report(words, list(cuts.values()), beliefs, settled(runner, PHASE, "Suffix", targets["Suffix"]))


def _network(runner: Runner, words: WordList) -> Network:
    table, others = runner.options.get("network"), runner.options.get("network_from")
    if table and others:
        raise UsageError("Give a concept network or a word list to count it from, not both.")
    if table:
        network, warnings = read_network(table, words.concepts)
        runner.warnings += warnings
        return network
    if not others:
        return count_network(words, words.concepts)
    runner.progress("Counting the concept network", 0)
    network = count_network(read_word_list(others), words.concepts, [*words.languages, *words.languages.values()])
    if not network:
        raise UsageError(f"No two other languages in `{others.name}` link concepts that are named as in the word list.")
    return network


def _observations(
    words: WordList, cuts: Sequence[Cut], endings: Mapping[str, Endings], network: Network
) -> dict[str, Atoms]:
    stems = {cut.atom[1]: cut.stem for cut in cuts}
    suffixes = {cut.atom[2]: (endings[cut.form.language], cut.ending) for cut in cuts}
    free = [(form.id, stem) for form in words.forms if (stem := stem_id(form.language, form.sounds)) in stems]
    parts = stems | {name: ending for name, (_, ending) in suffixes.items()}
    return {
        "Sounds": dict.fromkeys(free, 1.0),
        "StandsAlone": {(stem,): 1.0 for _, stem in free},
        "Means": {(form.id, _concept_id(form.concept)): 1.0 for form in words.forms},
        "Derives": {tuple(map(_concept_id, link)): strength for link, strength in network.items()},
        "Frequent": {(name,): own.frequency(ending) for name, (own, ending) in suffixes.items()},
        "Fragment": {(name,): own.predictability(ending) for name, (own, ending) in suffixes.items()},
        "Tail": {
            (cut.atom[2], ending_id(cut.form.language, cut.ending[start:])): 1.0
            for cut in cuts
            for start in range(1, len(cut.ending) - 1)
        },
        "Length": {(name, length_class(sounds)): 1.0 for name, sounds in parts.items()},
    }


def _concept_id(concept: str) -> str:
    """Forms and concepts may both be numbered, and each constant has one display name."""
    return f"concept:{concept}"


def _report(
    words: WordList, cuts: Sequence[Cut], beliefs: Mapping[str, Atoms], decided: Collection[tuple[str, ...]]
) -> Report:
    """A suffix that is `decided` on stays in sight, whatever its belief."""
    best: dict[str, Cut] = {}
    for cut in sorted(cuts, key=lambda cut: (beliefs["Split"][cut.atom], -cut.place)):
        if beliefs["Split"][cut.atom] > beliefs["Whole"][cut.form.id,]:
            best[cut.form.id] = cut
    splits = []
    for form in words.forms:
        chosen = best.get(form.id)
        predicate, atom = ("Split", chosen.atom) if chosen else ("Whole", (form.id,))
        splits.append(
            Split(
                form=form.id,
                language=form.language,
                concept=words.concepts[form.concept],
                word=form.spelling,
                stem="".join(chosen.stem if chosen else form.sounds),
                suffix="".join(chosen.ending) if chosen else "",
                belief=beliefs[predicate].get(atom, 1.0),
                phase=PHASE.name,
                atom=atom_text(predicate, atom) if atom in beliefs[predicate] else "",
            )
        )
    bearers = defaultdict(list)
    for split in sorted(splits, key=lambda split: -split["belief"]):
        bearers[split["language"], split["suffix"]].append(split["word"])
    suffixes = [
        Suffix(
            suffix=ending,
            language=language,
            words=len(bearers[language, ending]),
            examples=list(dict.fromkeys(bearers[language, ending]))[:_EXAMPLES],
            belief=belief,
            phase=PHASE.name,
            atom=atom_text("Suffix", (name,)),
        )
        for name, (language, ending) in {cut.atom[2]: (cut.form.language, "".join(cut.ending)) for cut in cuts}.items()
        if (belief := beliefs["Suffix"][name,]) >= _FAINT or (name,) in decided
    ]
    return Report(suffixes=sorted(suffixes, key=lambda one: (-one["belief"], one["atom"])), splits=splits)


PIPELINE = Pipeline(
    name="morphology",
    title="Morphology",
    options=[
        *WORD_LIST_OPTIONS,
        PipelineOption("network", "path", "A table of concepts whose words are often built on one another."),
        PipelineOption(
            "network_from",
            "path",
            "A word list of other languages, to count such a network from.",
            files=word_list_files,
        ),
    ],
    phases=lambda _: [PHASE],
    run=_run,
    write=write_tables,
)
