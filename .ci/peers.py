"""Runs our exports in pyfuzzylite and Octave, and holds the results to what each export's report says."""

import argparse
import csv
import json
import math
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import fuzzylite
import numpy

Table = list[list[float]]

ROWS = 40
# The share of an output's range that is put down to rounding.
ROUNDING = 1e-7


@dataclass(frozen=True)
class Variable:
    """An input or an output, with its range."""

    name: str
    low: float
    high: float
    # A yes/no or category input takes only the indices of its values.
    is_discrete: bool


@dataclass(frozen=True)
class Tool:
    """A program that reads one of our exports."""

    name: str
    extension: str
    evaluate: Callable[[Path, Table], Table]
    # Matches a line of a report that says the tool cannot be held to a figure.
    excuse: str
    # Whether the tool gives no value where our export gives the middle of the range.
    lacks_fallback: bool


def evaluate_in_pyfuzzylite(file: Path, rows: Table) -> Table:
    engine = fuzzylite.FllImporter().from_file(file)
    results = []
    for row in rows:
        engine.restart()
        for variable, value in zip(engine.input_variables, row, strict=True):
            variable.value = value
        engine.process()
        results.append([numpy.asarray(output.value).item() for output in engine.output_variables])
    return results


def evaluate_in_octave(file: Path, rows: Table) -> Table:
    table = file.with_suffix(".rows")
    table.write_text("".join(" ".join(map(repr, row)) + "\n" for row in rows))
    script = Path(__file__).with_suffix(".m")
    printed = run("octave", "--quiet", "--no-gui", "--norc", script, file, table).stdout
    return [[float(word) for word in line.split()] for line in printed.splitlines()]


TOOLS = [
    Tool(
        "pyfuzzylite",
        "fll",
        evaluate_in_pyfuzzylite,
        r"pyfuzzylite 8 (?!gives another).*not measured",
        lacks_fallback=False,
    ),
    Tool(
        "Octave",
        "fis",
        evaluate_in_octave,
        r"(?<!since )Octave(?: has no| refuses|'s toolkit).*|only MATLAB has type-2 sets",
        lacks_fallback=True,
    ),
]


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=300, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip())
    return done


def rows_within(inputs: list[Variable]) -> Table:
    """Seeded rows. A third of the values lie on an eighth of their range, as vertices tend to."""
    generator = random.Random(1)

    def value(variable: Variable) -> float:
        fraction = generator.randint(0, 8) / 8 if generator.random() < 1 / 3 else generator.random()
        within = min(variable.low + (variable.high - variable.low) * fraction, variable.high)
        return float(round(within)) if variable.is_discrete else within

    return [[value(variable) for variable in inputs] for _ in range(ROWS)]


def evaluate_ourselves(binary: Path, preset: Path, inputs: list[Variable], outputs: int, rows: Table) -> Table:
    table = preset.with_suffix(".csv")
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(variable.name for variable in inputs)
        writer.writerows(rows)
    printed = run(binary, "eval", preset, "--no-controller", "--csv", table).stdout.splitlines()[1:]
    return [[float(cell) for cell in line[len(inputs) :][:outputs]] for line in csv.reader(printed)]


def reported_change(report: str, output: Variable, tool: Tool) -> float:
    """The largest change that the report gives for an output, in its home tool or in this one."""
    name = re.escape(output.name)
    found = re.findall(rf"(?:Output|:|in {tool.name},) {name} (?:changes by up to (\S+)|gains or loses)", report)
    return max((float(figure or "inf") for figure in found), default=0.0)


def compare(outputs: list[Variable], ours: Table, theirs: Table, report: str, tool: Tool) -> str:
    """Says how well the results agree, or raises an error at the first that does not."""
    compared, largest = 0, 0.0
    for number, (our_row, their_row) in enumerate(zip(ours, theirs, strict=True), start=1):
        for output, our, their in zip(outputs, our_row, their_row, strict=True):
            span, allowed = output.high - output.low, reported_change(report, output, tool)
            if math.isnan(their) and math.isnan(our):
                continue
            value = (output.low + output.high) / 2 if math.isnan(their) and tool.lacks_fallback else their
            difference = math.inf if math.isnan(our - value) else abs(our - value)
            if difference > allowed + ROUNDING * span:
                raise RuntimeError(f"row {number}: {output.name} is {their}, not {our} within {allowed}\n{report}")
            if not math.isnan(their):
                compared, largest = compared + 1, max(largest, difference / span)
    if compared < ROWS // 4:
        raise RuntimeError(f"only {compared} results could be compared")
    return f"{compared} results agree, and differ by at most {largest:.1e} of the range"


def check(binary: Path, system: Path, tool: Tool, folder: Path, *, is_built_in: bool) -> str:
    """Checks one export. Only a system that is not built in may be refused or excused."""
    preset, export = folder / "system.json", folder / f"export.{tool.extension}"
    run(binary, "convert", system, preset)
    document = json.loads(preset.read_text(encoding="utf-8"))
    discrete = {entry["Name"] for entry in document.get("Editor", {}).get("Variables", []) if "Kind" in entry}
    inputs, outputs = (
        [Variable(it["Name"], it["Range"]["Min"], it["Range"]["Max"], it["Name"] in discrete) for it in document[side]]
        for side in ("Inputs", "Outputs")
    )
    try:
        report = run(binary, "convert", preset, export).stderr
    except RuntimeError as refusal:
        if is_built_in or "cannot hold a formula" not in str(refusal):
            raise
        return "skipped, since the format cannot hold its formula"
    rows = rows_within(inputs)
    ours = evaluate_ourselves(binary, preset, inputs, len(outputs), rows)
    try:
        return compare(outputs, ours, tool.evaluate(export, rows), report, tool)
    except RuntimeError:
        if is_built_in or not (excuse := re.search(tool.excuse, report)):
            raise
        return f"disagrees, as the report warns: {excuse[0]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--presets", type=Path, nargs="+", default=[], help="systems that every tool must run")
    parser.add_argument("--others", type=Path, nargs="+", default=[], help="systems that a report may excuse")
    arguments = parser.parse_args()
    failures = 0
    for system in arguments.presets + arguments.others:
        for tool in TOOLS:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    is_built_in = system in arguments.presets
                    verdict = check(arguments.binary.resolve(), system, tool, Path(folder), is_built_in=is_built_in)
                except (RuntimeError, ValueError, TypeError, SyntaxError) as error:
                    failures, verdict = failures + 1, f"FAILED: {error}"
            print(f"{system.name} in {tool.name}: {verdict}", flush=True)
    print(f"{failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
