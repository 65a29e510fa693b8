"""The etymology model as psl-lsp sees it. It does not read the loan marks of the word list."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from psl_lsp import Diagnostic, Location, Phase, Pipeline, PipelineOption, Runner, listed
from soinen_model.etymology.contacts import read_contacts
from soinen_model.etymology.family import Family, read_family
from soinen_model.etymology.ideas import Ideas, Word, generate, words_of
from soinen_model.etymology.report import Report
from soinen_model.etymology.reporting import Histories, write_tables
from soinen_model.lexicon.cognates import cognate_sets, detect_cognates
from soinen_model.lexicon.words import WordList
from soinen_model.options import WORD_LIST_OPTIONS, words_for
from soinen_model.soundlaws.evidence import judged
from soinen_model.theory import PLAUSIBLE, Theory, judgements, read_theory, settled, share

_ORIGINS = {"Inherited": 3, "Borrowed": 3, "BorrowedFrom": 4, "UnknownOrigin": 3}
PHASE = Phase(
    name="etymology",
    title="Origins of words",
    rules=Path(__file__).with_name("etymology.psl"),
    predicates={
        **_ORIGINS,
        "Estranged": 1,
        **dict.fromkeys(("Parent", "Wandering", "Lineage", "SameSet"), 2),
        **dict.fromkeys(("Had", "UnlikeKin", "JudgedLoan", "JudgedNative"), 3),
        "UnlikeDonor": 4,
    },
    twins={"BorrowedFrom": "Contact", "UnlikeKin": "HasKin"},
    judgements=["SameSet"],
)


def _run(runner: Runner) -> Report:
    words, theory = words_for(runner), read_theory(runner, PHASE.name)
    family = read_family(runner.options["tree"], words)
    contacts = read_contacts(runner.options["contacts"], family) if "contacts" in runner.options else {}
    placed = set(family.parents).union(family.parents.values(), contacts, *contacts.values())
    if strays := [f"`{language}`" for language in words.languages if language not in placed]:
        message = f"Neither the tree nor the contacts have {listed(strays)}, whose words therefore get no origin."
        runner.warnings.append(Diagnostic("words-left-out", "warning", message, Location(runner.options["tree"])))
    find_sets = detect_cognates if runner.options.get("cognates") == "detected" else cognate_sets
    own = Theory(related=judgements(runner, PHASE, "SameSet", words))
    lexicon = words_of(words, judged(find_sets(words, progress=runner.progress), theory.joined(own).related))
    ideas = generate(words, lexicon, family, contacts, runner.progress)
    names = _names(words, lexicon, family) | _add_verdicts(ideas, theory, lexicon, family)
    targets = {name: ideas.targets[name] for name in ("Had", *_ORIGINS)}
    beliefs = runner.solve(PHASE, ideas.observations, targets, names)
    histories = Histories(family, contacts, beliefs, set(runner.results[PHASE.name].undecided()))
    share(runner, PHASE.name, own.joined(_findings(runner, lexicon, histories, theory)))
    return histories.report(PHASE.name, words.concepts, lexicon)


def _names(words: WordList, lexicon: Sequence[Word], family: Family) -> dict[str, str]:
    names = dict(family.names)
    for word in lexicon:
        names.update(zip(word.constants, (words.concepts[word.concept], f"‹{word.name}›"), strict=True))
    return names


def _add_verdicts(ideas: Ideas, theory: Theory, lexicon: Sequence[Word], family: Family) -> dict[str, str]:
    """Lists what was decided in other models. Returns the names of the cases: a language, or one of two."""
    homes = {form.id: (word, form.language) for word in lexicon for form in word.forms}
    verdicts = [
        *(("JudgedLoan", forms) for forms in theory.loans),
        *(("JudgedNative", (one,)) for one in theory.native),
    ]
    names = {}
    for predicate, forms in verdicts:
        if not all(form in homes for form in forms):
            continue
        word, languages = homes[forms[0]][0], sorted({homes[form][1] for form in forms})
        case, stages = " or ".join(languages), [set(family.lineage(language)) for language in languages]
        names[case] = " or ".join(family.names[language] for language in languages)
        ideas.observations[predicate][word.key(case)] = 1.0
        # A borrowing that links two words came after their languages had parted.
        suspects = stages[0] if len(stages) == 1 else stages[0] ^ stages[1]
        ideas.observations["Lineage"].update(((case, stage), 1.0) for stage in suspects)
        if predicate == "JudgedLoan" and ideas.targets["Borrowed"].isdisjoint(map(word.key, suspects)):
            # No contact accounts for it, so the donor is unknown.
            ideas.observations["Wandering"].pop(word.constants, None)
            for key in map(word.key, languages):
                ideas.allow("Borrowed", key, key in ideas.targets["UnknownOrigin"])
    return names


def _findings(runner: Runner, lexicon: Sequence[Word], histories: Histories, others: Theory) -> Theory:
    """A decision on the origin of an ancestor's word also settles the words that are inherited from it."""
    decided: Mapping[str, Mapping[tuple[str, ...], bool]] = {
        name: settled(runner, PHASE, name, histories.beliefs[name]) for name in _ORIGINS
    }
    borrowings = {key[:3] for name in ("Borrowed", "BorrowedFrom") for key, yes in decided[name].items() if yes}
    touched = {key[:3] for own in decided.values() for key in own}
    found, loans, native = set(), set(), set()
    for word in lexicon:
        for form in word.forms:
            stages = [word.key(stage) for stage in histories.family.lineage(form.language)]
            if histories.loan(word, form.language) > PLAUSIBLE:
                found.add(form.id)
                if not borrowings.isdisjoint(stages):
                    loans.add((form.id,))
            elif stages[0] in touched:
                native.add(form.id)
    return Theory(frozenset(found - others.known_loans), loans=frozenset(loans), native=frozenset(native))


PIPELINE = Pipeline(
    name="etymology",
    title="Etymologies",
    options=[
        *WORD_LIST_OPTIONS,
        PipelineOption("tree", "path", "The family tree, in the Newick format.", required=True),
        PipelineOption("contacts", "path", "A table with a donor and a recipient in each row."),
        PipelineOption(
            "cognates", "text", "Whether to use the list's cognate sets, as by default.", choices=("given", "detected")
        ),
    ],
    phases=lambda _: [PHASE],
    run=_run,
    write=write_tables,
)
