import asyncio

import pytest
from pygls.exceptions import JsonRpcException

from tests.api.orchards import RULES, sample, write_orchards
from tests.server.editor import editing, run_at_startup, until
from tests.server.test_viewer import plain, result_of

TEXT = "\n".join(RULES) + "\n"
ENDLESS_SEARCH = """
    import sys

    if sys.argv == ["-c"]:
        from psl_lsp.api.learning import learn

        learn._STEPS *= 10**6
"""


@pytest.fixture
def model(tmp_path):
    (tmp_path / "model.psl").write_text(TEXT)
    write_orchards(tmp_path, rules="model.psl")
    return tmp_path / "model.psl"


async def test_weights_are_learned_from_the_buffer_and_the_scores_show_the_change(model):
    async with editing(model.parent) as editor:
        editor.open(model, f"// unsaved\n{TEXT}")
        first = plain(await editor.run(model))["metrics"]["Frost"]["mse"]
        [change] = plain(await editor.command("psl.learnWeights", model))["changes"]
        assert (change["uri"], change["before"], model.read_text()) == (model.as_uri(), editor.texts[model], TEXT)

        best, *others = await result_of(editor, model, "contributions")
        assert (best["rule"]["number"], len(others), best["gain"] > 0.1) == (0, 2, True)

        editor.replace(model, change["before"], change["after"])
        await editor.run(model)
        # Running again changes nothing, so the scores are still compared with those before the edit.
        await editor.run(model)
        [score] = [score for score in await result_of(editor, model, "scores") if score["primary"]]
        assert (score["metric"], score["before"], score["lowerIsBetter"]) == ("mse", first, True)
        assert score["value"] < first / 2


async def test_learning_can_be_cancelled_or_lose_its_worker(model, monkeypatch):
    run_at_startup(ENDLESS_SEARCH, model.parent / "site", monkeypatch)
    write_orchards(model.parent, rules="model.psl", options={"runtime.learn.method": "search"})
    async with editing(model.parent) as editor:
        learning = await improving(editor, model)
        [worker] = editor.process.children()
        worker.terminate()
        with pytest.raises(JsonRpcException, match="ended unexpectedly"):
            await learning

        learning = await improving(editor, model)
        await editor.command("psl.cancelInference")
        result = plain(await learning)
        assert (result["message"].startswith("Interrupted"), len(result["changes"])) == (True, 1)
        assert (model.read_text(), editor.process.children()) == (TEXT, [])


async def improving(editor, model):
    """Starts to learn, and waits until the best score has changed."""
    bars = editor.client.progress_reports
    bars.clear()
    learning = asyncio.ensure_future(editor.command("psl.learnWeights", model))

    def scores():
        return {
            one.message for bar in bars.values() for one in bar if one.kind == "report" and "Learning:" in one.message
        }

    await until(lambda: len(scores()) > 1)
    return learning


async def test_learning_without_truth_says_so(model):
    write_orchards(model.parent, {"all": sample(0) | {("Frost", "truth"): []}}, rules="model.psl")
    async with editing(model.parent) as editor:
        with pytest.raises(JsonRpcException, match="has a truth value"):
            await editor.command("psl.learnWeights", model)
