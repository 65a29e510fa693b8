"""Runs, in the real process and its workers."""

import asyncio
import json
import re
from urllib.parse import unquote

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

import psl_lsp
from tests.fixtures import write_files, write_model
from tests.server.editor import editing, until

OBSERVED = {"Tall/1": "ann 0.9; bob 0.2"}
TARGETS = {"Seen/1": "ann; bob"}
RULES = "3.0: Tall(X) -> Seen(X) ^2\n1.0: !Seen(X) ^2\n"
# With the weights a and b, the objective is ab / (a + b) times the sum of the squared heights.
SQUARES = 0.9**2 + 0.2**2


@pytest.fixture
def path(tmp_path):
    return write_model(tmp_path, RULES, OBSERVED, TARGETS)


def write_endless_model(folder):
    """Its joins take many minutes on any machine, and little memory. Each is within the limit for one rule."""
    names = ";".join(f"n{number}" for number in range(2500))
    cycle = "N(A) & N(B) & N(C) & (A % B) & (B % C) & (C % A)"
    rules = "".join(f"1: {cycle} & (A != 'n{number}') -> T(A)\n" for number in range(30)) + "1: !T(A) ^2\n"
    return write_model(folder, rules, {"N/1": names}, {"T/1": names})


async def refusal(answer):
    with pytest.raises(JsonRpcException) as caught:
        await answer
    return caught.value


async def grounding(editor):
    """The token of the progress bar that has got that far."""

    def tokens():
        reports = editor.client.progress_reports.items()
        return [token for token, all in reports if all and all[-1].kind == "report" and all[-1].message == "Grounding"]

    return (await until(tokens))[0]


async def test_a_run_takes_the_unsaved_text_and_its_results_go_stale(path):
    (path.parent / "numpy.py").write_text("raise SystemExit('The workspace was imported.')")
    async with editing(path.parent, commands=["psl.openAtom"]) as editor:
        editor.open(path, RULES.replace("3.0", "4.0"))
        summary = await editor.run(path)
        assert summary.keys() == psl_lsp.infer(path).summary.keys()
        assert (summary["status"], summary["objective"]) == ("optimal", pytest.approx(0.8 * SQUARES))
        [reports] = editor.client.progress_reports.values()
        await until(lambda: reports and (reports[0].kind, reports[-1].kind) == ("begin", "end"))
        assert editor.statuses[-1].state == "done"
        atom = await editor.hover(path, "Seen")
        assert '`Seen("ann")` = **0.72**' in atom
        [link] = json.loads(unquote(re.search(r"command:psl.openAtom\?(.*?)\)", atom)[1]))
        assert link == {"uri": path.as_uri(), "atom": 'Seen("ann")'}
        assert "psl.openRule" not in atom

        editor.splice(path, 0, 0, "// Moved.\n")
        await editor.state("stale")
        assert re.search(r"(?s)stale.*2 groundings · 2 active · 2 violated", await editor.hover(path, "4.0"))
        editor.replace(path, "// Moved.\n", "")
        await editor.state("done")
        assert "stale" not in await editor.hover(path, "4.0")
        (path.parent / "Tall_observations.txt").write_text("ann\t0.5\n")
        await editor.state("stale")
        assert (await editor.run(path.with_name("config.json")))["objective"] == pytest.approx(0.8 * 0.25)
        assert "stale" not in await editor.hover(path, "4.0")


async def test_errors_and_conflicts_are_told_and_then_cleared(path):
    async with editing(path.parent) as editor:
        editor.open(path, RULES + "1: Tall(X) -> Seen(Y)")
        error = await refusal(editor.run(path))
        assert (error.code, "model.psl:3: " in error.message) == (-32803, True)
        assert editor.errors(path) == ["unbound-variable"]
        editor.replace(path, "1: Tall(X) -> Seen(Y)", "Tall(X) -> Seen(X) .\nSeen(+X) <= 1 .")
        assert (await editor.run(path))["status"] == "infeasible"
        assert (editor.errors(path), editor.statuses[-1].state) == (["constraint-conflict"], "failed")
        editor.replace(path, "<= 1", "<= 2")
        await until(lambda: not editor.errors(path))
        for arguments in ([], [str(path)]):
            params = types.ExecuteCommandParams("psl.runInference", arguments)
            assert (await refusal(editor.client.workspace_execute_command_async(params))).code == -32602
        assert "cannot be run" in (await refusal(editor.run(path.with_name("Seen_targets.txt")))).message


