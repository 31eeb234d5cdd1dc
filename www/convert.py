"""Converts models and datasets to Rollout Lab's policy (JSON) and log (CSV) files.

    python convert.py sb3 ppo.zip policy.json [--vec-normalize stats.pkl] [--epsilon 0.05]
    python convert.py torch network.pt policy.json [--epsilon 0.05]
    python convert.py minari DATASET_ID log.csv

Or import it, and call from_sb3, from_sequential or write_log. Models are pickles, which can run
code as they load: convert only files that you trust.
"""

import argparse
import csv
import json
import pickle
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Any, TextIO

# An object of a library that is imported only when it is needed.
Foreign = Any
Policy = dict[str, Any]

STAMP = {"format": "rollout-lab-policy", "version": 1}
ACTIVATIONS = {"ReLU": "relu", "Tanh": "tanh"}
# These do nothing to a flat observation once training is over.
IDLE = {"Identity", "Flatten", "Dropout"}


def kind(value: object) -> str:
    return type(value).__name__


def layers_of(modules: Iterable[Foreign]) -> list[Policy]:
    layers: list[Policy] = []
    for module in modules:
        if kind(module) == "Linear":
            bias = [0.0] * module.out_features if module.bias is None else module.bias.tolist()
            layers.append({"weight": module.weight.tolist(), "bias": bias, "activation": "identity"})
        elif kind(module) in ACTIVATIONS and layers and layers[-1]["activation"] == "identity":
            layers[-1]["activation"] = ACTIVATIONS[kind(module)]
        elif kind(module) not in IDLE:
            raise ValueError(f"{kind(module)} cannot be converted: only Linear, ReLU and Tanh can")
    return layers


def from_sequential(network: Foreign, epsilon: float | None = None, log_std: Foreign = None) -> Policy:
    """The outputs are logits, or action values with `epsilon`, or Gaussian means with `log_std`."""
    if kind(network) != "Sequential":
        raise ValueError(f"this is a {kind(network)}, and not a whole torch.nn.Sequential")
    # One activation may be used at several places.
    every = network.named_modules(remove_duplicate=False)
    modules = [module for _, module in every if kind(module) != "Sequential"]
    if modules and kind(modules[-1]) in ("Softmax", "LogSoftmax"):
        modules.pop()
    policy: Policy = {**STAMP, "layers": layers_of(modules), "head": {"kind": "softmax"}}
    if epsilon is not None:
        policy["head"] = {"kind": "greedy", "epsilon": epsilon}
    if log_std is not None:
        policy["head"] = {"kind": "gaussian", "mean": "identity", "std": "exp"}
        policy["log_std"] = import_module("torch").as_tensor(log_std).flatten().tolist()
    return policy


def from_sb3(model: Foreign, vec_normalize: Foreign = None, epsilon: float | None = None) -> Policy:
    """PPO and A2C give their stochastic policy. DQN needs the `epsilon` that it is to act with."""
    torch, own = import_module("torch"), model.policy
    if hasattr(own, "q_net") != (epsilon is not None):
        raise ValueError("a DQN model needs an epsilon, such as 0.05 or 0, and no other model takes one")
    head = getattr(own, "q_net", own)
    if kind(head.features_extractor) != "FlattenExtractor" or getattr(own, "use_sde", False):
        raise ValueError("only an MlpPolicy without gSDE can be converted")
    if {kind(own.observation_space), kind(own.action_space)} - {"Box", "Discrete"}:
        raise ValueError("only Box and Discrete spaces can be converted")
    parts = [head.q_net] if epsilon is not None else [own.mlp_extractor.policy_net, own.action_net]
    network = torch.nn.Sequential(*parts)
    if kind(own.observation_space) == "Discrete":
        return table(network(torch.eye(int(own.observation_space.n))), own.action_space, epsilon)

    policy = from_sequential(network, epsilon, getattr(own, "log_std", None))
    statistics = vec_normalize or model.get_vec_normalize_env()
    if statistics is not None and statistics.norm_obs:
        scale = (statistics.obs_rms.var.ravel() + statistics.epsilon) ** -0.5
        shift = -statistics.obs_rms.mean.ravel() * scale
        policy["input"] = {"scale": scale.tolist(), "shift": shift.tolist(), "clip": statistics.clip_obs}
    elif getattr(model, "_last_original_obs", None) is not None and hasattr(own, "action_net"):
        raise ValueError("the model was trained with VecNormalize: give its saved statistics")
    return policy


def table(outputs: Foreign, actions: Foreign, epsilon: float | None) -> Policy:
    if kind(actions) != "Discrete":
        raise ValueError("discrete observations can be converted only with discrete actions")
    if epsilon is None:
        return {**STAMP, "logits": outputs.tolist()}
    best, count = outputs.argmax(dim=1).tolist(), int(actions.n)
    rows = [[epsilon / count + (1 - epsilon) * (action == own) for action in range(count)] for own in best]
    return {**STAMP, "probabilities": rows}


def write_log(dataset: Foreign, out: TextIO) -> None:
    """Minari keeps one more observation than it has steps, and no behaviour probabilities."""
    if {kind(dataset.observation_space), kind(dataset.action_space)} - {"Box", "Discrete"}:
        raise ValueError("only Box and Discrete spaces can be converted")
    writer = csv.writer(out)
    for number, episode in enumerate(dataset.iterate_episodes()):
        states = episode.observations.reshape(len(episode.observations), -1).tolist()
        actions = episode.actions.reshape(len(episode.actions), -1).tolist()
        if number == 0:
            obs = [f"obs_{index}" for index in range(len(states[0]))]
            acted = [f"action_{index}" for index in range(len(actions[0]))]
            after = [f"next_{name}" for name in obs]
            writer.writerow(["episode", "t", *obs, *acted, "reward", *after, "terminated", "truncated"])
        for t, action in enumerate(actions):
            ends = [int(episode.terminations[t]), int(episode.truncations[t])]
            reward = float(episode.rewards[t])
            writer.writerow([episode.id, t, *states[t], *action, reward, *states[t + 1], *ends])


def load_policy(arguments: argparse.Namespace) -> Policy:
    if arguments.kind == "torch":
        network = import_module("torch").load(arguments.source, map_location="cpu", weights_only=False)
        return from_sequential(network, arguments.epsilon)
    sb3 = import_module("stable_baselines3")
    data, _, _ = import_module("stable_baselines3.common.save_util").load_from_zip_file(arguments.source)
    algorithm = {"DQNPolicy": sb3.DQN, "ActorCriticPolicy": sb3.A2C}.get(data["policy_class"].__name__)
    if algorithm is None:
        raise ValueError("only the MlpPolicy of PPO, A2C and DQN can be converted")
    model = (sb3.PPO if "clip_range" in data else algorithm).load(arguments.source, device="cpu")
    statistics = arguments.vec_normalize and pickle.loads(arguments.vec_normalize.read_bytes())
    return from_sb3(model, statistics, arguments.epsilon)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=["sb3", "torch", "minari"])
    parser.add_argument("source", help="a model's file, or the id of a local Minari dataset")
    parser.add_argument("output", type=Path)
    parser.add_argument("--epsilon", type=float, help="the outputs are action values: act ε-greedily")
    parser.add_argument("--vec-normalize", type=Path, help="the statistics that VecNormalize saved")
    arguments = parser.parse_args()
    try:
        if arguments.kind == "minari":
            dataset = import_module("minari").load_dataset(arguments.source)
            with arguments.output.open("w", newline="") as out:
                write_log(dataset, out)
        else:
            arguments.output.write_text(json.dumps(load_policy(arguments)))
    except (ValueError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
