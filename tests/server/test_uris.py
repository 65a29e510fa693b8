"""URIs as the clients of each system spell them."""

import os
import subprocess
import sys
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from psl_lsp.server.uris import file_of, is_on_disk, path_of, uri_of


@pytest.mark.parametrize(
    ("uri", "posix", "windows"),
    [
        ("file:///a%20b/m.psl", "/a b/m.psl", None),
        ("file://localhost/a/m.psl", "/a/m.psl", None),
        ("FILE:/a;b/%23%3F%25.psl", "/a;b/#?%.psl", None),
        ("file:///c%3A/a/m.psl", "/c:/a/m.psl", r"C:\a\m.psl"),
        ("file:///C:/a/m.psl", "/C:/a/m.psl", r"C:\a\m.psl"),
        ("file://LOCALHOST/c:/m.psl", "/c:/m.psl", r"C:\m.psl"),
        ("file://c:/m.psl", None, r"C:\m.psl"),
        ("file:///c%3A", "/c:", "C:\\"),
        ("file://host/share/m.psl", None, r"\\host\share\m.psl"),
        ("file:////host/share/m.psl", "/host/share/m.psl", r"\\host\share\m.psl"),
        ("file:m.psl", None, None),
        ("git:/c:/m.psl?{}", None, None),
    ],
)
def test_a_uri_names_the_file_that_the_system_would_open(uri, posix, windows):
    files = (file_of(uri, kind) for kind in (PurePosixPath, PureWindowsPath))
    assert [file and str(file) for file in files] == [posix, windows]


@pytest.mark.parametrize("uri", ["untitled:New%201", "untitled:/a/../m.psl", "file:///a%00", "file://[", "x:\ud800"])
def test_a_buffer_that_is_no_file_keeps_its_uri(uri):
    assert (is_on_disk(path_of(uri)), uri_of(path_of(uri))) == (False, uri)


def test_a_name_that_is_not_ascii_is_found_in_any_locale(tmp_path):
    (path := tmp_path / "sõna 𐌰.psl").touch()
    script = "import sys; from psl_lsp.server.uris import *; p = path_of(sys.argv[1]); print(p.exists(), uri_of(p))"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    printed = subprocess.check_output([sys.executable, "-c", script, path.as_uri()], env=ascii_only, text=True)
    assert printed.split() == ["True", path.as_uri()]
