"""Completion and signature help."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from psl_lsp.ide.predicates import Signature, describe, predicate_keys, signature_of
from psl_lsp.ide.snapshot import Snapshot
from psl_lsp.ide.typing_context import Call, Context, context_at, open_call
from psl_lsp.ide.words import TAGS_ON_PREDICATES, Word, comment_at, rule_before, words_in
from psl_lsp.source import Location, Span
from psl_lsp.syntax.docs import MARKER, TAGS
from psl_lsp.syntax.document import Fragment
from psl_lsp.syntax.tokens import quote

MAX_COMPLETIONS = 100

_AFTER_AN_OPERAND = {"RPAR", "RBRACKET", "NAME", "STRING"}
_IN_DOC_COMMENT = re.compile(
    MARKER.pattern + rf"(?:(?P<tag>@\w*)|@(?:{'|'.join(TAGS_ON_PREDICATES)})\s+(?P<subject>\w*)"
    r"|@(?:(?:signature|targets)\s+\w+\s*\(|type\s+\w+\s*:)(?:[^)]*,)?\s*(?P<type>\w*)|.*\{(?P<placeholder>\w*))"
)


class Completion(NamedTuple):
    """`text` is as the file must spell it. If there are `parameters`, they follow it in parentheses."""

    kind: Literal["predicate", "variable", "constant", "keyword"]
    label: str
    text: str
    parameters: tuple[str, ...] = ()
    detail: str = ""
    documentation: str = ""


class Completions(NamedTuple):
    """The best first. If there are `MAX_COMPLETIONS`, more may come up as the user types on."""

    replaced: Location
    items: list[Completion]


class SignatureHelp(NamedTuple):
    signature: Signature
    documentation: str
    position: int


def complete(snapshot: Snapshot, offset: int) -> Completions | None:
    if comment := comment_at(snapshot.document, offset):
        return _in_comment(snapshot, comment, offset)
    if (context := context_at(snapshot.document, offset)) is None:
        return None
    items = islice(_in_rule(snapshot, context, offset), MAX_COMPLETIONS)
    return Completions(context.excerpt.locate(context.word), list(items))


def signature_help(snapshot: Snapshot, offset: int) -> SignatureHelp | None:
    context = None if comment_at(snapshot.document, offset) else context_at(snapshot.document, offset)
    if context and context.call and (signature := signature_of(snapshot.model, context.call.key)):
        return SignatureHelp(signature, "\n\n".join(describe(snapshot, signature)), context.call.position)
    return None


def _in_rule(snapshot: Snapshot, context: Context, offset: int) -> Iterator[Completion]:
    rule = rule_before(snapshot.document, offset)
    in_reach = words_in(rule) if rule and rule.excerpt is context.excerpt else ()
    words = [word for word in in_reach if word.span != context.word]
    previous = context.before[-1].type if context.before else ""
    if context.in_string:
        yield from _constants(snapshot, context, context.call or _column_compared(context))
    elif context.call:
        if previous not in _AFTER_AN_OPERAND:
            yield from _variables(words, "variable", "summation")
            yield from _parameter(snapshot, context.call, words)
            yield from _constants(snapshot, context, context.call) if previous != "PLUS" else ()
    elif previous == "COMPARATOR":
        yield from _variables(words, "variable", "summation")
        yield from _constants(snapshot, context, _column_compared(context))
    elif previous == "LBRACE" or (previous == "OR" and any(word.role == "summation" for word in words)):
        yield from _variables(words, "summation")
        yield from _predicates(snapshot, context) if previous == "OR" else ()
    elif context.typed.startswith("@"):
        yield from (Completion("keyword", name, name, ("A", "B")) for name in ("@Min", "@Max"))
    else:
        yield from _predicates(snapshot, context)
        yield from _variables(words, "variable") if previous in ("LPAR", "AND") else ()


def _predicates(snapshot: Snapshot, context: Context) -> Iterator[Completion]:
    has_arguments = context.excerpt.text[context.word.end :].lstrip(" ").startswith("(")
    for signature in _signatures(snapshot, context.typed):
        parameters = () if has_arguments else tuple(signature.parameters)
        documentation = "\n\n".join(describe(snapshot, signature))
        yield Completion("predicate", signature.name, signature.name, parameters, str(signature), documentation)


def _signatures(snapshot: Snapshot, typed: str) -> Iterator[Signature]:
    """Those that start as typed, and then those that hold the letters in their order."""
    pattern = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, typed.upper())))
    keys = sorted(
        filter(pattern.match, predicate_keys(snapshot.model)), key=lambda key: not key.startswith(typed.upper())
    )
    return filter(None, (signature_of(snapshot.model, key) for key in keys))


def _variables(words: list[Word], *roles: str) -> Iterator[Completion]:
    names = dict.fromkeys(word.text for word in words if word.role in roles)
    return (Completion("variable", name, name) for name in names)


def _parameter(snapshot: Snapshot, call: Call, words: list[Word]) -> Iterator[Completion]:
    """A name for a new variable."""
    signature = signature_of(snapshot.model, call.key)
    for name in signature.parameters[call.position : call.position + 1] if signature else ():
        if all(word.text != name for word in words):
            yield Completion("variable", name, name, detail="a new variable")


def _constants(snapshot: Snapshot, context: Context, column: Call | None) -> Iterator[Completion]:
    sample = snapshot.samples.get(column.key) if column else None
    if column is None or sample is None or column.position >= len(sample.constants):
        return
    typed, escape = context.typed.lstrip("'\"").casefold(), context.excerpt.escape
    # Inside the double quotes of a config, single ones need no escape.
    is_single = context.typed.startswith("'") if context.in_string else escape('"') != '"'
    found = [constant for constant in sample.constants[column.position] if typed in constant.casefold()]
    if typed:
        found.sort(key=lambda constant: not constant.casefold().startswith(typed))
    for constant in found:
        literal = quote(constant)
        if is_single:
            literal = "'" + literal[1:-1].replace('\\"', '"').replace("'", "\\'") + "'"
        yield Completion("constant", literal, escape(literal), detail=snapshot.model.docs.constants.get(constant, ""))


def _column_compared(context: Context) -> Call | None:
    """For `X == `, an argument that holds `X`."""
    match [token.type for token in context.before[-2:]]:
        case ["NAME", "COMPARATOR"]:
            tokens, variable = context.before[:-2], context.before[-2]
            calls = (open_call(tokens[:index]) for index in reversed(range(len(tokens))) if tokens[index] == variable)
            return next(filter(None, calls), None)
    return None


def _in_comment(snapshot: Snapshot, comment: Fragment, offset: int) -> Completions | None:
    excerpt = comment.excerpt
    match = _IN_DOC_COMMENT.fullmatch(excerpt.text, comment.span.start, excerpt.text_offset(offset))
    if match is None or match.lastgroup is None:
        return None
    if match.lastgroup == "tag":
        items = [Completion("keyword", f"@{tag}", f"@{tag}", detail=example) for tag, example in TAGS.items()]
    elif match.lastgroup == "type":
        items = [Completion("keyword", name, name, detail="a type") for name in snapshot.model.types.declared]
    elif match.lastgroup == "subject":
        describes = "@predicate" in match[0] or "@case" in match[0]
        items = [
            Completion("predicate", found.name, found.name, tuple(found.parameters) * describes, str(found))
            for found in islice(_signatures(snapshot, match["subject"]), MAX_COMPLETIONS)
        ]
    else:
        items = [Completion("variable", name, name) for name in _placeholders(snapshot, comment)]
    return Completions(excerpt.locate(Span(*match.span(match.lastgroup))), items)


def _placeholders(snapshot: Snapshot, comment: Fragment) -> list[str]:
    """The parameters of the predicate that a comment describes, or else the variables of the next rule."""
    for note in (note for note in snapshot.model.docs.notes if note.tag in ("predicate", "case")):
        if any(line.excerpt is comment.excerpt and line.span.end == comment.span.end for line in note.lines):
            return [parameter.text for parameter in note.parameters if parameter.text.isidentifier()]
    later = (rule for rule in snapshot.document.statements if rule.file_span.start > comment.file_span.start)
    rule = next(later, None)
    return [item.label for item in _variables(list(words_in(rule)), "variable", "summation")] if rule else []
