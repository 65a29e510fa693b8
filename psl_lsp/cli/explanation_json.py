"""What `psl-lsp explain --json` prints."""

from dataclasses import asdict

from psl_lsp.api.result import Result
from psl_lsp.explain.views import AtomView, Chain, Place, Reason, plain


def explanation_json(result: Result, atom: str, limit: int) -> dict[str, object]:
    """Lists the strongest `limit` reasons in each direction."""
    explainer = result.explainer
    explanation, interval = result.explain(atom, per_group=0), explainer.range_of(atom)
    sides = (explanation.down, explanation.up)
    pages = [explainer.reasons(atom, None, side.direction, limit=limit) for side in sides]
    reasons = sorted((reason for page in pages for reason in page.items), key=lambda reason: -reason.force)
    return {
        **_atom(explanation.atom),
        "range": [interval.low, interval.high],
        "words": explanation.atom.words,
        "sentence": explanation.sentence,
        "reasons": list(map(_reason, reasons)),
        "omitted_reasons": sum(page.total - len(page.items) for page in pages),
        "forces": {side.direction: {"rules": side.force, "bound": side.bound_force} for side in sides},
        "chains": list(map(_chain, explainer.chains(atom))),
        "pushes": [asdict(push) | {"atom": push.atom.atom} for push in explanation.pushes.items],
        "status": result.status,
        "decisions": result.summary["decisions"],
    }


def _reason(reason: Reason) -> dict[str, object]:
    ground, rule = reason.ground, reason.ground.rule
    return {
        "rule": rule.name or (rule.text if rule.place else rule.label),
        **_place(rule.place),
        "direction": reason.direction,
        "active": ground.active,
        "state": ground.state,
        "distance": ground.distance,
        "force": reason.force,
        "weight": rule.weight,
        "cost": ground.cost,
        "text": f"{reason.opening} {plain(reason.particulars)}",
        "ground_rule": plain(ground.raw),
        "arithmetic": ground.arithmetic,
        "atoms": list(map(_atom, ground.atoms)),
    }


def _chain(chain: Chain) -> dict[str, object]:
    return {
        "direction": chain.direction,
        "links": [{"atom": link.atom.atom, "reason": _reason(link.reason)} for link in chain.links],
        "observations": list(map(_atom, chain.observations)),
        "ending": plain(chain.ending),
    }


def _atom(atom: AtomView) -> dict[str, object]:
    return {
        "atom": atom.atom,
        "value": atom.value,
        "kind": atom.kind,
        "undecided": atom.undecided,
        **_place(atom.place),
    }


def _place(place: Place | None) -> dict[str, object]:
    return {"path": place and place.path, "line": place and place.line}
