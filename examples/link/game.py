"""Three orcs and a knight who stands still. The only argument is the number of seconds to run."""

import sys
import time

import orc
from fuzzy_link import FuzzyLink

STEP = 1 / 60
SPEEDS = {"Attack": -6.0, "Flee": 8.0}


def main() -> None:
    link = FuzzyLink("Orc", orc)
    names = ["orc-1", "orc-2", "orc-3"]
    # Each is a health and a distance from the knight, in the order of the system's inputs.
    orcs = [[100.0, 12.0], [70.0, 20.0], [40.0, 6.0]]
    for frame in range(int(float(sys.argv[1] if sys.argv[1:] else 600) / STEP)):
        answers = link.ask(orcs, names, frame * STEP)
        # An orc keeps to its choice for two seconds, or it would dither where two are level.
        if frame % 120 == 0:
            actions = [answer.decisions["Action"] or "Rest" for answer in answers]
        for state, action in zip(orcs, actions):
            health, distance = state
            healing = -20.0 if distance < 4 else 8.0 if action == "Rest" else 0.0
            state[0] = min(max(health + healing * STEP, 0.0), 100.0)
            state[1] = min(max(distance + SPEEDS.get(action, 0.0) * STEP, 1.0), 30.0)
        if frame % 30 == 0:
            doings = (f"{action:6} at health {state[0]:3.0f}" for state, action in zip(orcs, actions))
            print("editor" if link.is_live else "code  ", *doings, sep=" | ", flush=True)
        time.sleep(STEP)


if __name__ == "__main__":
    main()
