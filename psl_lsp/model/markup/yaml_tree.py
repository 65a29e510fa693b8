"""YAML, from libyaml's stream of events: unlike its composer, that keeps what came before an error."""

import json
import re
from bisect import bisect_right
from typing import Any

import yaml

from psl_lsp.diagnostics import shortened
from psl_lsp.model.markup.nodes import (
    Items,
    LimitError,
    Mapping,
    Node,
    Row,
    Scalar,
    Tree,
    cell_of,
    check_depth,
    is_merge_key,
)
from psl_lsp.source import Source, Span
from psl_lsp.syntax.tokens import WEIGHT

MAX_ALIASED_CHARACTERS = 4_000_000
_MAX_BROKEN_LINES = 4
_MAX_REREAD_CHARACTERS = 1_000_000

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_PROPERTIES = re.compile(r"(?:[!&]\S*+\s*+)*+")
_COMMENT = re.compile(r"#[^\r\n]*")
_BARE_RULE = re.compile(rf"\s*-\s+(?:{WEIGHT}|[!~]?\w+\()")
_BARE_WEIGHT = re.compile(WEIGHT)
_REWRITTEN = re.compile(
    r"(?P<true>yes|Yes|YES|on|On|ON|True|TRUE)|(?P<false>no|No|NO|off|Off|OFF|False|FALSE)|(?P<null>~|Null|NULL)"
    r"|[-+]?(?:0[0-7]+|0x[0-9a-fA-F_]+|0b[01_]+|[1-9][0-9]*_[0-9_]*(?:\.[0-9_]*)?)|(?P<kept>[-+]?0[0-9]+)"
)
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def parse_yaml(source: Source) -> Tree:
    """After a syntax error, the line to blame is blanked out and the rest is read without it."""
    text = _UNPRINTABLE.sub(" ", source.text)
    first = best = _Builder(source, text)
    fault = first.build()
    if stray := _UNPRINTABLE.search(source.text):
        first.tree.error(Span(*stray.span()), f"YAML does not allow the character `{shortened(stray[0])}`.")
    for _ in range(_MAX_BROKEN_LINES if len(text) * _MAX_BROKEN_LINES < _MAX_REREAD_CHARACTERS else 1):
        if fault is None:
            break
        line, _column = source.position(fault)
        start, width = source.offset(line, 0), len(source.line(line))
        text = text[:start] + " " * width + text[start + width :]
        attempt = _Builder(source, text)
        fault = attempt.build()
        best = max(attempt, best, key=lambda builder: len(builder.starts))
    return Tree(source, False, best.tree.root, best.comments(), first.tree.diagnostics)


