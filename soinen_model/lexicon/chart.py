"""The chart of the International Phonetic Alphabet, and the marks that go with its letters."""

PLACES = (
    "bilabial",
    "labio-dental",
    "dental",
    "alveolar",
    "post-alveolar",
    "retroflex",
    "alveolo-palatal",
    "palatal",
    "labio-palatal",
    "velar",
    "labio-velar",
    "uvular",
    "pharyngeal",
    "epiglottal",
    "glottal",
)
MANNERS = ("stop", "affricate", "fricative", "nasal", "trill", "tap", "approximant")
HEIGHTS = ("close", "near-close", "close-mid", "mid", "open-mid", "near-open", "open")
BACKNESSES = ("front", "near-front", "central", "near-back", "back")

# One cell for each of PLACES, with the voiceless sound before the comma.
_CONSONANT_ROWS = (
    ("stop", "p,b , t̪,d̪ t,d , ʈ,ɖ ȶ,ȡ c,ɟ , k,ɡ k͡p,ɡ͡b q,ɢ , ʡ, ʔ,"),
    ("affricate", "p͡ɸ,b͡β p͡f,b͡v t͡θ,d͡ð t͡s,d͡z t͡ʃ,d͡ʒ ʈ͡ʂ,ɖ͡ʐ t͡ɕ,d͡ʑ c͡ç,ɟ͡ʝ , k͡x,ɡ͡ɣ , q͡χ,ɢ͡ʁ , , ,"),
    ("affricate", ", , , t͡ɬ,d͡ɮ , , , , , , , , , , ,"),
    ("fricative", "ɸ,β f,v θ,ð s,z ʃ,ʒ ʂ,ʐ ɕ,ʑ ç,ʝ , x,ɣ ʍ, χ,ʁ ħ,ʕ ʜ,ʢ h,ɦ"),
    ("fricative", ", , s̪,z̪ ɬ,ɮ , ꞎ, , , , , , , , , ,"),
    ("nasal", ",m ,ɱ ,n̪ ,n , ,ɳ ,ȵ ,ɲ , ,ŋ ,ŋ͡m ,ɴ , , ,"),
    ("trill", ",ʙ , ,r̪ ,r , , , , , , , ,ʀ , , ,"),
    ("tap", ", ,ⱱ , ,ɾ , ,ɽ , , , , , , , , ,"),
    ("tap", ", , , ,ɺ , , , , , , , , , , ,"),
    ("approximant", ", ,ʋ , ,ɹ , ,ɻ , ,j ,ɥ ,ɰ ,w , , , ,"),
    ("approximant", ", , ,l̪ ,l , ,ɭ ,ȴ ,ʎ , ,ʟ , , , , ,"),
)
# One row for each of HEIGHTS and one cell for each of BACKNESSES, with the unrounded vowel before the comma.
_VOWEL_ROWS = (
    "i,y , ɨ,ʉ , ɯ,u",
    ", ɪ,ʏ ᵻ,ᵿ ,ʊ ,",
    "e,ø , ɘ,ɵ , ɤ,o",
    "ᴇ, , ə, , ,",
    "ɛ,œ , ɜ,ɞ , ʌ,ɔ",
    "æ, , ɐ, , ,",
    "a,ɶ , ᴀ, , ɑ,ɒ",
)

CONSONANTS = {
    letter: (voicing, place, manner)
    for manner, row in _CONSONANT_ROWS
    for place, cell in zip(PLACES, row.split(), strict=True)
    for voicing, letter in zip(("voiceless", "voiced"), cell.split(","), strict=True)
    if letter
}
VOWELS = {
    letter: (rounding, height, backness)
    for height, row in zip(HEIGHTS, _VOWEL_ROWS, strict=True)
    for backness, cell in zip(BACKNESSES, row.split(), strict=True)
    for rounding, letter in zip(("unrounded", "rounded"), cell.split(","), strict=True)
    if letter
}
LATERALS = frozenset({"t͡ɬ", "d͡ɮ", "l̪", *"ɬɮꞎɺlɭȴʎʟ"})
RHOTICS = frozenset({"r̪", *"rʀɾɽɹɻ"})
SIBILANTS = frozenset(letter for letter in CONSONANTS if set(letter) & set("szʃʒʂʐɕʑ"))

# Letters that stand for a letter of the chart with one more feature.
MARKED_LETTERS = {
    letter: (plain, mark)
    for mark, letters, plains in (
        ("implosive", "ɓɗᶑʄɠʛ", "bdɖɟɡɢ"),
        ("click", "ʘǀǃǂǁ", ("p", "t̪", "t", "c", "t͡ɬ")),
        ("velarized", "ɫɧ", "lʃ"),
        ("rhotacized", "ɚɝ", "əɜ"),
        ("apical", "ɿʅʮʯ", "ɨɨʉʉ"),
    )
    for letter, plain in zip(letters, plains, strict=True)
}
# What people type for a letter, and letters that the IPA has retired.
RESPELLINGS = str.maketrans(
    {"ʦ": "t͡s", "ʣ": "d͡z", "ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʨ": "t͡ɕ", "ʥ": "d͡ʑ", "\u035c": "\u0361", "\u030a": "\u0325"}
    | dict(zip("g:ǝәεɩɷγφˁ’ʻłı", "ɡːəəɛɪʊɣɸˤʼʔɬɯ", strict=True))
)
TIE = "\u0361"
TONE_LETTERS = "⁰¹²³⁴⁵⁶⁷⁸⁹0123456789˥˦˧˨˩"
# Some transcriptions write these as sounds of their own. Each then counts as the consonant that it resembles.
SECONDARY = {"ʲ": "j", "ʷ": "w", "ʰ": "h", "ʱ": "ɦ", "ˠ": "ɰ", "ˤ": "ʕ", "ˀ": "ʔ", "ʼ": "ʔ", "ⁿ": "n", "∼": "ŋ"}
MARKS = {
    mark: name
    for name, marks in {
        "long": "ː",
        "half-long": "ˑ",
        "short": "\u0306",
        "aspirated": "ʰ",
        "breathy": "ʱ\u0324",
        "creaky": "\u0330",
        "palatalized": "ʲ",
        "labialized": "ʷᶣ",
        "velarized": "ˠ\u0334",
        "pharyngealized": "ˤ",
        "glottalized": "ˀ",
        "ejective": "ʼ",
        "nasalized": "\u0303\u0328∼",
        "nasal": "ⁿᵐᵑᶮᶯ",
        "released": "ˡʳˢˣᶿʶᵊ",
        "unreleased": "\u031a",
        "rhotacized": "˞",
        "devoiced": "\u0325",
        "voiced": "\u032c",
        "dental": "\u032a\u0346",
        "apical": "\u033a",
        "laminal": "\u033b",
        "linguolabial": "\u033c",
        "syllabic": "\u0329\u030d",
        "non-syllabic": "\u032f\u0311",
        "strong": "\u0348",
        "weak": "\u0349",
        "advanced": "\u031f\u0318",
        "retracted": "\u0320\u0331\u0319",
        "raised": "\u031d˔",
        "lowered": "\u031e˕",
        "centralized": "\u0308\u033d",
        "more-rounded": "\u0339",
        "less-rounded": "\u031c",
        "dotted": "\u0307\u0323",
        "tone": "\u030b\u0301\u0304\u0300\u030f\u0302\u030c\u1dc4\u1dc5\u1dc6\u1dc7\u1dc8\u1dc9",
    }.items()
    for mark in marks
}
