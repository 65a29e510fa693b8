import asyncio
import os
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcException, JsonRpcRequestCancelled

from psl_lsp import Session
from psl_lsp.server.pipelines.protocol import PREFIX, STATUS
from tests.fixtures import write_files
from tests.server.editor import editing, ended, until
from tests.server.test_viewer import plain, result_of, send

# Good is as high as its hint, and Picked is half of that.
FILES = """
    //- site/toy-1.dist-info/METADATA
    Name: toy
    Version: 1
    //- site/toy-1.dist-info/entry_points.txt
    [psl_lsp.pipelines]
    toy = toy_pipeline:PIPELINE
    //- site/guess.psl
    1: Hint(X) & XGood(X) -> Good(X)
    0.1: !Good(X)
    Good(X) <= 0.9 .
    //- site/pick.psl
    1: Good(X) -> Picked(X) ^2
    1: !Picked(X) ^2
    //- hints.txt
    a 0.8
    b 0.4
"""


class Client:
    def __init__(self, editor, folder):
        self.editor, self.folder, self.statuses = editor, folder, []
        self.file, self.hints = folder / "toy.pipeline.toml", folder / "hints.txt"
        self.guess, self.pick = folder / "phases/guess.psl", folder / "phases/pick.psl"
        editor.client.feature(STATUS)(lambda status: self.statuses.append(status))

    async def reply(self, name, **params):
        params = {"uri": self.file.as_uri(), **params}
        return plain(await self.editor.client.protocol.send_request_async(PREFIX + name, params))

    async def ask(self, name, **params):
        reply = await self.reply(name, **params)
        assert "failure" not in reply, reply
        return reply["result"]

    async def picked(self):
        return dict((await self.ask("findings"))["report"])

    async def state(self, state):
        await until(lambda: self.statuses and self.statuses[-1].state == state)


@pytest.fixture
def connect(tmp_path, monkeypatch):
    write_files(tmp_path, FILES)
    shutil.copy(Path(__file__).with_name("toy_pipeline.py"), tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)

    @asynccontextmanager
    async def connect():
        async with editing(tmp_path, trusted=True) as editor:
            client = Client(editor, tmp_path)
            if not client.file.exists():
                options = {"hints": str(client.hints)}
                await client.ask("create", pipeline="toy", folder=tmp_path.as_uri(), options=options)
            yield client

    return connect


async def test_from_a_new_project_to_hovers_in_each_phase(connect):
    async with connect() as client:
        editor, ask = client.editor, client.ask
        assert "Toy" in [pipeline["title"] for pipeline in await ask("list")]
        choices = await ask("choices", pipeline="toy", option="names", options={"hints": str(client.hints)})
        assert choices == [{"value": "a", "label": "A"}, {"value": "b", "label": "B"}]
        project = await ask("project", uri=client.pick.as_uri())
        assert (project["file"], project["phases"][1]["rules"]) == (str(client.file), str(client.pick))
        assert await ask("project", uri=client.hints.as_uri()) is None
        assert await ask("findings") is None
        assert not client.pick.with_suffix(".json").exists()

        editor.open(client.pick)
        editor.replace(client.pick, "1: Good", "3: Good")
        await ask("run")
        assert await client.picked() == {"a": 0.6, "b": 0.3}
        assert list(dict.fromkeys(status.phase for status in client.statuses)) == [0, 1, 2]
        assert (client.statuses[-1].state, client.statuses[-1].run) == ("done", 1)
        assert "total cost 0.15" in await editor.hover(client.pick, "->")
        # A second inference would have left a previous run.
        for rules in (client.guess, client.pick):
            overview = await result_of(editor, rules, "overview")
            assert (overview["shown"], overview["hasPrevious"]) == ("current", False)

        editor.replace(client.pick, "3: Good", "1: Good")
        await client.state("stale")
        client.hints.write_text("a 0.8\nidle 0\n")
        await ask("run", options={"names": ["a"]})
        findings = await ask("findings")
        assert (findings["report"], findings["warnings"][0]["message"]) == ([["a", 0.4]], "Idle.")
        assert 'names = ["a"]' in client.file.read_text()
        await client.state("done")
        client.hints.with_suffix(".notes").write_text("A file that is read through the option.")
        await client.state("stale")


