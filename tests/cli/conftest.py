import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working directory, which is the root of a repository."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path
