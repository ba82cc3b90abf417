"""Times ferrifuzz, pyit2fls or anfis-toolbox for the benchmarks, which start it once for each turn.

Usage: python_peers.py ferrifuzz|pyit2fls SYSTEM.json ROWS.csv, or python_peers.py anfis TRAINING.csv TEST.csv.
It prints the seconds that the work took, and the result for each row, as JSON.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Table = NDArray[np.float64]
CORNERS = {
    "Triangle": ["Left", "Peak", "Peak", "Right"],
    "Trapezoid": ["LeftFoot", "LeftShoulder", "RightShoulder", "RightFoot"],
}


def read_table(path: str) -> Table:
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def corners(function: Json, variable: Json) -> list[float]:
    """A straight-sided shape as a trapezoid."""
    if function["Type"] != "Ramp":
        return [function[key] for key in CORNERS[function["Type"]]]
    foot, shoulder = function["Foot"], function["Shoulder"]
    low, high = variable["Range"]["Min"], variable["Range"]["Max"]
    return [foot, shoulder, high, high] if foot < shoulder else [low, low, shoulder, foot]


def with_ferrifuzz(preset: Json, rows: Table) -> tuple[float, Any]:
    import ferrifuzz

    def shape(function: Json, variable: Json) -> Any:
        if function["Type"] == "Singleton":
            return ferrifuzz.mf.singleton(function["Value"])
        return ferrifuzz.mf.trapezoid(*corners(function, variable))

    def convert(variable: Json) -> ferrifuzz.Variable:
        made = ferrifuzz.Variable(variable["Name"], *variable["Range"].values())
        for each in variable["Sets"]:
            curve, lower = shape(each["Function"], variable), each.get("LowerFunction")
            made[each["Name"]] = ferrifuzz.mf.it2(curve, shape(lower, variable), lower["Height"]) if lower else curve
        return made

    is_weighted = preset["Settings"]["DefuzzificationMethod"] == "WeightedAverage"
    steps = preset["Settings"]["SampleCount"] - 1
    system = ferrifuzz.FuzzySystem(resolution=steps, type_reduction="cos" if is_weighted else "km")
    for variable in preset["Inputs"]:
        system.add_input(convert(variable))
    system.add_output(convert(preset["Outputs"][0]))
    system.add_rules(preset["Rules"])
    columns = {variable["Name"]: rows[:, index].copy() for index, variable in enumerate(preset["Inputs"])}
    system.compute_batch(columns)
    return timed(lambda: system.compute_batch(columns)[preset["Outputs"][0]["Name"]])


def with_pyit2fls(preset: Json, rows: Table) -> tuple[float, Any]:
    import pyit2fls  # type: ignore[import-not-found, import-untyped, unused-ignore]

    names, output = [variable["Name"] for variable in preset["Inputs"]], preset["Outputs"][0]["Name"]

    def convert(each: Json, variable: Json) -> Any:
        if each["Function"]["Type"] == "Singleton":
            return {"const": each["Function"]["Value"]} | dict.fromkeys(names, 0.0)
        domain = np.linspace(variable["Range"]["Min"], variable["Range"]["Max"], preset["Settings"]["SampleCount"])
        curves = each["Function"], each["LowerFunction"]
        upper, lower = (corners(curve, variable) + [curve.get("Height", 1.0)] for curve in curves)
        return pyit2fls.IT2FS(domain, pyit2fls.trapezoid_mf, upper, pyit2fls.trapezoid_mf, lower)

    variables = preset["Inputs"] + preset["Outputs"]
    sets = {(it["Name"], each["Name"]): convert(each, it) for it in variables for each in it["Sets"]}
    is_weighted = preset["Settings"]["DefuzzificationMethod"] == "WeightedAverage"
    system = (pyit2fls.IT2TSK if is_weighted else pyit2fls.IT2Mamdani)(pyit2fls.min_t_norm, pyit2fls.max_s_norm)
    for name in names:
        system.add_input_variable(name)
    system.add_output_variable(output)
    for words in map(str.split, preset["Rules"]):
        clauses = [(name, sets[name, term]) for name, term in zip(words[1::4], words[3::4])]
        system.add_rule(clauses[:-1], clauses[-1:])

    def evaluate(row: list[float]) -> Any:
        result = system.evaluate(dict(zip(names, row)))
        return result[output] if is_weighted else pyit2fls.crisp(result[1][output])

    return timed(lambda: [evaluate(row) for row in rows.tolist()])


def with_anfis(training: Table, test: Table) -> tuple[float, Any]:
    import anfis_toolbox

    model = anfis_toolbox.ANFISRegressor(n_mfs=2, mf_type="bell", random_state=1)
    seconds, _ = timed(lambda: model.fit(training[:, :-1], training[:, -1]))
    return seconds, model.predict(test[:, :-1])


def main(peer: str, first: str, second: str) -> None:
    if peer == "anfis":
        seconds, results = with_anfis(read_table(first), read_table(second))
    else:
        run = with_ferrifuzz if peer == "ferrifuzz" else with_pyit2fls
        seconds, results = run(json.loads(Path(first).read_text(encoding="utf-8")), read_table(second))
    print(json.dumps([seconds, [None if np.isnan(result) else float(result) for result in np.ravel(results)]]))


if __name__ == "__main__":
    main(*sys.argv[1:])
