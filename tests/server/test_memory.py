"""A server runs for days, so its caches must let go of the versions that a file has passed through."""

import gc
import weakref

from psl_lsp.lint.declaring import declaration
from psl_lsp.model.loading import load_model
from psl_lsp.server.buffers import read_saved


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
