"""Record trajectories from Gymnasium, which the tests hold our physics to.

pip install --requirement scripts/requirements.txt
python scripts/record_gymnasium.py > tests/fixtures/gymnasium.json
"""

import json
import math
import random
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy

Controller = Callable[[list[float], random.Random], float]
# Recording reads attributes that gymnasium.Env does not declare.
Simulator = Any
HORIZON = 200


def state_of(env: Simulator) -> list[float]:
    """The simulator's own state, since observations are rounded to 32 bits."""
    return [float(value) for value in env.state]


def step_cartpole(env: Simulator, action: float) -> tuple[Any, ...]:
    return tuple(env.step(int(action)))


def step_continuous_cartpole(env: Simulator, action: float) -> tuple[Any, ...]:
    """Gymnasium has no such task, so its CartPole is given the force 30·a at each step."""
    env.force_mag = 30 * abs(action)
    return tuple(env.step(int(action > 0)))


def step_mountaincar(env: Simulator, action: float) -> tuple[Any, ...]:
    """Gymnasium clips the force but not the cost. The thesis clips the action before both."""
    return tuple(env.step(numpy.array([min(max(action, -1.0), 1.0)])))


DOMAINS: dict[str, tuple[str, Callable[[Simulator, float], tuple[Any, ...]], list[Controller]]] = {
    "cartpole": (
        "CartPole-v1",
        step_cartpole,
        # At random, which falls; then balancing at a lean, which runs off the track.
        [lambda _, rng: rng.randrange(2), lambda state, _: float(state[2] + 0.3 * state[3] > 0.1)],
    ),
    "cartpole-continuous": ("CartPole-v1", step_continuous_cartpole, [lambda _, rng: rng.gauss(0, 1)] * 2),
    "mountaincar": (
        "MountainCarContinuous-v0",
        step_mountaincar,
        # With the motion, which hits the left wall and then reaches the flag.
        [lambda state, rng: math.copysign(1, state[1]) + rng.gauss(0, 0.3)],
    ),
}


def record(domain: str, controller: Controller, seed: int) -> dict[str, Any]:
    name, step, _ = DOMAINS[domain]
    env, rng = gymnasium.make(name).unwrapped, random.Random(seed)
    env.reset(seed=seed)
    start, steps = state_of(env), []
    for _ in range(HORIZON):
        action = round(controller(state_of(env), rng), 3)
        _, reward, terminated, *_ = step(env, action)
        steps.append([action, float(reward), bool(terminated), state_of(env)])
        if terminated:
            break
    return {"env": domain, "gymnasium": gymnasium.__version__, "start": start, "steps": steps}


def main() -> None:
    episodes = [
        json.dumps(record(domain, controller, seed))
        for domain, (_, _, controllers) in DOMAINS.items()
        for seed, controller in enumerate(controllers)
    ]
    print("[\n" + ",\n".join(episodes) + "\n]")


if __name__ == "__main__":
    main()
