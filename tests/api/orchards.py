"""A model with one rule that tells the truth, one that is noise, and a prior."""

import json
import random

RULES = ["1: Sensor(X) -> Frost(X) ^2", "1: Rumour(X) -> Frost(X) ^2", "1: !Frost(X) ^2"]


def sample(seed, size=30, good="Sensor"):
    chance, names = random.Random(seed), [f"{seed}-{number}" for number in range(size)]
    truth = {name: chance.randrange(2) for name in names}
    noise = {name: chance.randrange(2) for name in names}
    data = {
        (source, "observations"): [[name, (truth if source == good else noise)[name]] for name in names]
        for source in ("Sensor", "Rumour")
    }
    return data | {("Frost", "targets"): [[name] for name in names], ("Frost", "truth"): list(map(list, truth.items()))}


def write_orchards(folder, splits=None, *, name="model.json", evaluations=(), more=None, **sections):
    predicates = {"Sensor/1": {}, "Rumour/1": {}, "Frost/1": {"evaluations": list(evaluations)}, **(more or {})}
    for split, data in (splits or {"all": sample(0)}).items():
        for (predicate, partition), rows in data.items():
            predicates[f"{predicate}/1"].setdefault(partition, {})[split] = rows
    (folder / name).write_text(json.dumps({"rules": RULES, "predicates": predicates, **sections}))
    return folder / name