async def test_a_decision_in_one_phase_reaches_the_next(connect):
    async with connect() as client:
        editor, ask = client.editor, client.ask
        await ask("run")
        await result_of(editor, client.guess, "decide", kind="fix", atom='Good("b")', value=0.9)
        assert await client.picked() == {"a": 0.4, "b": 0.45}
        assert [move["after"] for move in (await result_of(editor, client.pick, "compare"))["moves"]["items"]].count(
            0.45
        ) == 1
        await result_of(editor, client.guess, "undo")
        assert await client.picked() == {"a": 0.4, "b": 0.2}
        await result_of(editor, client.guess, "redo")

        await ask("decide", kind="add", atom="Good", arguments=['c "d"'], value=0.5)
        assert await client.picked() == {"a": 0.4, "b": 0.45, 'c "d"': 0.25}
        added = {"phase": "guess", "kind": "add", "atom": r'Good("c \"d\"")', "value": 0.5}
        assert added in (await ask("findings"))["decisions"]

        refused = await send(editor, client.guess, "decide", kind="fix", atom='Good("a")', value=1)
        assert refused["failure"]["kind"] == "conflict"
        assert "no phase" in (await client.reply("decide", kind="reject", atom="Bad(*)"))["failure"]["message"].lower()
        assert (client.statuses[-1].state, (await client.picked())["a"]) == ("done", 0.4)

        Session(client.guess).reject('Good("a")')
        await client.state("stale")

    async with connect() as client:
        config = Path(await client.ask("phase", phase="pick"))
        assert (await result_of(client.editor, config, "overview"))["shown"] == "current"


async def test_a_run_can_be_cancelled_and_can_fail(connect):
    async with connect() as client:
        (client.folder / "hold").touch()
        run = asyncio.create_task(client.reply("run"))
        await until(lambda: client.statuses and client.statuses[-1].message == "Waiting")
        assert (await client.ask("project", uri=client.pick.as_uri()))["file"] == str(client.file)
        await client.editor.command("psl.cancelInference")
        with pytest.raises(JsonRpcRequestCancelled):
            await run
        await client.state("idle")
        (client.folder / "hold").unlink()

        client.pick.write_text("1: Good(X) -> Picked(Y)\n")
        [problem] = (await client.reply("run"))["failure"]["problems"]
        assert problem["place"]["path"] == str(client.pick)
        await client.state("failed")
        client.file.write_text('pipeline = "toy"\nhint = "hints.txt"\n')
        assert "Did you mean `hints`?" in str((await client.reply("run"))["failure"])
        folder = (client.folder / "hints.txt/project").as_uri()
        assert "failure" in await client.reply("create", pipeline="toy", folder=folder, options={"hints": "x"})


@pytest.mark.parametrize("victim", ["worker", "server"])
async def test_a_kill_during_a_run_leaves_the_project_whole_and_no_process_behind(connect, victim):
    def files():
        return {file: file.read_bytes() for file in [client.file, *client.guess.parent.rglob("*")] if file.is_file()}

    async with connect() as client:
        await client.ask("decide", kind="fix", atom='Good("b")', value=0.9)
        before, editor = files(), client.editor
        (client.folder / "hold").touch()
        run = asyncio.create_task(client.reply("run"))
        await until(lambda: client.statuses[-1].message == "Waiting")
        [worker] = [child for child in editor.process.children() if child.children()]
        [program] = worker.children()
        if victim == "server":
            run.cancel()
            await editor.kill()
        else:
            worker.kill()
            with pytest.raises(JsonRpcException, match="ended unexpectedly"):
                await run
        await ended([worker, program])
        assert files() == before
        if victim == "worker":
            (client.folder / "hold").unlink()
            config = Path(await client.ask("phase", phase="pick"))
            assert (await result_of(editor, config, "overview"))["shown"] == "current"
            await client.ask("run")
            assert await client.picked() == {"a": 0.4, "b": 0.45}


def test_the_docs_list_every_request():
    root = Path(__file__).parents[2]
    served = re.findall(r'"(\w+)": \(protocol\.', (root / "psl_lsp/server/pipelines/requests.py").read_text("utf-8"))
    page = (root / "docs/protocol.md").read_text(encoding="utf-8")
    assert re.findall(rf"^\| `{PREFIX}(\w+)` \|", page, re.MULTILINE) == served
