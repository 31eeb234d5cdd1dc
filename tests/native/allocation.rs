use rollout_lab::experiment::{Registry, Run, Unit};

use crate::support::plan;

#[test]
fn a_step_allocates_nothing() {
    for domain in Registry::default().domains {
        let plan = plan(&format!("env={}&estimators=mc,ois,wis,pdis&diagnostics=gradient", domain.name));
        for arm in &plan.experiment.arms {
            let mut run = Run::new(&plan, arm, 0);
            // BPG copies the policy at its first update, and ROA sizes its list of scores at its first correction.
            run.advance(20, Unit::Episodes);
            let counted = allocation_counter::measure(|| run.advance(60, Unit::Episodes));
            assert_eq!(run.count(Unit::Episodes), 60);
            assert_eq!(counted.count_total, 0, "{} on {}", arm.collector.name, domain.name);
        }
    }
}
