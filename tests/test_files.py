import pytest

from psl_lsp.files import named_path


@pytest.mark.parametrize("name", ["//host/share/a.txt", "\\\\host/share/a.txt"])
def test_a_name_in_a_file_never_leads_to_a_network_host(tmp_path, name):
    assert named_path(name, tmp_path).parts == (tmp_path.anchor, "host", "share", "a.txt")
