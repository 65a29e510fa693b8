"""How quickly the language server answers, through the real protocol: `python benchmarks/editor.py [MODEL...]`.

Each figure is the time from sending a message to having read its answer. Without a model, it times editing and follows
the memory, on generated rules. With rule files, it times each request of `docs/protocol.md` on a copy of their folders.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil

Json = dict[str, Any]

SAMPLES = 100
SECONDS_BETWEEN_KEYS = 0.1
EDITS_FOR_MEMORY = 1000
# In milliseconds, by the number of rules.
DIAGNOSTICS_GOALS = {200: 30, 5000: 150}
REQUEST_GOAL = 20


def main() -> None:
    if models := [Path(argument).absolute() for argument in sys.argv[1:]]:
        time_requests(models)
    else:
        time_editing()
        time_opening()
        follow_memory()


def time_editing() -> None:
    print("| Rules | Measure | Median (ms) | 95th percentile (ms) | Goal (ms) |\n|--:|---|--:|--:|--:|")
    for count, goal in DIAGNOSTICS_GOALS.items():
        with tempfile.TemporaryDirectory() as folder, Client(write_model(Path(folder), count)) as client:
            report(count, "edit to diagnostics", client.type_a_key, goal)
            report(count, "hover", client.hover, REQUEST_GOAL)
            report(count, "completion", client.complete, REQUEST_GOAL)
            run = client.start_run(write_slow_model(Path(folder, "slow")))
            report(count, "hover during a run", client.hover, REQUEST_GOAL)
            report(count, "completion during a run", client.complete, REQUEST_GOAL)
            client.send("$/cancelRequest", {"id": run})
            if "error" not in client.answer(run):
                sys.exit("The run ended before the measurements did.")


def time_opening() -> None:
    with tempfile.TemporaryDirectory() as folder, Client(write_model(Path(folder), 200)) as client:
        Path(folder, "large").mkdir()
        large = write_model(Path(folder, "large"), 5000)
        started, waits = time.perf_counter(), []
        client.open(large)
        while large.as_uri() not in client.checked:
            waits.append(1000 * client.hover())
        print(f"\nOpening 5,000 rules takes {time.perf_counter() - started:.1f} s.", end=" ")
        print(f"Meanwhile a hover in another file takes {median(waits):.0f} ms, and at most {max(waits):.0f} ms.")


def follow_memory() -> None:
    with tempfile.TemporaryDirectory() as folder, Client(write_model(Path(folder), 30)) as client:
        print("\n| Edits and runs | Server (MB) | Workers (MB) |\n|--:|--:|--:|")
        for done in range(1, EDITS_FOR_MEMORY + 1):
            client.edit(0, 0, 8, f"{1 + done / 1e4:.6f}")
            client.answer(client.start_run(client.path))["result"]
            if done % (EDITS_FOR_MEMORY // 4) == 0:
                server = psutil.Process(client.process.pid)
                workers = sum(child.memory_info().rss for child in server.children())
                print(f"| {done:,} | {server.memory_info().rss / 2**20:.1f} | {workers / 2**20:.1f} |", flush=True)


def time_requests(models: list[Path]) -> None:
    columns = []
    for model in models:
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(model.parent, Path(folder, "model")) / model.name
            with Client(copy) as client:
                columns.append(dict(request_times(client)))
    print("| Request (ms) |", *(f"{model.parent.name} |" for model in models), f"\n|---|{'--:|' * len(models)}")
    for name in max(columns, key=len):
        print(f"| `{name}` |", *(f"{1000 * column[name]:,.0f} |" if name in column else "|" for column in columns))


def request_times(client: "Client") -> list[tuple[str, float]]:
    """Each request is timed once, in the order of a first visit to the panel."""
    uri, times = client.path.as_uri(), []

    def timed(label: str, method: str, params: Json) -> Any:
        started = time.perf_counter()
        result = client.answer(client.request(method, params))["result"]
        times.append((label, time.perf_counter() - started))
        return result

    def panel(request: str, /, **params: object) -> Any:
        reply = timed(request, f"psl/viewer/{request}", {"model": uri, **params})
        return reply["result"] if "result" in reply else sys.exit(f"{request}: {reply['failure']['message']}")

    timed("psl/model", "psl/model", {"uri": uri})
    timed("psl.runInference", "workspace/executeCommand", {"command": "psl.runInference", "arguments": [uri]})
    panel("overview")
    atom = panel("atoms", kind="targets", sort="belief", descending=True)["items"][50]["atom"]
    for request in ("explanation", "range", "chains"):
        panel(request, atom=atom)
    panel("reasons", atom=atom, rule=0, direction="up")
    for request in ("graph", "graphml"):
        panel(request, atoms=[atom])
    panel("rules")
    panel("groundRules", rule=0)
    panel("subject", uri=uri, line=0)
    panel("decide", kind="prefer", atom=atom, value=0.5)
    for request in ("decisions", "compare", "undo", "redo"):
        panel(request)
    if panel("scores"):
        panel("contributions")
    panel("whatIf", weights={"0": 0.5})
    panel("saveRun", name="trial")
    panel("runs")
    panel("show", run="saved:trial")
    panel("deleteRun", name="trial")
    panel("export", folder=client.path.with_name("exported").as_uri())
    return times


def report(rules: int, measure: str, action: Callable[[], float], goal: int) -> None:
    times = [1000 * action() for _ in range(SAMPLES)]
    print(f"| {rules:,} | {measure} | {median(times):.1f} | {quantiles(times, n=20)[-1]:.1f} | {goal} |", flush=True)


def write_model(folder: Path, count: int) -> Path:
    """Documented rules over 20 closed and 20 open relations, with a constraint among every 20."""
    generator = random.Random(0)
    pairs = [f"p{first}\tp{second}" for first in range(8) for second in range(8)]
    (folder / "targets.txt").write_text("\n".join(pairs))
    predicates: Json = {f"Guess{number}/2": {"targets": ["targets.txt"]} for number in range(20)}
    for number in range(20):
        (folder / f"{number}.txt").write_text("\n".join(generator.sample(pairs, 24)))
        predicates[f"Fact{number}/2"] = {"observations": [f"{number}.txt"]}
    (folder / "config.json").write_text(json.dumps({"rules": "model.psl", "predicates": predicates}))
    lines = [f"1.000000: !Guess{number}(A, B) ^2" for number in range(20)]
    for number, choice in enumerate(generator.sample(range(20**3), count - 20)):
        fact, premise, conclusion = choice % 20, choice // 20 % 20, choice // 400
        if number % 5 == 0:
            lines.append(f"/// @rule r{number}: What holds of {{A}} and {{B}} carries over to {{C}}.")
        if number % 20 == 19:
            lines.append(f"Guess{premise}(A, +B) <= {4 + number / 1e4} .")
        else:
            lines.append(f"0.5: Fact{fact}(A, B) & Guess{premise}(B, C) & (A != C) -> Guess{conclusion}(A, C) ^2")
    (folder / "model.psl").write_text("\n".join(lines) + "\n")
    return folder / "model.psl"


def write_slow_model(folder: Path) -> Path:
    """Its joins keep a core busy for minutes, in little memory."""
    folder.mkdir()
    (folder / "names.txt").write_text("\n".join(map(str, range(1800))))
    predicates = {"N/1": {"observations": ["names.txt"]}, "T/1": {"targets": ["names.txt"]}}
    rules = ["1: N(A) & N(B) & N(C) & (A % B) & (B % C) & (C % A) -> T(A)"]
    (folder / "slow.json").write_text(json.dumps({"rules": rules, "predicates": predicates}))
    return folder / "slow.json"


class Client:
    """As little of a client as can be, so that the times are the server's."""

    def __init__(self, path: Path) -> None:
        self.path, self.lines = path, path.read_text().splitlines()
        self.generator, self.count, self.typed = random.Random(1), 0, 0
        self.rule_lines = [number for number, line in enumerate(self.lines) if "->" in line]
        self.checked: set[str] = set()
        command = [sys.executable, "-m", "psl_lsp", "server"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self) -> "Client":
        self.answer(self.request("initialize", {"capabilities": {}}))
        self.send("initialized", {})
        self.open(self.path)
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 50, "character": 0}}
        while not self.ask("textDocument/inlayHint", {"range": everything}):
            time.sleep(0.2)
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def open(self, path: Path) -> None:
        document = {"uri": path.as_uri(), "languageId": "psl", "version": 0, "text": path.read_text()}
        self.send("textDocument/didOpen", {"textDocument": document})

    def type_a_key(self) -> float:
        """Types rules into the middle of the file, so that most versions have an error and half the rules move."""
        rule = "0.7: Fact1(A, B) & Fact2(B, C) -> Guess3(A, C) ^2\n"
        line, column = divmod(self.typed, len(rule))
        self.typed += 1
        time.sleep(SECONDS_BETWEEN_KEYS)
        started = time.perf_counter()
        version = self.edit(len(self.lines) // 2 + line, column, column, rule[column])
        self.receive(lambda message: message.get("params", {}).get("version") == version)
        return time.perf_counter() - started

    def hover(self) -> float:
        return self._time_at("textDocument/hover", self.generator.choice([0, 6, 24]))

    def complete(self) -> float:
        return self._time_at("textDocument/completion", self.generator.choice([5, 6, 12]))

    def _time_at(self, method: str, character: int) -> float:
        line = self.generator.choice([line for line in self.rule_lines if line < len(self.lines) // 2])
        time.sleep(0.02)
        started = time.perf_counter()
        if not self.ask(method, {"position": {"line": line, "character": character}}):
            sys.exit(f"{method} had no answer.")
        return time.perf_counter() - started

    def edit(self, line: int, start: int, end: int, text: str) -> int:
        self.count += 1
        extent = {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
        document = {"uri": self.path.as_uri(), "version": self.count}
        self.send(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"range": extent, "text": text}]}
        )
        return self.count

    def start_run(self, path: Path) -> int:
        return self.request("workspace/executeCommand", {"command": "psl.runInference", "arguments": [path.as_uri()]})

    def ask(self, method: str, params: Json) -> Any:
        return self.answer(self.request(method, {"textDocument": {"uri": self.path.as_uri()}, **params}))["result"]

    def request(self, method: str, params: Json) -> int:
        self.count += 1
        self.send(method, params, id=self.count)
        return self.count

    def answer(self, request: int) -> Json:
        return self.receive(lambda message: message.get("id") == request)

    def send(self, method: str, params: Json, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self, is_wanted: Callable[[Json], bool]) -> Json:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().partition(b":")[2])
            while self.process.stdout.readline().strip():
                pass
            message: Json = json.loads(self.process.stdout.read(length))
            if message.get("method") == "textDocument/publishDiagnostics":
                self.checked.add(message["params"]["uri"])
            if is_wanted(message):
                return message


if __name__ == "__main__":
    main()
