"""Print SCOPE-RL's OIS, WIS, PDIS and PDWIS for a log of ours with discrete actions, and its time.

pip install scope-rl
python scripts/scope_rl_estimates.py log.csv
"""

import json
import sys
import time
from importlib import import_module

# Imported by name, so that the linters need not have them installed.
numpy, pandas, scope = map(import_module, ["numpy", "pandas", "scope_rl.ope.discrete"])

ESTIMATORS = {
    "ois": scope.TrajectoryWiseImportanceSampling,
    "wis": scope.SelfNormalizedTIS,
    "pdis": scope.PerDecisionImportanceSampling,
    "pdwis": scope.SelfNormalizedPDIS,
}
COLUMNS = ["episode", "t", "reward", "terminated", "truncated", "behavior_logp", "target_logp", "gamma"]


def estimates(path: str) -> dict[str, float]:
    log = pandas.read_csv(path, usecols=COLUMNS)
    log = log[log.episode.isin(log.episode[(log.terminated + log.truncated) > 0])]

    # Its episodes have one length. The padding pays nothing, and has a ratio of 1.
    shape, cells = (log.episode.max() + 1, log.t.max() + 1), (log.episode.to_numpy(), log.t.to_numpy())
    reward, behaviour, target = numpy.zeros(shape), numpy.ones(shape), numpy.ones(shape)
    reward[cells] = log.reward
    behaviour[cells], target[cells] = numpy.exp(log.behavior_logp), numpy.exp(log.target_logp)
    inputs = {
        "step_per_trajectory": int(shape[1]),
        "action": numpy.zeros(reward.size, dtype=int),
        "reward": reward.ravel(),
        "pscore": behaviour.ravel(),
        "evaluation_policy_action_dist": numpy.stack([target.ravel(), 1 - target.ravel()], axis=1),
        "gamma": float(log.gamma.iloc[0]),
    }
    return {name: float(kind().estimate_policy_value(**inputs)) for name, kind in ESTIMATORS.items()}


if __name__ == "__main__":
    started = time.perf_counter()
    print(json.dumps({**estimates(sys.argv[1]), "seconds": time.perf_counter() - started}))
