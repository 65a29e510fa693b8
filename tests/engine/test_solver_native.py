import importlib.util

import numpy as np
import pytest

from psl_lsp.engine.solver import native

SOURCE = """
from psl_lsp.arrays import Floats

def scale(values: Floats, count: int, factor: float) -> None:
    for place in range(count):
        values[place] *= factor
"""


@pytest.fixture
def module(tmp_path):
    (tmp_path / "loops.py").write_text(SOURCE)
    spec = importlib.util.spec_from_file_location("loops", tmp_path / "loops.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def compiles_and_works(module):
    """Whether loading had to compile."""
    pauses, values = [], np.arange(3.0)
    native.Library(module, lambda: pauses.append(None)).bind(module.scale, values, 3, 0.5)()
    assert values.tolist() == [0, 0.5, 1]
    return bool(pauses)


def test_cache_is_used_unless_it_is_damaged(module, tmp_path, monkeypatch):
    monkeypatch.setattr(native, "user_cache_path", lambda _name: tmp_path / "cache")
    assert compiles_and_works(module)
    assert not compiles_and_works(module)
    [path] = (tmp_path / "cache").iterdir()
    path.write_bytes(path.read_bytes()[:100])
    assert compiles_and_works(module)


def test_cache_that_cannot_be_written_is_done_without(module, tmp_path, monkeypatch):
    monkeypatch.setattr(native, "user_cache_path", lambda _name: tmp_path / "loops.py" / "cache")
    assert compiles_and_works(module)


def test_array_of_the_wrong_type_is_refused(module, tmp_path, monkeypatch):
    monkeypatch.setattr(native, "user_cache_path", lambda _name: tmp_path)
    with pytest.raises(TypeError, match="float64"):
        native.Library(module, lambda: None).bind(module.scale, np.arange(3), 3, 0.5)
