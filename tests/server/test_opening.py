"""The first check of a large file, which the test holds up for as long as it likes."""

import asyncio

from lsprotocol import types

from psl_lsp.server.opening import LARGE_TEXT
from tests.fixtures import write_model
from tests.server.editor import editing, run_at_startup, until
from tests.server.test_runs import OBSERVED, RULES, TARGETS, refusal

HOLD = """
    import time
    from psl_lsp.lint import text_stage

    def check_text(model, check=text_stage.check_text):
        while model.path.name == "large.psl" and not model.path.with_name("go").exists():
            time.sleep(0.01)
        return check(model)

    text_stage.check_text = check_text
"""


async def test_other_files_are_served_meanwhile(tmp_path, monkeypatch):
    run_at_startup(HOLD, tmp_path / "site", monkeypatch)
    small, large = write_model(tmp_path / "small", RULES, OBSERVED, TARGETS), tmp_path / "large.psl"
    async with editing(tmp_path) as editor:

        def hover(name):
            params = types.HoverParams(**editor.at(large, "A"))
            return asyncio.wrap_future(editor.client.protocol.send_request("textDocument/hover", params, msg_id=name))

        editor.open(large, "1: A(X) -> B(Y)\n" + "\n" * LARGE_TEXT)
        cancelled, outdated = hover("cancelled"), hover("outdated")
        editor.open(small)
        assert "Closed" in await editor.hover(small, "Tall")
        editor.client.cancel_request(types.CancelParams("cancelled"))
        assert (await refusal(cancelled)).code == types.LSPErrorCodes.RequestCancelled

        editor.splice(large, 0, 0, "\n")
        waiting = hover("waiting")
        await editor.hover(small, "Tall")
        (tmp_path / "go").touch()
        assert (await refusal(outdated)).code == types.LSPErrorCodes.ContentModified
        assert "A(" in (await waiting).contents.value
        [found] = await until(lambda: editor.diagnostics(large, "unbound-variable"))
        assert found.range == editor.range_of(large, "Y")
