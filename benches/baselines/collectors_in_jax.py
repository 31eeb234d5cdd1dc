"""The collectors on CartPole, jitted and batched over trials in JAX. Prints million steps a CPU second.

    taskset -c 0 python collectors_in_jax.py POLICY.json

The policy has ReLU layers, and a softmax of two actions or a Gaussian. Compiling is not timed,
and the best of a few batch sizes counts. BPG updates after a fixed number of steps, which suits JAX better
than whole episodes do.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array

Weights = list[Array]
Cart = tuple[Array, Array, Array]
GAMMA, HORIZON, EPSILON, CANDIDATES, BPG_STEPS = 0.99, 200, 0.05, 9, 500

POLICY: dict[str, Any] = json.loads(Path(sys.argv[1]).read_text())
IS_GAUSSIAN = POLICY["head"]["kind"] == "gaussian"
ALPHA, BPG_RATE = (0.1, 1e-6) if IS_GAUSSIAN else (10.0, 5e-5)
SCALE, SHIFT = jnp.array(POLICY["input"]["scale"]), jnp.array(POLICY["input"]["shift"])
THETA: Weights = [jnp.ones(4), jnp.zeros(4)]
THETA += [jnp.array(layer[part]) for layer in POLICY["layers"] for part in ("weight", "bias")]
QUANTILES = jax.scipy.special.ndtri(jnp.arange(1, CANDIDATES + 1) / (CANDIDATES + 1))


def outputs(weights: Weights, state: Array) -> Array:
    units = (state * SCALE + SHIFT) * weights[0] + weights[1]
    for matrix, bias in zip(weights[2:-2:2], weights[3:-2:2], strict=True):
        units = jax.nn.relu(matrix @ units + bias)
    return weights[-2] @ units + weights[-1]


def action_at(output: Array, draw: Array) -> Array:
    """The draw is normal for a Gaussian, and otherwise uniform."""
    if IS_GAUSSIAN:
        return jnp.tanh(output[0]) + jax.nn.softplus(output[1]) * draw
    return (draw < jax.nn.sigmoid(output[1] - output[0])).astype(float)


def log_chance(output: Array, action: Array) -> Array:
    if IS_GAUSSIAN:
        deviation = jax.nn.softplus(output[1])
        return -0.5 * ((action - jnp.tanh(output[0])) / deviation) ** 2 - jnp.log(deviation)
    return jax.nn.log_sigmoid((2 * action - 1) * (output[1] - output[0]))


def move(cart: Cart, action: Array, start: Array) -> tuple[Cart, Array]:
    """A cart is its state, its episode's steps and its return, which is given back at the episode's end."""
    state, steps, paid = cart
    sin, cos = jnp.sin(state[2]), jnp.cos(state[2])
    push = ((30 * action if IS_GAUSSIAN else 20 * action - 10) + 0.05 * state[3] ** 2 * sin) / 1.1
    swing = (9.8 * sin - cos * push) / (2 / 3 - cos**2 / 22)
    state += 0.02 * jnp.stack([state[1], push - swing * cos / 22, state[3], swing])
    paid += GAMMA**steps
    ends = (abs(state[0]) > 2.4) | (abs(state[2]) > jnp.pi / 15) | (steps + 1 == HORIZON)
    return (jnp.where(ends, start, state), ~ends * (steps + 1), ~ends * paid), ends * paid


def most_corrective(scores: Weights, state: Array, output: Array) -> Array:
    candidates = action_at(output, QUANTILES) if IS_GAUSSIAN else jnp.arange(2.0)
    slopes = jax.vmap(jax.grad(log_chance), (None, 0))(output, candidates)
    jacobian = jax.jacrev(outputs)(THETA, state)
    norms = sum(
        abs(sums.ravel() + slopes @ part.reshape(2, -1)).sum(1)
        for sums, part in zip(scores, jacobian, strict=True)
    )
    return candidates[jnp.argmin(jnp.asarray(norms))]


def draws(key: Array, shape: tuple[int, ...]) -> tuple[Array, Array]:
    first, second = jax.random.split(key)
    noise = jax.random.normal(first, shape) if IS_GAUSSIAN else jax.random.uniform(first, shape)
    return noise, jax.random.uniform(second, (*shape, 4), minval=-0.05, maxval=0.05)


def at_rest() -> Cart:
    return jnp.zeros(4), jnp.zeros(()), jnp.zeros(())


def robust_trial(name: str, steps: int, key: Array) -> Array:
    def step(carried: tuple[Cart, Weights], given: tuple[Array, ...]) -> tuple[tuple[Cart, Weights], Array]:
        (cart, scores), (count, corrects, draw, start) = carried, given
        output, pull_back = jax.vjp(lambda weights: outputs(weights, cart[0]), THETA)
        action = action_at(output, draw)
        if name == "ros":
            tilted = [weight - ALPHA / count * score for weight, score in zip(THETA, scores, strict=True)]
            action = action_at(outputs(tilted, cart[0]), draw)
        elif name == "roa":
            action = jax.lax.cond(corrects, lambda: most_corrective(scores, cart[0], output), lambda: action)
        if name != "os":
            scores = jax.tree.map(jnp.add, scores, *pull_back(jax.grad(log_chance)(output, action)))
        cart, paid = move(cart, action, start)
        return (cart, scores), paid

    # All trials of a batch correct on the same steps, so that the others can skip that work.
    coins = jax.random.uniform(jax.random.key(1), (steps,)) < EPSILON
    scores = [] if name == "os" else [jnp.zeros_like(weight) for weight in THETA]
    given = (jnp.arange(1.0, steps + 1), coins, *draws(key, (steps,)))
    return jax.lax.scan(step, (at_rest(), scores), given)[1].sum()


def search_trial(steps: int, key: Array) -> Array:
    def log_chances(weights: Weights, states: Array, actions: Array) -> Array:
        return jax.vmap(lambda state, action: log_chance(outputs(weights, state), action))(states, actions)

    def batch(weights: Weights, given: tuple[Array, Array]) -> tuple[Weights, Array]:
        def step(cart: Cart, given: tuple[Array, Array]) -> tuple[Cart, tuple[Array, Array, Array]]:
            action = action_at(outputs(weights, cart[0]), given[0])
            moved, paid = move(cart, action, given[1])
            return moved, (cart[0], action, paid)

        states, actions, paid = jax.lax.scan(step, at_rest(), given)[1]
        episodes = jnp.cumsum(paid > 0) - (paid > 0)
        own, pull_back = jax.vjp(lambda weights: log_chances(weights, states, actions), weights)
        by_episode = partial(jax.ops.segment_sum, segment_ids=episodes, num_segments=BPG_STEPS)
        terms = jnp.exp(by_episode(log_chances(THETA, states, actions) - own)) * by_episode(paid) / 36
        (slopes,) = pull_back(terms[episodes] ** 2)
        return [
            weight + BPG_RATE / 10 * slope for weight, slope in zip(weights, slopes, strict=True)
        ], terms.sum()

    return jax.lax.scan(batch, THETA, draws(key, (steps // BPG_STEPS, BPG_STEPS)))[1].sum()


def steps_a_second(name: str, trials: int) -> float:
    steps = max(300_000 // trials // BPG_STEPS, 2) * BPG_STEPS
    trial: Callable[[Array], Array] = (
        partial(search_trial, steps) if name == "bpg" else partial(robust_trial, name, steps)
    )
    run, keys = jax.jit(jax.vmap(trial)), jax.random.split(jax.random.key(0), trials)
    run(keys).block_until_ready()
    started = time.process_time()
    run(keys).block_until_ready()
    return trials * steps / (time.process_time() - started)


for collector in ("os", "bpg", "ros", "roa"):
    print(f"{collector},{max(steps_a_second(collector, trials) for trials in (1, 8, 64)) / 1e6}")
