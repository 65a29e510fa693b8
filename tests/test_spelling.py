from psl_lsp.spelling import nearest

NAMES = [f"{stem}{number}" for stem in ("Knows", "Likes", "Lives") for number in range(400)]


def test_the_nearest_of_many_names():
    assert [nearest(word, NAMES) for word in ("knwos217", "Liks7", "Owns")] == ["Knows217", "Likes7", None]