async def test_a_run_can_be_cancelled_or_lose_its_worker_while_editing_goes_on(path):
    slow = write_endless_model(path.parent / "slow")
    async with editing(path.parent) as editor:
        editor.open(path)
        answer = asyncio.ensure_future(editor.run(slow, request_id="slow"))
        await grounding(editor)
        editor.replace(path, "!Seen", "!Sen")
        await until(lambda: editor.errors(path))
        assert "Closed" in await editor.hover(path, "Tall")
        assert not answer.done()
        editor.client.cancel_request(types.CancelParams("slow"))
        assert (await refusal(answer)).code == -32800

        answer = asyncio.ensure_future(editor.run(slow))
        editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(await grounding(editor)))
        assert (await refusal(answer)).code == -32800

        answer = asyncio.ensure_future(editor.run(slow))
        await grounding(editor)
        editor.kill_workers()
        assert "ended unexpectedly" in (await refusal(answer)).message
        editor.replace(path, "!Sen", "!Seen")
        assert (await editor.run(path))["status"] == "optimal"
        editor.kill_workers()
        assert (await editor.run(path))["status"] == "optimal"


async def test_the_run_that_follows_a_decision_can_be_cancelled(tmp_path):
    slow = write_endless_model(tmp_path)
    async with editing(tmp_path) as editor:
        params = {"model": slow.as_uri(), "kind": "reject", "atom": 'T("n1")'}
        answer = asyncio.ensure_future(editor.client.protocol.send_request_async("psl/viewer/decide", params))
        await editor.state("running")
        await editor.command("psl.cancelInference")
        assert (await answer).failure.message == "Inference was cancelled."
        await editor.state("idle")
    assert psl_lsp.Session(slow).decisions == ()


async def test_a_server_that_is_told_to_end_during_a_run_does_so_quietly(tmp_path, capfd):
    async with editing(tmp_path) as editor:
        answer = asyncio.ensure_future(editor.run(write_endless_model(tmp_path)))
        await grounding(editor)
        workers = editor.process.children()
        await editor.client.shutdown_async(None)
        await refusal(answer)
        editor.client.exit(None)
        await editor.gone(workers)
    assert (editor.client._server.returncode, capfd.readouterr().err) == (0, "")


async def test_in_a_trusted_workspace_beliefs_follow_edits(path):
    async with editing(path.parent, trusted=True) as editor:
        editor.open(path)
        await editor.run(path)
        for weight in ("9.0", "5.0", "1.0"):
            editor.splice(path, 0, 3, weight)
        await until(lambda: editor.statuses[-1].summary.objective == pytest.approx(0.5 * SQUARES))
        await editor.state("done")
        editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"psl": {"live": "off"}}))
        editor.splice(path, 0, 3, "2.0")
        assert not (await editor.state("stale")).live


@pytest.mark.parametrize("options", [{"trusted": False}, {"trusted": True, "live": "off"}])
async def test_only_live_mode_allows_a_run_that_nobody_has_asked_for(path, options):
    async with editing(path.parent, **options) as editor:
        params = types.ExecuteCommandParams("psl.runInference", [path.as_uri(), {"unasked": True}])
        with pytest.raises(JsonRpcException, match="Live mode is off"):
            await editor.client.workspace_execute_command_async(params)


async def test_the_choice_of_a_config_is_asked_for_and_saved(tmp_path):
    config = "predicates: {T/1: open}\ntargets: {T: t.txt}\n"
    path = write_files(tmp_path, f"//- m.psl\n1: !T(X) ^2\n//- a.data\n{config}//- b.data\n{config}//- t.txt\nx\n")
    async with editing(tmp_path) as editor:
        editor.open(path)
        error = await refusal(editor.run(path))
        assert error.data == {"candidates": [(tmp_path / name).as_uri() for name in ("a.data", "b.data")]}
        _, lens = await editor.client.text_document_code_lens_async(types.CodeLensParams(editor.document(path)))
        params = types.ExecuteCommandParams(lens.command.command, lens.command.arguments)
        await editor.client.workspace_execute_command_async(params)
        assert '"m.psl" = "b.data"' in (tmp_path / "psl-lsp.toml").read_text()
        model = await editor.client.protocol.send_request_async("psl/model", {"uri": path.as_uri()})
        assert model.config == (tmp_path / "b.data").as_uri()
        assert (await editor.run(path))["status"] == "optimal"
