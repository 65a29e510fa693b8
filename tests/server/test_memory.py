"""A server runs for days, so its caches must let go of the versions that a file has passed through."""

import gc
import sys
import weakref

from psl_lsp.ide.digests import key_of
from psl_lsp.ide.highlighting import highlight_text
from psl_lsp.lint.declaring import declaration
from psl_lsp.lint.text_stage import check_text
from psl_lsp.model.loading import load_model
from psl_lsp.server.buffers import read_saved
from psl_lsp.syntax.formatter import format_edits
from tests.fixtures import write_model


def survivors(versions):
    references = list(map(weakref.ref, versions))
    gc.collect()
    return [source.text for reference in references if (source := reference())]


def test_only_the_latest_save_of_a_file_is_kept(tmp_path):
    def saved(text):
        (tmp_path / "rows.txt").write_text(text)
        return read_saved(tmp_path / "rows.txt")

    assert survivors(map(saved, ["a", "ab", "abc"])) == ["abc"]


def test_a_fix_keeps_only_the_latest_version_of_its_config(tmp_path):
    def offered_a_fix(text):
        (tmp_path / "model.yaml").write_text(text)
        model = load_model(tmp_path / "model.yaml")
        assert declaration(model, "B", 1)
        return model.config.source

    texts = [f"rules: ['{weight}: B(X)']\npredicates:\n  A/1: {{}}\n" for weight in range(3)]
    assert survivors(map(offered_a_fix, texts)) == texts[-1:]


def test_the_versions_that_a_rule_passes_through_take_no_memory(tmp_path):
    path = write_model(tmp_path, "", {"Near/2": "a b"}, {"Is/1": "a; b"})

    def blocks_after(weights):
        for weight in weights:
            path.write_text(f"{weight}: Near(X, Y) & Is(X) -> Is(Y) ^2\n{weight}: Is(+X) <= 1\n{weight}: Near(X) ->")
            model = load_model(path)
            check_text(model)
            format_edits(model.documents[0])
            for statement in model.statements:
                key_of(statement)
                list(highlight_text(statement.excerpt.text, frozenset()))
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(range(100, 150))
    # Each of these hundred versions would take hundreds of blocks. Bounded caches may take a few.
    assert blocks_after(range(200, 300)) - before < 3000
