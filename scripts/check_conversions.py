"""Hold www/convert.py to the real libraries, and record the small fixtures that the tests keep.

pip install stable-baselines3 'minari[create,hdf5]'
python scripts/check_conversions.py "$(which rollout-lab)" tests/fixtures/converted
"""

import csv
import io
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

# Imported by name, so that the linters need not have them installed.
gymnasium, sb3, torch = map(import_module, ["gymnasium", "stable_baselines3", "torch"])
vec_env = import_module("stable_baselines3.common.vec_env")

PROGRAM, FIXTURES = sys.argv[1], Path(sys.argv[2])
CONVERT = Path(__file__).parent.parent / "www/convert.py"
SMALL = {"policy_kwargs": {"net_arch": [8]}, "seed": 0, "device": "cpu"}
Foreign = Any
# The library's probability, or density, of each action in its state.
Chances = Callable[[Foreign, Foreign], Foreign]


def lab(*arguments: object) -> list[dict[str, str]]:
    done = subprocess.run([PROGRAM, *map(str, arguments)], check=True, capture_output=True, text=True)
    return list(csv.DictReader(io.StringIO(done.stdout)))


def convert(*arguments: object) -> None:
    subprocess.run([sys.executable, CONVERT, *map(str, arguments)], check=True)


def compare(policy: Path, env: str, chances: Chances) -> list[list[Foreign]]:
    """Earlier data takes every action, the unlikely ones too. Returns a few steps, as a fixture."""
    rows = lab("collect", f"env={env}&collectors=os&earlier=30&episodes=1", "--policy", policy)
    states = [[float(row[name]) for name in row if name.startswith("obs_")] for row in rows]
    actions = [float(row["action"]) for row in rows]
    with torch.no_grad():
        theirs = chances(torch.tensor(states), torch.tensor(actions)).tolist()
    gap = max(abs(math.exp(float(row["target_logp"])) - own) for row, own in zip(rows, theirs, strict=True))
    print(f"{policy.name}: {len(rows)} probabilities differ by at most {gap:.1e}")
    assert gap < 1e-5
    return [list(step) for step in zip(states, actions, theirs, strict=True)][:: len(rows) // 12]


def of_actor(model: Foreign, prepare: Callable[[Foreign], Foreign] = lambda states: states) -> Chances:
    def chances(states: Foreign, actions: Foreign) -> Foreign:
        shaped = actions.reshape(-1, *model.action_space.shape)
        return model.policy.get_distribution(prepare(states)).log_prob(shaped).exp()

    return chances


def check_value(model: Foreign, policy: Path) -> None:
    link = "env=cartpole&gamma=0.99&horizon=500&collectors=os&episodes=1&trials=1"
    row, env, returns = lab("run", link, "--policy", policy)[0], gymnasium.make("CartPole-v1"), []
    for seed in range(1500):
        state, total, discount, is_over = env.reset(seed=seed)[0], 0.0, 1.0, False
        while not is_over:
            state, reward, terminated, truncated, _ = env.step(int(model.predict(state)[0]))
            total, discount, is_over = total + discount * reward, discount * 0.99, terminated or truncated
        returns.append(total)
    ours, ours_error = float(row["truth"]), float(row["truth_se"])
    theirs, their_error = statistics.mean(returns), statistics.stdev(returns) / len(returns) ** 0.5
    print(f"value: ours {ours:.2f} ± {ours_error:.2f}, Gymnasium's {theirs:.2f} ± {their_error:.2f}")
    assert abs(ours - theirs) < 3 * math.hypot(ours_error, their_error)


def check_policies(work: Path) -> None:
    expected = {}

    def keep(name: str, env: str, chances: Chances, *arguments: object) -> None:
        convert(*arguments[:2], FIXTURES / name, *arguments[2:])
        expected[name] = compare(FIXTURES / name, env, chances)

    ppo = sb3.PPO("MlpPolicy", "CartPole-v1", seed=0, device="cpu").learn(4096)
    ppo.save(work / "ppo.zip")
    convert("sb3", work / "ppo.zip", work / "ppo.json")
    compare(work / "ppo.json", "cartpole", of_actor(ppo))
    check_value(ppo, work / "ppo.json")

    plain = vec_env.DummyVecEnv([lambda: gymnasium.make("MountainCarContinuous-v0")])
    normalised = vec_env.VecNormalize(plain, clip_obs=1.0)
    a2c = sb3.A2C("MlpPolicy", normalised, learning_rate=3e-3, **SMALL).learn(1000)
    a2c.save(work / "a2c.zip")
    normalised.save(work / "stats.pkl")
    of_a2c = of_actor(a2c, lambda states: torch.tensor(normalised.normalize_obs(states.numpy())))
    keep("a2c.json", "mountaincar", of_a2c, "sb3", work / "a2c.zip", "--vec-normalize", work / "stats.pkl")

    dqn = sb3.DQN("MlpPolicy", "CartPole-v1", learning_rate=3e-3, **SMALL).learn(2000)
    dqn.save(work / "dqn.zip")

    def of_dqn(states: Foreign, actions: Foreign) -> Foreign:
        return 0.1 + 0.8 * (torch.tensor(dqn.predict(states.numpy(), deterministic=True)[0]) == actions)

    keep("dqn.json", "cartpole", of_dqn, "sb3", work / "dqn.zip", "--epsilon", 0.2)

    lake = sb3.PPO("MlpPolicy", "FrozenLake-v1", n_steps=256, learning_rate=0.01, **SMALL).learn(512)
    lake.save(work / "lake.zip")
    keep("table.json", "gridworld", of_actor(lake, lambda states: states[:, 0]), "sb3", work / "lake.zip")

    nn, relu = torch.nn, torch.nn.ReLU()
    network = nn.Sequential(nn.Linear(4, 5), relu, nn.Linear(5, 5), relu, nn.Linear(5, 2), nn.Softmax(1))
    torch.save(network, work / "network.pt")

    def of_network(states: Foreign, actions: Foreign) -> Foreign:
        return network(states).gather(1, actions.long()[:, None])[:, 0]

    keep("sequential.json", "cartpole", of_network, "torch", work / "network.pt")
    (FIXTURES / "expected.json").write_text(json.dumps(expected))


def check_minari(work: Path) -> None:
    os.environ["MINARI_DATASETS_PATH"] = str(work)
    env = import_module("minari").DataCollector(gymnasium.make("CartPole-v1", max_episode_steps=12))
    for seed in range(4):
        env.reset(seed=seed)
        env.action_space.seed(seed)
        while not any(env.step(env.action_space.sample() if seed else 0)[2:4]):
            pass
    dataset = env.create_dataset("cartpole/random-v0")
    convert("minari", "cartpole/random-v0", FIXTURES / "minari.csv")
    theirs = statistics.mean(float(episode.rewards.sum()) for episode in dataset.iterate_episodes())
    ours = float(lab("estimate", FIXTURES / "minari.csv", "--estimators", "mc")[0]["estimate"])
    print(f"Minari's mean return: ours {ours}, theirs {theirs}")
    assert ours == theirs


if __name__ == "__main__":
    torch.set_num_threads(1)
    FIXTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        check_policies(Path(folder))
        check_minari(Path(folder))
