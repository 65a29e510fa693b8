from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner

from soinen_model.cli.estimate import command
from soinen_model.lexicon.estimation import transition_beliefs
from soinen_model.lexicon.sankoff import Lineages
from soinen_model.lexicon.scores import SoundScores
from soinen_model.lexicon.transitions import TransitionMatrix, general_transitions
from soinen_model.lexicon.trees import parse_tree
from tests.fixtures import write_files
from tests.lexicon.families import invented_family
from tests.projects import soinen


def test_a_list_that_is_too_short_to_estimate_from_is_refused(tmp_path):
    words = write_files(tmp_path, "//- words.csv\nConcept,a,b\nx,pata,bata\n//- tree.nwk\n(a,b);\n")
    told = soinen("estimate", words, "--tree", tmp_path / "tree.nwk", "-o", tmp_path, status=2).stderr
    assert "too short" in told


def test_sankoff_finds_the_cheapest_history():
    lineages, chance = Lineages(parse_tree("((a,b),((c)x,d,e));")), np.random.default_rng(1)
    leaves, parents = [0, 1, 3, 5, 6], {0: 2, 1: 2, 2: 8, 3: 4, 4: 7, 5: 7, 6: 7, 7: 8}
    for _ in range(30):
        costs, column = chance.random((4, 4)) * (1 - np.eye(4)), chance.integers(0, 4, 5)
        attested = dict(zip(leaves, column, strict=True))
        changes = lineages.changes({leaf: np.array([state]) for leaf, state in attested.items()}, costs)
        histories = (
            attested | dict(zip([2, 4, 7, 8], states, strict=True)) for states in product(set(column), repeat=4)
        )
        least = min(
            sum(costs[states[parent], states[node]] for node, parent in parents.items()) for states in histories
        )
        assert sum(costs[older, newer].item() for _, older, newer in changes) == pytest.approx(least)


def test_beliefs_follow_the_equations_of_the_thesis():
    def curve(x):
        return 2 / (1 + np.exp(-x)) - 1

    counts = np.array([[[6.0, 2], [0, 2]], [[1, 1], [0, 0]], [[0, 0], [0, 0]]])
    assert transition_beliefs(counts)[0, 1] == pytest.approx(curve(0.1 * (curve(0.2 * 2) + curve(0.5 * 1))))


def test_the_shipped_matrix_has_the_landmarks_of_the_thesis_and_serves_any_sound():
    belief = general_transitions().belief
    assert (belief("t", "t"), belief("t", "d")) == (1, pytest.approx(0.97, abs=0.025))
    assert belief("k", "a") < 0.01 < belief("p", "h")
    assert belief("tʃ", "s") == belief("t͡ʃ", "s") > belief("tʃʰ", "s") > 0
    assert belief("ȶ", "t") > belief("ȶ", "m")
    assert belief("$", "$") == belief("⁵⁵", "⁵⁵") == 1 > belief("⁵⁵", "³") > belief("⁵⁵", "a") == 0


def test_the_command_finds_the_changes_of_an_invented_family(tmp_path):
    rows = [f"{form.language},{form.concept},{' '.join(form.sounds)}\n" for form in invented_family().forms]
    (tmp_path / "words.csv").write_text("Language,Concept,IPA\n" + "".join(rows), encoding="utf-8")
    (tmp_path / "tree.nwk").write_text("((a,b),(c,d));")
    arguments = [f"{tmp_path}/words.csv", "--tree", f"{tmp_path}/tree.nwk", "--output", f"{tmp_path}/out"]
    assert CliRunner().invoke(command, [*arguments, "--credit", "Invented"]).exit_code == 0
    belief = TransitionMatrix.read(tmp_path / "out/sound-transitions.tsv").belief
    assert belief("p", "h") > belief("h", "p") == belief("p", "m") == 0
    scores = SoundScores.read(tmp_path / "out/sound-scores.tsv")
    assert scores.values[scores.place("p"), scores.place("h")] > 0 > scores.values[scores.place("p"), scores.place("t")]
    (tmp_path / "tree.nwk").write_text("(a,b,c);")
    assert "The tree lacks `d`" in str(CliRunner().invoke(command, arguments).exception)
