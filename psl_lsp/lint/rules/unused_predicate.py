"""The config declares a predicate that no rule uses.

## Why it matters
Its data is read for nothing, and if it has targets, nothing decides their values. A rule may be missing.

## Example
```psl
1.0: Likes(A, B) -> Knows(A, B)
```
```data
observed Likes/2: ann bob
observed Neighbours/2: ann bob
target Knows/2: ann bob
```

## Use instead
Use the predicate, or remove it from the config.
```psl
1.0: Likes(A, B) -> Knows(A, B)
1.0: Neighbours(A, B) -> Knows(A, B)
```
"""

from collections.abc import Iterator

from psl_lsp.diagnostics import Diagnostic
from psl_lsp.files import read_source
from psl_lsp.lint.check import Check
from psl_lsp.lint.text_stage import SoundRules
from psl_lsp.model.discovery import rule_files_for

CHECK = Check("unused-predicate", "hint")


@CHECK.on_model
def _unused(sound: SoundRules) -> Iterator[Diagnostic]:
    model, config = sound.model, sound.model.config
    used = {key for key, _ in model.signatures}
    unused = [predicate for key, predicate in model.predicates.items() if key not in used]
    if not config or not unused or not sound.is_whole:
        return
    rule_file = sound.statements[0].excerpt.source.path
    # A rule file that only borrows a config need not use all of it.
    if config.rules and model.path in (config.source.path, *(path for path, _ in config.rule_files)):
        yield from (CHECK.at(predicate.location, f"No rule uses `{predicate.name}`.") for predicate in unused)
    elif not config.rules and rule_files_for(config.source.path, read_source)[0] == rule_file:
        for predicate in unused:
            yield CHECK.at(predicate.location, f"No rule in `{rule_file.name}` uses `{predicate.name}`.")
