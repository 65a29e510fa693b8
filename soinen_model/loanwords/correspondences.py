"""Sound correspondences that the user gives: a table with a column for each language."""

from collections import defaultdict
from itertools import combinations, product
from pathlib import Path

from psl_lsp import Diagnostic, listed
from soinen_model.lexicon.reading.entries import columns_named, ids_by_name, name_key, quoted, warning
from soinen_model.lexicon.reading.headers import UNCUT, is_uncut
from soinen_model.lexicon.sounds import canonical
from soinen_model.lexicon.words import NO_SOUND, WordList
from soinen_model.tables import bad_table, read_number, read_table
from soinen_model.theory import Match


def read_correspondences(path: Path, words: WordList) -> tuple[dict[Match, float], list[Diagnostic]]:
    """Raises `ModelError`. A sound that its language lacks in the word list gives a warning."""
    known = ids_by_name(words.languages)
    header, rows = read_table(path, lambda cells: len({known.get(name_key(cell)) for cell in cells} - {None}) > 1)
    if not header:
        names = listed([quoted(key) for key in list(words.languages)[:20]], total=len(words.languages))
        raise bad_table(path, f"The header must name two or more of the languages {names}, one for each column.")
    columns: dict[str, int] = {}
    for place, key in enumerate(map(name_key, header.cells)):
        if key in known and columns.setdefault(known[key], place) != place:
            raise bad_table(path, f"Two columns are for {quoted(words.languages[known[key]])}.", header.line)
    beliefs = columns_named(header.cells, ("belief", "weight"))
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    for language, sound in {(form.language, sound) for form in words.forms for sound in form.sounds}:
        spellings[language][canonical(sound)] = sound
    found: dict[Match, float] = {}
    warnings = []
    for row in rows:
        if is_uncut(row):
            raise bad_table(path, UNCUT, row.line)
        belief = read_number(path, row, header.cells.index(beliefs[0]), 1) if beliefs else 1.0
        sounds = defaultdict(list)
        for language, place in sorted(columns.items()):
            for symbol in (part.strip("/[]") for part in row.cells[place].replace(",", " ").split()):
                if spelled := spellings[language].get(canonical(symbol)):
                    sounds[language].append(spelled)
                elif symbol not in NO_SOUND:
                    message = f"No word of {quoted(words.languages[language])} has the sound {quoted(symbol)}."
                    warnings.append(warning("unknown-symbol", path, message, row.line))
        for one, other in combinations(sounds, 2):
            for first, second in product(sounds[one], sounds[other]):
                match = Match(one, first, other, second)
                found[match] = max(belief, found.get(match, 0))
    if not found:
        raise bad_table(path, "No row pairs two sounds of the word list.", header.line)
    return found, warnings
