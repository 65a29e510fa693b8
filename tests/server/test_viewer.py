import re
from functools import partial
from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcInvalidParams

from psl_lsp import Session
from psl_lsp.server.viewer.protocol import PREFIX, REQUESTS
from tests.fixtures import write_model
from tests.server.editor import editing, until

RULES = "1: Seen(X) -> Is(X) ^2\n1: !Is(X) ^2\nIs('a') = Is('b') .\nIs(X) <= 0.9 .\n"
A, B = 'Is("a")', 'Is("b")'


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "model", RULES, {"Seen/1": "b 1; a 1"}, {"Is/1": "a; b"})


def plain(value):
    """The client makes named tuples of the objects in an answer that it does not know."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(plain, value))
    return round(value, 6) if isinstance(value, float) else value


async def send(editor, path, request, **params):
    return plain(await editor.client.protocol.send_request_async(PREFIX + request, {"model": path.as_uri(), **params}))


async def result_of(editor, path, request, **params):
    reply = await send(editor, path, request, **params)
    assert "failure" not in reply, reply
    return reply["result"]


async def beliefs(ask):
    return [(atom["value"], atom["decision"]) for atom in (await ask("atoms", kind="targets"))["items"]]


def test_the_docs_list_every_request():
    page = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(\w+)` \|", page.partition("## Panel requests")[2], re.MULTILINE) == list(REQUESTS)


async def test_the_panel_reads_a_run(model):
    async with editing(model.parent) as editor:
        ask, reply = partial(result_of, editor, model), partial(send, editor, model)
        assert (await ask("overview"))["shown"] is None
        assert (await reply("atoms"))["failure"]["kind"] == "no-run"
        editor.open(model)
        await editor.run(model)
        assert (await ask("overview"))["summary"]["groundRules"] == 7
        page = await ask("atoms", predicate="Is", sort="name", descending=True, limit=1)
        assert (page["total"], [(atom["atom"], atom["undecided"]) for atom in page["items"]]) == (2, [(B, False)])
        assert (await ask("explanation", atom=A))["up"]["force"] == 1
        assert (await ask("reasons", atom=A, rule=0, direction="up"))["total"] == 1
        assert (await ask("range", atom=A))["high"] == 0.5
        assert [chain["direction"] for chain in await ask("chains", atom=A)] == ["up", "down"]
        assert B in [atom["atom"] for atom in (await ask("graph", atoms=[A]))["atoms"]]
        assert "<graphml" in await ask("graphml", atoms=[A])
        assert [rule["groundings"] for rule in await ask("rules")] == [2, 2, 1, 2]
        assert (await ask("groundRules", rule=0))["total"] == 2
        row = (model.parent / "Seen_observations.txt").as_uri()
        assert await ask("subject", uri=row, line=1) == {"rule": None, "atom": 'Seen("a")'}
        editor.replace(model, "1: Seen", "\n\n1: Seen")
        assert await ask("subject", uri=model.as_uri(), line=3) == {"rule": 1, "atom": None}
        for request, params in [("explanation", {"atom": "Is(z)"}), ("groundRules", {"rule": 9}), ("undo", {})]:
            assert (await reply(request, **params))["failure"]["kind"] == "usage"
        with pytest.raises(JsonRpcInvalidParams):
            await reply("decide", kind="bless", atom=A)


async def test_the_panel_steers(model):
    async with editing(model.parent) as editor:
        ask, reply = partial(result_of, editor, model), partial(send, editor, model)
        editor.open(model)
        await editor.run(model)
        await ask("saveRun", name="plain")
        first = (await reply("overview"))["revision"]
        fixed = await reply("decide", kind="fix", atom=A, value=0.8)
        assert (fixed["revision"] > first, fixed["result"]["summary"]["decisions"]) == (True, 1)
        assert await beliefs(ask) == [(0.8, "fix"), (0.8, None)]
        assert (await ask("explanation", atom=A))["up"]["groups"][0]["rule"]["label"] == "your decision"
        assert (await ask("compare"))["moves"]["items"][1] == {"atom": B, "before": 0.5, "after": 0.8}

        refused = await reply("decide", kind="fix", atom=B, value=0)
        assert (refused["revision"], refused["failure"]["kind"]) == (fixed["revision"], "conflict")
        assert refused["failure"]["problems"][0]["place"]["line"] == 3
        assert (await editor.state("done")).summary.decisions == 1
        assert editor.errors(model) == []
        assert (await ask("decisions"))["items"] == [{"kind": "fix", "atom": A, "value": 0.8, "atoms": 1}]
        assert Path(await ask("export", folder=(model.parent / "out").as_uri())).is_file()

        assert (await ask("undo"))["canRedo"]
        assert (await ask("whatIf", weights={"0": 3}, off=[3]))["shown"] == "trial"
        assert await beliefs(ask) == [(0.75, None)] * 2
        assert (await ask("redo"))["shown"] == "current"
        assert (await ask("show", run="saved:plain"))["summary"]["decisions"] == 0
        assert await beliefs(ask) == [(0.5, None)] * 2
        assert (await ask("compare", before="trial"))["moves"]["total"] == 2
        assert await ask("deleteRun", name="plain") == []
        assert await beliefs(ask) == [(0.8, "fix"), (0.8, None)]


async def test_the_panel_stays_with_its_model_when_another_with_the_same_rules_is_run(model):
    config, other = model.with_name("config.json"), model.with_name("other.json")
    async with editing(model.parent) as editor:
        other.write_text(config.read_text().replace("Seen_observations", "dim"))
        model.with_name("dim.txt").write_text("a\t0.4\nb\t0.4\n")
        await editor.command("psl.chooseConfig", model, config)
        editor.open(model)
        await editor.run(model)
        assert "From the run" not in await editor.hover(model, "Is")
        await editor.run(other)
        assert "From the run of `other.json`." in await editor.hover(model, "Is")
        assert await beliefs(partial(result_of, editor, model)) == [(0.5, None)] * 2
        assert await beliefs(partial(result_of, editor, other)) == [(0.2, None)] * 2
        await result_of(editor, model, "decide", kind="reject", atom=A)
    assert (len(Session(config).decisions), len(Session(other).decisions)) == (1, 0)


async def test_a_step_back_is_stored_even_if_the_model_then_fails(model):
    session = Session(model)
    session.fix(A, 0.8)
    session.fix(A, 0.1)
    async with editing(model.parent) as editor:
        editor.open(model, RULES.replace("0.9", "0.5"))
        assert (await send(editor, model, "undo"))["failure"]["kind"] == "conflict"
        await editor.state("failed")
        assert (await result_of(editor, model, "undo"))["summary"]["decisions"] == 0
        await editor.state("done")


@pytest.mark.parametrize("trusted", [True, False])
async def test_editor_and_command_line_see_each_others_decisions(model, trusted):
    async with editing(model.parent, trusted=trusted) as editor:
        ask = partial(result_of, editor, model)
        editor.open(model)
        await editor.run(model)
        elsewhere = Session(model.with_name("config.json"))
        elsewhere.reject(B)
        if trusted:
            await until(lambda: editor.statuses[-1].summary.decisions)
            elsewhere.undo()
            await until(lambda: not editor.statuses[-1].summary.decisions)
            elsewhere.redo()
            await until(lambda: editor.statuses[-1].summary.decisions)
        else:
            await editor.state("stale")
            await editor.run(model)
            await editor.state("done")
        assert await beliefs(ask) == [(0, None), (0, "reject")]
        await ask("undo")
        assert Session(model).decisions == ()
