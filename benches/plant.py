"""The nonlinear loop of plant.rs, with pyfuzzylite and one Runge-Kutta step for each sample.

Usage: plant.py CONTROLLER.fll. It prints the best time in seconds, and the response, as JSON.
"""

import json
import math
import sys
import time

import fuzzylite

STEP = 0.01
STEPS = 1000
RUNS = 3


def advance(angle: float, speed: float, drive: float) -> tuple[float, float]:
    def rates(by: float, slope: tuple[float, float]) -> tuple[float, float]:
        later_angle, later_speed = angle + by * slope[0], speed + by * slope[1]
        return later_speed, 10 * drive - later_speed - 4 * math.sin(later_angle)

    a = rates(0, (0, 0))
    b = rates(STEP / 2, a)
    c = rates(STEP / 2, b)
    d = rates(STEP, c)
    moves = [STEP / 6 * (a[at] + 2 * b[at] + 2 * c[at] + d[at]) for at in range(2)]
    return angle + moves[0], speed + moves[1]


def timed_response(engine: fuzzylite.Engine) -> tuple[float, list[float]]:
    start = time.perf_counter()
    error, rate = engine.input_variables
    angle, speed, response = 0.0, 0.0, [0.0]
    for sample in range(STEPS):
        error.value = 0.5 * (math.copysign(1, math.sin(1 + sample * STEP)) - angle)
        rate.value = -0.1 * speed
        engine.process()
        angle, speed = advance(angle, speed, engine.output_values.item())
        response.append(angle)
    return time.perf_counter() - start, response


if __name__ == "__main__":
    controller = fuzzylite.FllImporter().from_file(sys.argv[1])
    print(json.dumps(min(timed_response(controller) for _ in range(RUNS))))
