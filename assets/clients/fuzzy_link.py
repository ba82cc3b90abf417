"""Asks a running fuzzyforge for each answer, and uses the exported code when none is listening.

>>> import brain
>>> from fuzzy_link import FuzzyLink
>>> link = FuzzyLink("Guard", brain)
>>> outputs = link.evaluate([0.4, 12.0], agent="guard-1")
"""

from __future__ import annotations

import contextlib
import json
import logging
import math
import selectors
import socket
from collections.abc import Sequence
from time import monotonic
from types import ModuleType
from typing import NamedTuple

# The seconds to wait for the editor, and then before trying it again.
TIMEOUT = 0.05
RETRY = 1.0
# So many requests are sent before their answers are read, so that neither side's buffer fills.
BATCH = 200


class Answer(NamedTuple):
    outputs: list[float]
    decisions: dict[str, str | None]
    """The label of each decision's winner."""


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

    @property
    def is_live(self) -> bool:
        return self._is_connected

    def evaluate(self, inputs: Sequence[float], agent: str = "", time: float | None = None) -> list[float]:
        return self.ask([inputs], [agent], time)[0].outputs

    def ask(
        self, rows: Sequence[Sequence[float]], agents: Sequence[str] = (), time: float | None = None
    ) -> list[Answer]:
        """Answers a frame's requests together, which is far quicker than one at a time."""
        answers: list[Answer] = []
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            lines = self._exchange(batch, agents[start : start + BATCH], time)
            live = [self._read(line) for line in lines] or [None] * len(batch)
            answers += [answer or self._work_out(row) for answer, row in zip(live, batch)]
        return answers

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket, self._is_connected, self._next_try = None, False, monotonic() + RETRY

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
        # JSON has no NaN. The editor refuses the null, and the exported code answers.
        inputs = {name: float(x) if math.isfinite(x) else None for name, x in zip(self.code.INPUT_NAMES, row)}
        return json.dumps({"system": self.system, "agent": agent, "time": time, "inputs": inputs}) + "\n"

    def _exchange(self, rows: Sequence[Sequence[float]], agents: Sequence[str], time: float | None) -> list[bytes]:
        """A line for each row, or none at all."""
        if not self.enabled or monotonic() < self._next_try:
            return []
        try:
            connection = self._connect()
            if not connection:
                return []
            names = [*agents, *[""] * (len(rows) - len(agents))]
            connection.sendall("".join(self._request(row, name, time) for row, name in zip(rows, names)).encode())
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

    def _read(self, line: bytes) -> Answer | None:
        try:
            answer = json.loads(line)
            self.error = answer.get("error", self.error)
            for message in [answer["error"]] if "error" in answer else answer.get("warnings", []):
                if message not in self.warnings:
                    self.warnings.append(message)
                    logging.getLogger(__name__).warning("fuzzyforge: %s", message)
            outputs = [answer["outputs"][name] for name in self.code.OUTPUT_NAMES]
            return Answer([math.nan if x is None else float(x) for x in outputs], answer.get("decisions", {}))
        except (AttributeError, KeyError, TypeError, ValueError):
            return None

    def _work_out(self, row: Sequence[float]) -> Answer:
        if not self.code.DECISION_NAMES:
            return Answer(self.code.evaluate(row), {})
        outputs, winners = self.code.decide(row)
        labels = [None if winner is None else self.code.OUTPUT_LABELS[winner] for winner in winners]
        return Answer(outputs, dict(zip(self.code.DECISION_NAMES, labels)))