class _Builder:
    """Nodes join their parent before they are filled, so an error loses none. `starts` and `ends` are of scalars."""

    def __init__(self, source: Source, text: str) -> None:
        self.tree = Tree(source, is_json=False)
        self.text = text
        self.next_event: Any = _Loader(text).get_event
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.aliased = 0
        self.starts: list[int] = []
        self.ends: list[int] = []
        # The `.data` reader of LINQS resolves aliases and merge keys. Its config reader does not.
        self.resolves_aliases = source.path.suffix.lower() == ".data"

    def build(self) -> int | None:
        """The offset of the syntax error that ended the parse, if one did."""
        try:
            self.next_event()
            if isinstance(self.next_event(), yaml.DocumentStartEvent):
                event = self.next_event()
                self.tree.root = self.open(event)
                self.fill(self.tree.root, event, 1)
                self.next_event()
                if isinstance(event := self.next_event(), yaml.DocumentStartEvent):
                    self.tree.error(_span_of(event), "A config is one YAML document, but a second one starts here.")
        except LimitError:
            pass
        except yaml.MarkedYAMLError as error:
            return self.syntax_error(error)
        return None

    def comments(self) -> list[Span]:
        comments, offset = [], 0
        while comment := _COMMENT.search(self.text, offset):
            scalar = bisect_right(self.starts, comment.start()) - 1
            if scalar >= 0 and comment.start() < self.ends[scalar]:
                offset = self.ends[scalar]
            else:
                comments.append(Span(*comment.span()))
                offset = comment.end()
        return comments

    def open(self, event: Any) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self.alias(event)
        if event.anchor or event.tag:
            start = self.past_properties(event)
        if kind is not yaml.ScalarEvent:
            return Mapping(start, end, []) if kind is yaml.MappingStartEvent else Items(start, end, [])
        self.starts.append(start)
        self.ends.append(end)
        return Scalar(start, end, event.value, event.style or "")

    def fill(self, node: Node, opening: Any, depth: int) -> None:
        if type(opening) is yaml.AliasEvent:
            return
        aliased_before = self.aliased
        if isinstance(node, Mapping | Items):
            check_depth(self.tree, depth, node.start)
            add = self.entry if isinstance(node, Mapping) else self.item
            while not isinstance(event := self.next_event(), yaml.CollectionEndEvent):
                add(node, event, depth + 1)  # type: ignore[arg-type]
            if opening.flow_style:
                node.end = _span_of(event).end
        if opening.anchor:
            self.anchors[opening.anchor] = node, node.end - node.start + self.aliased - aliased_before

    def entry(self, mapping: Mapping, event: Any, depth: int) -> None:
        key = self.open(event)
        self.fill(key, event, depth)
        event = self.next_event()
        value = self.open(event)
        if isinstance(key, Scalar):
            mapping.entries.append((key, value))
        else:
            self.tree.error(key, "Expected a name as the key.")
        self.fill(value, event, depth)
        mapping.end = max(value.end, event.end_mark.index)
        if isinstance(key, Scalar) and is_merge_key(key):
            self.merge(mapping, key, value)

    def merge(self, mapping: Mapping, key: Scalar, value: Node) -> None:
        """Of several mappings, the first to have a key gives its value."""
        for other in value.items if isinstance(value, Items) else [value]:
            if not isinstance(other, Mapping):
                self.tree.error(key, "Expected a mapping to merge, or a list of mappings.")
                return
            for name, entry in other.effective().items():
                mapping.merged.setdefault(name, entry)
        if not self.resolves_aliases:
            self.tree.differs(key, "LINQS refuses the merge key `<<`, except in a `.data` file.")

    def item(self, parent: Items, event: Any, depth: int) -> None:
        item = self.open(event)
        parent.items.append(item)
        self.fill(item, event, depth)
        parent.end = max(item.end, event.end_mark.index)
        if isinstance(item, Items):
            cells = [self.cell(cell) for cell in item.items if isinstance(cell, Scalar)]
            if len(cells) == len(item.items):
                parent.items[-1] = Row(item.start, item.end, tuple(cells))
        elif isinstance(item, Mapping) and len(item.entries) == 1 and _BARE_WEIGHT.match(self.text, item.start):
            parent.items[-1] = self.bare_rule(item)

    def cell(self, scalar: Scalar) -> str:
        rewritten = None if scalar.style else _REWRITTEN.fullmatch(scalar.text)
        if not rewritten:
            return cell_of(scalar)
        if rewritten.lastgroup != "kept":
            reading = f"`{rewritten.lastgroup}`" if rewritten.lastgroup else "a number, and spells it another way"
            message = f"Without quotes, LINQS reads `{shortened(scalar.text)}` as {reading}. Here it stays as written."
            self.tree.differs(
                scalar, message, self.tree.replacement("Add quotes", scalar, f'"{scalar.text}"', safe=True)
            )
        return scalar.text

    def bare_rule(self, mapping: Mapping) -> Node:
        """To YAML, `- 1.0: A(X) -> B(X)` is a mapping with the weight as its key."""
        value = mapping.entries[0][1]
        if not isinstance(value, Scalar) or value.style:
            return mapping
        rule = Scalar(mapping.start, mapping.end, self.text[mapping.start : mapping.end])
        fix = self.tree.replacement("Add quotes", rule, json.dumps(rule.text, ensure_ascii=False), safe=True)
        self.tree.differs(rule, "LINQS refuses a weighted rule without quotes: to YAML its weight is a key.", fix)
        return rule

    def alias(self, event: Any) -> Node:
        span = _span_of(event)
        node, size = self.anchors.get(event.anchor) or (Scalar(*span, ""), 0)
        self.aliased += size
        if event.anchor not in self.anchors:
            self.tree.error(span, f"No complete anchor `&{shortened(event.anchor)}` comes before this alias.")
        elif self.aliased > MAX_ALIASED_CHARACTERS:
            self.tree.error(
                span, f"Aliases repeat more than {MAX_ALIASED_CHARACTERS:,} characters, which is the limit."
            )
            raise LimitError
        elif not self.resolves_aliases:
            self.tree.differs(span, f"LINQS reads this alias as the text `{shortened(event.anchor)}`.")
        return node

    def past_properties(self, event: Any) -> int:
        start, end = _span_of(event)
        if event.tag and not event.tag.startswith("tag:yaml.org"):
            self.tree.error(Span(start, end), "To YAML, a value that starts with `!` is a tag. Put the rule in quotes.")
        properties = _PROPERTIES.match(self.text, start, end)
        return properties.end() if properties else start

    def syntax_error(self, error: yaml.MarkedYAMLError) -> int:
        source = self.tree.source
        offset = min(error.problem_mark.index if error.problem_mark else 0, len(self.text))
        line, _ = source.position(offset)
        if error.context_mark and re.search("simple key|quoted scalar|flow (seq|map)", error.context or ""):
            opened = error.context_mark.index
            if "flow" not in (error.context or "") or not source.line(line).lstrip().startswith(("[", '"', "'")):
                offset = opened
        elif self.starts and source.position(self.starts[-1])[0] < line == source.position(self.ends[-1])[0]:
            # A missing quote or colon made the last scalar run on into this line.
            offset = self.starts[-1]
        line, _ = source.position(offset)
        message = f"This is not valid YAML: {error.problem}."
        if self.text[offset : offset + 1] == "\t":
            message = "YAML is indented with spaces, never with tabs."
        elif _BARE_RULE.match(source.line(line)):
            message += " Put the rule in quotes."
        self.tree.error(Span(offset, max(offset, source.offset(line, len(self.text)))), message)
        return offset


def _span_of(event: Any) -> Span:
    return Span(event.start_mark.index, event.end_mark.index)
