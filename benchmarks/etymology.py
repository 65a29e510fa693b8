"""Times `soinen etymology` on Germanic, and scores its loans against the experts' marks, beside a baseline.

    python benchmarks/etymology.py ../shared/wordlists

Cognates are detected, because expert sets give loans away. The trees and contacts below are model-labelled, from
textbook knowledge. The baseline calls a form a loan if its set has a word in a language that it may have borrowed from.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from loans import HEADER, run, show, word_list_options

GERMANIC = "(((isl,nor),swe,dan)North_Germanic,(deu,nld,(eng)Old_English)West_Germanic)Germanic;"
FAMILIES = {
    "kessler": (
        "(Albanian,(English,German)Germanic,(French)Latin)Indo-European;",
        "French > English; Latin > English; Latin > German; Latin > Albanian; Turkish > Albanian; French > Turkish",
    ),
    "uralex": (
        "(((101,102,104,105)West_Saami,(106,107,108)East_Saami)Saami,((203,204,207,208)North_Finnic,209,210,211,212)"
        "Finnic,301,401,((501,503)Komi,504)Permic,(601,701,807)Ugric,(901,902,907)Samoyedic)Uralic;",
        "Finnic > Saami; 203 > 105; 203 > 106; 204 > 107; 204 > 108; 208 > 209; 210 > 212; Komi > 701; Komi > 807; "
        "Komi > 902; 807 > 907; 504 > 401",
    ),
    "iecor-germanic": (
        "(303,(((23,36,304)302,(20,58)Danish_and_Bokmål,145,(69)157)North_Germanic,((22)298,(26)301,297,(21,24)300,"
        "((27,120,263)299)295)West_Germanic)North-West_Germanic)Germanic;",
        "302 > 22; 300 > 22; 21 > 26; 299 > Danish_and_Bokmål; 300 > Danish_and_Bokmål; 299 > 69; 300 > 69; "
        "20 > 23; 20 > 304; 69 > 145; 27 > 120",
    ),
}


def main(folder, scratch):
    options = family_options(scratch, GERMANIC, "North_Germanic > Old_English")
    command = [Path(sys.executable).with_name("soinen"), "etymology", folder / "nel-germanic", "-o", scratch / "out"]
    start = time.perf_counter()
    subprocess.run([*command, *(f"--{name}={path}" for name, path in options.items())], check=True, capture_output=True)
    print(f"All concepts of nel-germanic, from the command to its table: {time.perf_counter() - start:.1f} s\n")
    print(HEADER)
    for name, family in FAMILIES.items():
        options = {**word_list_options(folder / name), **family_options(scratch, *family), "cognates": "detected"}
        report, forms, _ = run("etymology", options)
        cases = list(attested_words(report))
        marked = np.array([forms[word["form"]].loan for word, _ in cases])
        beliefs, shared = np.array([word["loan"] for word, _ in cases]), np.array([is_in for _, is_in in cases])
        show(name, marked, "soinen etymology", beliefs > 0.5, beliefs)
        show(name, marked, "Shared with a donor", shared, shared)


def family_options(scratch, tree, contacts):
    (scratch / "tree.nwk").write_text(tree, encoding="utf-8")
    (scratch / "contacts.txt").write_text(contacts.replace("; ", "\n"), encoding="utf-8")
    return {"tree": scratch / "tree.nwk", "contacts": scratch / "contacts.txt"}


def attested_words(report):
    """Each with whether a donor of its language, or of an ancestor, has a word of its set."""
    parents = {language["id"]: language["parent"] for language in report["languages"]}

    def lineage(language):
        return {language} | lineage(parents[language]) if language else set()

    for concept in report["concepts"]:
        words = [word for word in concept["etymologies"] if word["form"]]
        for word in words:
            own = lineage(word["language"])
            donors = {contact["donor"] for contact in report["contacts"] if contact["recipient"] in own}
            cognates = (other for other in words if other["cognate_set"] == word["cognate_set"] and other is not word)
            yield word, any(donors & (lineage(other["language"]) - own) for other in cognates)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
