"""Three orcs, and a knight who raises a shield now and then. The only argument is the number of seconds to run."""

import sys
import time

import orc
from fuzzy_link import FuzzyLink

FRAME_RATE = 60
STEP = 1 / FRAME_RATE
SPEEDS = {orc.OUT_ATTACK: -6.0, orc.OUT_FLEE: 8.0}


def move(senses: orc.Inputs, action: int) -> None:
    healing = -20.0 if senses.distance < 4 else 8.0 if action == orc.OUT_REST else 0.0
    senses.health = min(max(senses.health + healing * STEP, 0.0), 100.0)
    senses.distance = min(max(senses.distance + SPEEDS.get(action, 0.0) * STEP, 1.0), 30.0)


def main() -> None:
    link = FuzzyLink("Orc", orc)
    orcs = {
        "orc-1": orc.Inputs(health=100.0, distance=12.0, knight=orc.KNIGHT_IS_OPEN),
        "orc-2": orc.Inputs(health=70.0, distance=20.0, knight=orc.KNIGHT_IS_OPEN),
        "orc-3": orc.Inputs(health=40.0, distance=6.0, knight=orc.KNIGHT_IS_OPEN),
    }
    actions: dict[str, int] = {}
    for frame in range(int(sys.argv[1] if sys.argv[1:] else 600) * FRAME_RATE):
        for senses in orcs.values():
            senses.knight = orc.KNIGHT_IS_OPEN if frame // FRAME_RATE % 15 < 10 else orc.KNIGHT_IS_SHIELDED
        for name, outputs in link.update_all(orcs, frame * STEP).items():
            action = orc.OUT_REST if outputs.action is None else outputs.action
            if action != actions.get(name):
                source = "editor" if link.is_live else "code"
                print(f"{source}: frame {frame}: {name} chooses {orc.OUTPUT_LABELS[action]}", flush=True)
            actions[name] = action
            move(orcs[name], action)
        time.sleep(STEP)


if __name__ == "__main__":
    main()
