"""Explanations and the table of rules, laid out for a terminal. No text of the user's is read as markup."""

import codecs
import io
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from psl_lsp.cli.escaping import path_text, printable
from psl_lsp.diagnostics import counted
from psl_lsp.explain import views
from psl_lsp.explain.numbers import force_text, value_text

_MAX_WIDTH = 120
_BAR_WIDTH = 20
_BARS_PER_SIDE = 6
_RULES_PER_SIDE = 10
_COLOURS = {"up": "green", "down": "red"}
_ARROWS = {"up": "▲", "down": "▼"}
_IN_ASCII = str.maketrans("▲▼█│−×“”", '^v#|-*""') | str.maketrans({"²": "^2", "…": "..."})
_STATE_STYLES = {"violated": "yellow", "binding": "blue", "slack": "dim"}


class ExplanationPage:
    def __init__(self, *, raw: bool, with_inactive: bool) -> None:
        self._raw = raw
        self._with_inactive = with_inactive
        self._console = _console()

    def show(self, explanation: views.Explanation, chains: Sequence[views.Chain]) -> None:
        # Inside this block the console writes once, at the end.
        with self._console:
            self._headline(explanation)
            if explanation.atom.kind == "target":
                self._balance(explanation)
            else:
                self._pushes(explanation.pushes)
            self._side(explanation.down)
            self._side(explanation.up)
            for chain in chains:
                # A prior alone has been said above.
                if chain.observations or chain.links[1:]:
                    self._chain(chain)

    def _headline(self, explanation: views.Explanation) -> None:
        atom = explanation.atom
        self._line(0, _text(f"{atom.atom} = {value_text(atom.value)}", "bold"), _dim(_place(atom.place)))
        self._line(0, _text(explanation.sentence))
        if explanation.range and atom.kind == "target":
            self._line(0, _text(explanation.range.sentence, "yellow" if atom.undecided else "dim"))
        if atom.truth is not None:
            self._line(0, _dim(f"The truth data has {value_text(atom.truth)}."))

    def _balance(self, explanation: views.Explanation) -> None:
        """Downward forces grow to the left of an axis, and upward ones to the right."""
        down, up = _bars(explanation.down), _bars(explanation.up)
        longest = max((force for _, force in down + up), default=0)
        if not longest:
            return
        width = min(_BAR_WIDTH, self._console.width // 6)
        table = Table.grid(Column(justify="right"), Column(justify="right"), "", "", "", padding=(0, 1))
        totals = [force_text(side.force + side.bound_force) for side in (explanation.down, explanation.up)]
        table.add_row("", _dim(f"down {totals[0]}"), _dim("│"), _dim(f"{totals[1]} up"), "")
        for row in range(max(len(down), len(up))):
            cells = {}
            for direction, bars in (("down", down), ("up", up)):
                label, force = bars[row] if row < len(bars) else ("", 0.0)
                bar = Text("█" * max(round(width * force / longest), force > 0), _COLOURS[direction])
                cells[direction] = [bar, _text(f"{label}: {force_text(force)}" if force else "")]
            table.add_row(*reversed(cells["down"]), _dim("│"), *cells["up"])
        self._heading("Balance of forces")
        for line in self._console.render_lines(table, self._console.options.update(width=self._console.width - 2)):
            self._line(2, Text.assemble(*((segment.text, segment.style or "") for segment in line)))

    def _pushes(self, pushes: views.Page[views.Push]) -> None:
        self._heading("Which targets do its ground rules push?")
        if not pushes.total:
            self._line(2, _text("None: no ground rule that holds it exerts a force."))
        for push in pushes.items:
            atom = _valued(push.atom)
            self._line(2, self._force(push.direction, push.force), atom)
        if rest := pushes.total - len(pushes.items):
            self._line(2, _dim(f"and {rest:,} more"))

    def _side(self, side: views.Side) -> None:
        self._heading(side.question)
        self._line(0, _text(side.answer))
        active = [group for group in side.groups if group.active]
        for group in side.groups if self._with_inactive else active[:_RULES_PER_SIDE]:
            self._group(group, side.direction)
        folded = []
        if weaker := active[_RULES_PER_SIDE:]:
            folded.append(
                f"{counted(len(weaker), 'more rule')}, {_with_force(sum(one.force for one in weaker), len(weaker))}"
            )
        if inactive := sum(group.count - group.active for group in side.groups):
            folded.append(counted(inactive, "inactive ground rule"))
        if folded and not self._with_inactive:
            self._console.line()
            self._line(2, _dim(f"Not shown: {', and '.join(folded)}. --all lists them."))

    def _group(self, group: views.ReasonGroup, direction: views.Direction) -> None:
        rule = group.rule
        facts = [_place(rule.place), _weight(rule)]
        if group.count > 1:
            facts.append(f"{group.active:,} of {group.count:,} groundings active")
        self._console.line()
        self._line(
            2, self._force(direction, group.force), _text(rule.label, "bold"), _dim(", ".join(filter(None, facts)))
        )
        self._line(4, _text(rule.text if self._raw else rule.description, "italic"))
        reasons = [reason for reason in group.reasons if reason.ground.active or self._with_inactive]
        if not self._with_inactive:
            # One grounding without force is enough to stand for the others.
            reasons = [reason for reason in reasons if reason.force] or reasons[:1]
        if not self._with_inactive and not self._raw:
            # The two groundings of a symmetric rule read alike.
            reasons = list({(reason.opening, reason.particulars): reason for reason in reasons}.values())
        for reason in reasons:
            self._reason(reason)
        if rest := (group.count if self._with_inactive else group.active) - len(reasons):
            force = max(group.force - sum(reason.force for reason in reasons), 0.0)
            self._line(4, _dim(f"and {rest:,} more, {_with_force(force, rest)}"))

    def _reason(self, reason: views.Reason) -> None:
        ground = reason.ground
        force = f"{_ARROWS[reason.direction]} {force_text(reason.force)}"
        tag = Text.assemble(f"{force:<9} ", (f"{ground.state:<9}", _STATE_STYLES[ground.state]))
        if not self._raw:
            opening = f"{reason.opening} " * (reason.opening != ground.rule.description)
            self._hanging(4, tag, _text(opening) + _linked(reason.particulars))
            return
        self._hanging(4, tag, _linked(ground.raw))
        self._line(4 + tag.cell_len, _dim(ground.arithmetic))
        rows = [_place(atom.place) for atom in ground.atoms if atom.kind == "observed" and atom.place]
        if rows:
            self._line(4 + tag.cell_len, _dim(f"observed at {', '.join(rows)}"))

    def _chain(self, chain: views.Chain) -> None:
        self._heading(f"What holds it {chain.direction} in the end?")
        for number, link in enumerate(chain.links, 1):
            reason, atom = link.reason, link.atom
            subject = _valued(atom)
            rule = _text(reason.ground.rule.label, "bold")
            self._line(2, _dim(f"{number}."), subject, self._force(reason.direction, reason.force), rule)
            self._line(6, _linked(reason.ground.raw if self._raw else reason.particulars))
        self._line(2, _linked(chain.ending))
        for atom in chain.observations:
            self._line(6, _valued(atom), _dim(_place(atom.place) or "not listed"))

    def _force(self, direction: views.Direction, force: float) -> Text:
        return Text(f"{_ARROWS[direction]} {force_text(force)}", _COLOURS[direction])

    def _heading(self, title: str) -> None:
        self._console.line()
        self._line(0, _text(title, "bold underline"))

    def _line(self, indent: int, *cells: Text) -> None:
        self._hanging(indent, Text(), Text("  ").join(filter(None, cells)))

    def _hanging(self, indent: int, tag: Text, body: Text) -> None:
        margin = indent + tag.cell_len
        for number, line in enumerate(body.wrap(self._console, max(self._console.width - margin, 20))):
            line.rstrip()
            self._console.print(
                Text.assemble(" " * indent, " " * tag.cell_len if number else tag, line), soft_wrap=True
            )


def show_rules(summaries: Sequence[views.RuleSummary]) -> None:
    titles = ("Groundings", "Active", "Violated", "Distance", "Mean", "Cost")
    figures = (Column(title, justify="right", no_wrap=True) for title in titles)
    table = Table(Column("Rule", overflow="fold"), *figures, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for summary in summaries:
        rule = summary.rule
        name = Text.assemble(_text(rule.label, "bold"), "  ", _dim(_place(rule.place)), "\n", _text(rule.text))
        table.add_row(name, *_figures([summary]))
    table.add_section()
    table.add_row("All", *_figures(summaries), style="bold")
    _console().print(table)


def _figures(summaries: Sequence[views.RuleSummary]) -> Iterable[str]:
    columns = [(one.groundings, one.active, one.violated, one.distance, one.cost) for one in summaries]
    *counts, distance, cost = map(sum, zip((0,) * 5, *columns, strict=True))
    amounts = (distance, distance / max(counts[0], 1), cost)
    return [*(f"{count:,}" for count in counts), *(force_text(round(amount, 6)) for amount in amounts)]


def _bars(side: views.Side) -> list[tuple[str, float]]:
    bars = [(group.rule.label, group.force) for group in side.groups if group.force]
    if len(bars) > _BARS_PER_SIDE:
        rest = bars[_BARS_PER_SIDE - 1 :]
        bars[_BARS_PER_SIDE - 1 :] = [(f"{len(rest):,} other rules", sum(force for _, force in rest))]
    if side.bound_force:
        bars.append((f"the bound at {1 if side.direction == 'down' else 0}", side.bound_force))
    return bars


def _with_force(force: float, count: int) -> str:
    amount = force_text(force)
    return "with no force" if amount == "0" else f"with a force of {amount}{' in all' * (count > 1)}"


def _console() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error("stand-ins", _stand_ins)
        sys.stdout.reconfigure(errors="stand-ins")
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _MAX_WIDTH) if console.is_terminal else _MAX_WIDTH
    return console


def _stand_ins(error: UnicodeError) -> tuple[bytes, int]:
    """For the characters that the locale lacks."""
    assert isinstance(error, UnicodeEncodeError)
    return error.object[error.start : error.end].translate(_IN_ASCII).encode("ascii", "backslashreplace"), error.end


def _weight(rule: views.RuleView) -> str:
    return "constraint" if rule.weight is None else f"weight {rule.weight:g}{' squared' * rule.squared}"


def _place(place: views.Place | None) -> str:
    return f"{path_text(Path(place.path))}:{place.line}" if place else ""


def _valued(atom: views.AtomView) -> Text:
    return _text(f"{atom.atom} = {value_text(atom.value)}{' (undecided)' * bool(atom.undecided)}", "cyan")


def _linked(text: views.Text) -> Text:
    return Text.assemble(*(_text(piece.text, "cyan" if piece.atom else "") for piece in text))


def _dim(text: str) -> Text:
    return _text(text, "dim")


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))
