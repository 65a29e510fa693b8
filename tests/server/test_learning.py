import asyncio

import pytest
from pygls.exceptions import JsonRpcException

from tests.api.orchards import RULES, sample, write_orchards
from tests.server.editor import editing, until
from tests.server.test_viewer import plain, result_of

TEXT = "\n".join(RULES) + "\n"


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
        [score] = [score for score in await result_of(editor, model, "scores") if score["primary"]]
        assert (score["metric"], score["before"], score["lowerIsBetter"]) == ("mse", first, True)
        assert score["value"] < first / 2


async def test_cancelling_keeps_the_best_weights(model):
    # A search takes all its rounds, and with this much data that lasts for seconds.
    write_orchards(model.parent, {"all": sample(0, 90)}, rules="model.psl", options={"runtime.learn.method": "search"})
    async with editing(model.parent) as editor:
        editor.open(model)
        learning = asyncio.ensure_future(editor.command("psl.learnWeights", model))
        reports = editor.client.progress_reports.values()
        await until(
            lambda: any(
                (getattr(one, "percentage", 0) or 0) > 42 and "Learning" in one.message
                for bar in reports
                for one in bar
            )
        )
        await editor.command("psl.cancelInference")
        result = plain(await learning)
        assert result["message"].startswith("Interrupted")
        assert len(result["changes"]) == 1


async def test_learning_without_truth_says_so(model):
    write_orchards(model.parent, {"all": sample(0) | {("Frost", "truth"): []}}, rules="model.psl")
    async with editing(model.parent) as editor:
        with pytest.raises(JsonRpcException, match="has a truth value"):
            await editor.command("psl.learnWeights", model)
