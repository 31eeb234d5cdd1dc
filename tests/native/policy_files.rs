use rollout_lab::experiment::Plan;
use rollout_lab::policy::{Policy, bundled};

use crate::support::{experiment, last_point, plan_with, policy};

#[test]
fn a_policy_survives_its_file() {
    let with_an_impossible_action = policy(r#""probabilities": [[0, 0.5, 0.5]]"#);
    let bundled = bundled::ALL.iter().map(|bundled| Policy::from_json(bundled.json()).unwrap().0);
    for policy in bundled.chain([with_an_impossible_action]) {
        assert!(Policy::from_json(&policy.to_json(None)).unwrap().0 == policy);
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_cause() {
    let file = |fields: &str| format!(r#"{{"format": "rollout-lab-policy", "version": 1, {fields}}}"#);
    let network = |layer: &str, head: &str| {
        file(&format!(r#""layers": [{{{layer}, "activation": "relu"}}], "head": {head}"#))
    };
    let (softmax, gaussian) =
        (r#"{"kind": "softmax"}"#, r#"{"kind": "gaussian", "mean": "tanh", "std": "softplus"}"#);
    let cases = [
        ("episode,t".into(), "not a policy file"),
        (r#"{"format": "onnx", "version": 1}"#.into(), "its format is \"onnx\""),
        (r#"{"format": "rollout-lab-policy", "version": 2, "new": 1}"#.into(), "version 2"),
        (file(r#""logit": [[0]]"#), "unknown field `logit`"),
        (file(r#""logits": [[0, 1], [0]]"#), "logits[1] has 1 actions"),
        (file(r#""logits": []"#), "at least one state"),
        (file(r#""logits": [[0]], "probabilities": [[1]]"#), "a policy has"),
        (file(r#""probabilities": [[0.5, 0.4]]"#), "adds up to 0.9"),
        (file(r#""probabilities": [[1.5, -0.5]]"#), "negative"),
        (file(&format!(r#""logits": [[0{}]]"#, ",0".repeat(1_000_000))), "the limit is 1000000"),
        (
            network(r#""weight": [[1, 2], [1]], "bias": [0, 0]"#, softmax),
            "weight[1] has 1 numbers for 2 inputs",
        ),
        (network(r#""weight": [[1]], "bias": [0, 0]"#, softmax), "1 rows of weights and 2 biases"),
        (network(r#""weight": [[1]], "bias": [0]"#, gaussian), "a mean and a deviation"),
    ];
    for (text, cause) in cases {
        let message = Policy::from_json(&text).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_policy_for_another_domain_is_refused_with_both_shapes() {
    let error = Plan::new(experiment("env=cartpole"), Policy::uniform(16, 4), false).err().unwrap();
    assert_eq!(
        error.to_string(),
        "the policy has 16 states and 4 actions, but cartpole has 4 observed numbers and 2 actions"
    );
}

#[test]
fn huge_logits_make_a_deterministic_policy() {
    let link = "env=bandit&bandit.means=1,3&bandit.stds=0&trials=2&budget=64";
    let summary = plan_with(link, policy(r#""logits": [[-1e300, 1e300]]"#)).summarise().unwrap();
    (0..4).for_each(|curve| assert_eq!(last_point(&summary, curve).moments, Some((3.0, 0.0))));
}
