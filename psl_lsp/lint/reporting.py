"""Which findings the user gets to see. This decides nothing else: a hidden error still stops a run."""

from collections.abc import Iterable, Iterator

from psl_lsp.diagnostics import Diagnostic, Fix, errors_in
from psl_lsp.lint.codes import needs_config, needs_data, no_such_code, stages_by_code
from psl_lsp.lint.files import bad_settings, bad_suppression, unused_suppression
from psl_lsp.lint.precedence import without_repeats
from psl_lsp.lint.silencing import removal_of
from psl_lsp.lint.suppressions import Suppression, Suppressions
from psl_lsp.model.model import Model
from psl_lsp.settings import Settings, locate_setting
from psl_lsp.spelling import nearest
from psl_lsp.syntax.document import Fragment

# These say that something could not be checked, so `select` does not drop them.
_ALWAYS_SELECTED = {"bad-config", "bad-settings", "syntax-error", "unreadable-file"}
# After these, some rules are not checked against the data.
_GAPS_IN_DATA = {"missing-file", "too-many-groundings", "unsupported-feature"}
_GRAVITY = {"hint": 0, "warning": 1, "error": 2}


def reported(
    diagnostics: Iterable[Diagnostic], model: Model, settings: Settings, *, with_data: bool = False
) -> list[Diagnostic]:
    """Those that no setting or comment hides, with the findings on the settings and comments, in the order of places.

    `diagnostics` must be all findings from the text of the model, and `with_data` says that those from its data are
    among them too.
    """
    found = list(diagnostics)
    suppressions = Suppressions(model)
    if suppressions.all:
        found += (fault for suppression in suppressions.all for fault in _faults(suppression))
        checked = {code for code in _fully_checked(model, found, with_data) if _is_selected(code, settings)}
        found += _unused(suppressions, found, checked)
    found = without_repeats(selected(found, settings))
    if suppressions.all:
        found = [finding for finding in found if not _silencers(finding, suppressions)]
    return in_order(found)


def selected(diagnostics: Iterable[Diagnostic], settings: Settings) -> list[Diagnostic]:
    """Those that the settings ask for, with the findings on the settings themselves."""
    found = [*settings.diagnostics, *_unknown_codes(settings), *diagnostics]
    return [finding for finding in found if _is_selected(finding.code, settings)]


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each finding once. Of two that say the same, the graver stays."""
    distinct: dict[object, Diagnostic] = {}
    for found in diagnostics:
        key = (found.location, found.code, found.message)
        if _GRAVITY[found.severity] > _GRAVITY[distinct.setdefault(key, found).severity]:
            distinct[key] = found
    # Comparing paths is slow, and comparing their texts is not.
    return sorted(distinct.values(), key=lambda found: (str(found.location.path), found.location[1:], found.code))


def _is_selected(code: str, settings: Settings) -> bool:
    wanted = settings.select is None or code in settings.select or code in _ALWAYS_SELECTED
    return wanted and code not in settings.ignore


def _unknown_codes(settings: Settings) -> Iterator[Diagnostic]:
    for word in (*(settings.select or ()), *settings.ignore):
        if word not in stages_by_code() and settings.source:
            yield bad_settings.CHECK.at(locate_setting(settings.source, word), no_such_code(word))


def _silencers(diagnostic: Diagnostic, suppressions: Suppressions) -> list[Fragment]:
    covering = suppressions.covering(diagnostic.location)
    return [code for suppression in covering for code in suppression.codes if code.text == diagnostic.code]


def _faults(suppression: Suppression) -> Iterator[Diagnostic]:
    if not suppression.codes:
        message = "Expected codes in brackets, as in `psl-lsp: ignore[code]` or `psl-lsp: ignore-file[code, code]`."
        yield bad_suppression.CHECK.at(suppression.comment.location, message)
    for code in suppression.codes:
        if code.text not in stages_by_code():
            meant = nearest(code.text, stages_by_code())
            fixes = [Fix(f"Write `{meant}`", (code.excerpt.edit(code.span, meant),), safe=False)] if meant else []
            yield bad_suppression.CHECK.at(code.location, no_such_code(code.text), fixes=fixes)


def _unused(suppressions: Suppressions, found: list[Diagnostic], checked: set[str]) -> list[Diagnostic]:
    used = {code for finding in found for code in _silencers(finding, suppressions)}
    return [
        unused_suppression.CHECK.at(
            code.location,
            f"There is no `{code.text}` to ignore {'here' if suppression.scope else 'in this file'}.",
            fixes=[Fix("Remove the suppression", (removal_of(code, suppression),), safe=True)],
        )
        for suppression in suppressions.all
        for code in suppression.codes
        if code.text in checked and code not in used
    ]


def _fully_checked(model: Model, found: list[Diagnostic], with_data: bool) -> set[str]:
    """The codes of which no finding can be missing from `found`."""
    if errors_in(found):
        return set()
    stages = stages_by_code()
    codes = {code for code in stages if "results" not in stages[code]} - {unused_suppression.CHECK.code}
    in_any_split = sum(len(document.statements) for document in model.documents)
    has_all_rules = 0 < len(model.statements) == in_any_split
    has_gaps = any(finding.code in _GAPS_IN_DATA and finding.severity != "hint" for finding in found)
    if not (with_data and model.config and has_all_rules) or has_gaps or model.config.has_queries:
        codes = {code for code in codes if not needs_data(code)}
    if not (model.config and has_all_rules):
        codes = {code for code in codes if not needs_config(code)}
    return codes
