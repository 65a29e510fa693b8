import pytest

import psl_lsp
from psl_lsp.explain.views import AtomQuery
from tests.fixtures import write_files

MODEL = """
    //- model.yaml
    # /// @predicate Hint(P, T): {P} hints at {T}
    # /// @constant "10": Zoë
    rules: ["1: Is(P, T) = Hint(P, T) ^2"]
    predicates:
      Hint/2:
        observations: [["1", cat, 0.9], ["10", cat, 0.2], ["10", dog, 0.6]]
      Is/2:
        targets: [["1", cat], ["10", cat], ["10", dog], ["2", dog]]
        truth: [["1", cat, 1], ["10", cat, 1]]
"""


@pytest.fixture(scope="module")
def explainer(tmp_path_factory):
    return psl_lsp.infer(write_files(tmp_path_factory.mktemp("model"), MODEL)).explainer


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (AtomQuery(search="DOG hin"), "Hint 10 dog"),
        (AtomQuery(search='Is("10", "dog")'), "Is 10 dog"),
        (AtomQuery(search="ZOË", kind="observations"), "Hint 10 cat; Hint 10 dog"),
        (AtomQuery(search="nobody"), ""),
        (AtomQuery(predicate="is", arguments=("1",)), "Is 1 cat"),
        (AtomQuery(predicate="is", arguments=("", "do")), "Is 10 dog; Is 2 dog"),
        (AtomQuery(arguments=("", "", "cat")), ""),
        (AtomQuery(kind="undecided"), "Is 2 dog"),
        (AtomQuery(kind="observations", descending=True), "Hint 10 dog; Hint 10 cat; Hint 1 cat"),
        (AtomQuery(kind="targets", sort="belief"), "Is 2 dog; Is 10 cat; Is 10 dog; Is 1 cat"),
        (AtomQuery(kind="targets", sort="error"), "Is 1 cat; Is 10 cat; Is 10 dog; Is 2 dog"),
        (AtomQuery(kind="targets", sort="error", descending=True), "Is 10 cat; Is 1 cat; Is 10 dog; Is 2 dog"),
    ],
)
def test_queries(explainer, query, expected):
    assert "; ".join(" ".join([atom.predicate, *atom.arguments]) for atom in explainer.atoms(query).items) == expected


def test_pages(explainer):
    page = explainer.atoms(AtomQuery(), offset=2, limit=2)
    assert (page.offset, page.total) == (2, 7)
    assert [(atom.label, atom.truth) for atom in page.items] == [("Zoë hints at dog", None), ('Is("1", "cat")', 1)]
    assert explainer.atoms(AtomQuery(), offset=7).items == ()


def test_predicates(explainer):
    hint, target = explainer.predicates()
    assert (hint.parameters, hint.description, hint.observations) == (("P", "T"), "P hints at T", 3)
    assert (target.targets, target.has_truth, hint.has_truth) == (4, True, False)
