"""Asks a running fuzzyforge for each answer, and uses the exported code when none is listening.

>>> import brain
>>> from fuzzy_link import FuzzyLink
>>> link = FuzzyLink("Guard", brain)
>>> outputs = link.update(brain.Inputs(health=0.4, distance=12.0), "guard-1", time=3.5)
"""

from __future__ import annotations

import contextlib
import json
import logging
import math
import selectors
import socket
from collections.abc import Mapping, Sequence
from time import monotonic, perf_counter
from types import ModuleType
from typing import Any, NamedTuple

# The seconds to wait for the editor, and then before trying it again.
TIMEOUT = 0.05
RETRY = 1.0
# So many requests are sent before their answers are read, so that neither side's buffer fills.
BATCH = 200
# The states of so many of the latest agents are sure to be kept, and of at most twice as many.
AGENTS = 20_000


class Answer(NamedTuple):
    outputs: list[float]
    decisions: dict[str, str | None]
    """The label of each decision's winner."""


class _Result(NamedTuple):
    answer: Answer
    winners: list[int | None]
    is_valid: bool


class _Agent(NamedTuple):
    state: Any
    time: float


class FuzzyLink:
    def __init__(self, system: str, code: ModuleType, port: int = 7455) -> None:
        """`system` is the name in the editor, and `code` is the module exported from it."""
        self.system, self.code, self.port = system, code, port
        self.enabled = True
        """Set this to False in a release, so that no connection is ever tried."""
        self.error: str | None = None
        """Why the editor last refused a request."""
        self.warnings: list[str] = []
        """All that the editor has found wrong with the requests. Each is logged when it first comes."""
        self._socket: socket.socket | None = None
        self._is_connected = False
        self._next_try = 0.0
        self._started = perf_counter()
        self._choices: list[list[str]] = [names.split() for names in code.INPUT_CHOICES]
        self._has_memory = "state" in code.AGENT_NEEDS
        self._agents: dict[str, _Agent] = {}
        self._earlier_agents: dict[str, _Agent] = {}

    @property
    def is_live(self) -> bool:
        return self._is_connected

    def update(self, inputs: Any, agent: str = "", time: float | None = None) -> Any:
        """Gives the code's `Outputs` for its `Inputs`. `time` is the game's own, in seconds."""
        return self.update_all({agent: inputs}, time)[agent]

    def update_all(self, agents: Mapping[str, Any], time: float | None = None) -> dict[str, Any]:
        """Updates a frame's agents together, by name, which is far quicker than one at a time."""
        rows = [self.code.input_list(inputs) for inputs in agents.values()]
        results = zip(agents, self._results(rows, list(agents), time, needs_winners=True))
        return {name: self.code.named_outputs(it.answer.outputs, it.winners, it.is_valid) for name, it in results}

    def evaluate(self, inputs: Sequence[float], agent: str = "", time: float | None = None) -> list[float]:
        """As `update`, with the values in the order of the variables."""
        return self.ask([inputs], [agent], time)[0].outputs

    def ask(
        self, rows: Sequence[Sequence[float]], agents: Sequence[str] = (), time: float | None = None
    ) -> list[Answer]:
        """As `update_all`, with the values in the order of the variables."""
        names = [*agents, *[""] * (len(rows) - len(agents))]
        return [result.answer for result in self._results(rows, names, time, needs_winners=False)]

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket, self._is_connected, self._next_try = None, False, monotonic() + RETRY

    def _results(
        self, rows: Sequence[Sequence[float]], agents: Sequence[str], time: float | None, needs_winners: bool
    ) -> list[_Result]:
        if time is None and self._has_memory:
            time = perf_counter() - self._started
        results: list[_Result] = []
        for start in range(0, len(rows), BATCH):
            batch, names = rows[start : start + BATCH], agents[start : start + BATCH]
            live = [self._read(line, needs_winners) for line in self._exchange(batch, names, time)]
            for result, row, name in zip(live or [None] * len(batch), batch, names):
                # An agent's own state runs beside the editor's, so that it can take over at any time.
                own = self._update_agent(row, name, time or 0.0) if self._has_memory else None
                results.append(result or own or self._work_out(self.code.State(), 1.0, row))
        return results

    def _connect(self) -> socket.socket | None:
        """It never waits: until the connection is made, the exported code answers."""
        if not self._socket:
            self._socket = socket.socket()
            self._socket.setblocking(False)
            with contextlib.suppress(BlockingIOError):
                self._socket.connect(("127.0.0.1", self.port))
        if not self._is_connected:
            with selectors.DefaultSelector() as selector:
                selector.register(self._socket, selectors.EVENT_WRITE)
                if not selector.select(0):
                    return None
            if self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                raise ConnectionError
            self._socket.settimeout(TIMEOUT)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._is_connected = True
        return self._socket

    def _request(self, row: Sequence[float], agent: str, time: float | None) -> str:
        inputs = {name: _value(x, choices) for name, x, choices in zip(self.code.INPUT_NAMES, row, self._choices)}
        return json.dumps({"system": self.system, "agent": agent, "time": time, "inputs": inputs}) + "\n"

    def _exchange(self, rows: Sequence[Sequence[float]], agents: Sequence[str], time: float | None) -> list[bytes]:
        """A line for each row, or none at all."""
        if not self.enabled or monotonic() < self._next_try:
            return []
        try:
            connection = self._connect()
            if not connection:
                return []
            connection.sendall("".join(self._request(row, name, time) for row, name in zip(rows, agents)).encode())
            received = b""
            while received.count(b"\n") < len(rows):
                more = connection.recv(1 << 16)
                if not more:
                    raise ConnectionError
                received += more
            return received.splitlines()
        except OSError:
            self.close()
            return []

    def _read(self, line: bytes, needs_winners: bool) -> _Result | None:
        """Nothing if the line is no answer for this code."""
        try:
            answer = json.loads(line)
            self.error = answer.get("error", self.error)
            for message in [answer["error"]] if "error" in answer else answer.get("warnings", []):
                self._warn(message)
            if "error" in answer:
                return None
            outputs = [answer["outputs"][name] for name in self.code.OUTPUT_NAMES]
            numbers, labels = [math.nan if x is None else float(x) for x in outputs], answer.get("decisions", {})
            names = answer.get("winners", labels)
            winners = [self._winner(names[it], labels[it]) for it in self.code.DECISION_NAMES if needs_winners]
            return _Result(Answer(numbers, labels), winners, is_valid=True)
        except (AttributeError, KeyError, TypeError, ValueError):
            self._warn(f"{self.system}'s results are not those of the exported code; export it again")
            return None

    def _winner(self, name: str | None, label: str | None) -> int | None:
        """The code's index for a winner. One that is not an output is known only by its label."""
        if name is None:
            return None
        if name in self.code.OUTPUT_NAMES:
            return int(self.code.OUTPUT_NAMES.index(name))
        [index] = [at for at, own in enumerate(self.code.OUTPUT_LABELS) if own == label]
        return index

    def _warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
            logging.getLogger(__name__).warning("fuzzyforge: %s", message)

    def _update_agent(self, row: Sequence[float], name: str, time: float) -> _Result:
        """An agent that is new, or whose time has gone back, starts afresh."""
        known = self._agents.get(name) or self._earlier_agents.get(name)
        if known and known.time <= time:
            state, dt = known.state, time - known.time
        else:
            state, dt = self.code.State(), getattr(self.code, "STEP", 1.0)
        if dt == 0:
            self._warn(f"an agent of {self.system} asked twice at one time, and the exported code refused")
        result = self._work_out(state, dt, row)
        if result.is_valid:
            self._agents[name] = _Agent(state, time)
            if len(self._agents) >= AGENTS:
                self._agents, self._earlier_agents = {}, self._agents
        return result

    def _work_out(self, state: Any, dt: float, row: Sequence[float]) -> _Result:
        # An update that is refused leaves the winners as they were, and only one that is accepted replaces this mark.
        state.winners = None
        outputs = self.code.update(state, dt, row)
        is_valid = state.winners is not None
        winners = state.winners if is_valid else [None] * len(self.code.DECISION_NAMES)
        labels = [None if winner is None else self.code.OUTPUT_LABELS[winner] for winner in winners]
        return _Result(Answer(outputs, dict(zip(self.code.DECISION_NAMES, labels))), winners, is_valid)


def _value(number: float, choices: Sequence[str]) -> float | str | None:
    """A category goes by name, since the editor may have its values in another order by now."""
    if number in range(len(choices)):
        return choices[int(number)]
    # JSON has no NaN. The editor refuses the null, and the exported code answers.
    return float(number) if math.isfinite(number) else None
