use rollout_lab::gallery;
use tempfile::TempDir;

use crate::command_line::{printed, refusal, save};
use crate::support::{assert_close, experiment, means, plan, run};

fn columns<const N: usize>(csv: &str, names: [&str; N]) -> Vec<[f64; N]> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let places =
        names.map(|name| reader.headers().unwrap().iter().position(|column| column == name).unwrap());
    reader
        .records()
        .map(Result::unwrap)
        .map(|record| places.map(|place| record[place].parse().unwrap()))
        .collect()
}

#[test]
fn a_log_gives_back_the_estimate_of_its_trial() {
    for link in ["env=cartpole&bpg.lr=1e-3", "env=mountaincar&horizon=20&earlier=3", "env=gridworld"] {
        let link = format!("{link}&curves=bpg:ois&steps=1510&trials=1");
        let log = printed(&["collect", &link]);
        let (mut terms, mut total, mut log_weight) = (Vec::new(), 0.0, 0.0);
        for [t, reward, gamma, target, behaviour, terminated, truncated] in
            columns(&log, ["t", "reward", "gamma", "target_logp", "behavior_logp", "terminated", "truncated"])
        {
            total += libm::pow(gamma, t) * reward;
            log_weight += target - behaviour;
            if terminated + truncated > 0.0 {
                terms.push(libm::exp(std::mem::take(&mut log_weight)) * std::mem::take(&mut total));
            }
        }
        assert_close(terms.iter().sum::<f64>() / terms.len() as f64, means(&run(&link), 0)[0].unwrap(), 1e-9);
    }
}

#[test]
fn a_log_has_the_documented_columns_and_one_collector() {
    let log = printed(&["collect", "env=mountaincar&collectors=roa&steps=2", "--trial", "7"]);
    let header = "episode,t,obs_0,obs_1,action,reward,next_obs_0,next_obs_1,terminated,truncated,target_logp,gamma,horizon,collector";
    assert_eq!((log.lines().next(), log.lines().count()), (Some(header), 3));
    assert_ne!(log, printed(&["collect", "env=mountaincar&collectors=roa&steps=2"]));
    assert!(refusal(&["collect", "env=bandit"]).contains("one collector"));
}

#[test]
fn plot_draws_saved_runs_together_and_keeps_text_as_text() {
    let folder = TempDir::new().unwrap();
    let [first, second] = ["first.csv", "second.csv"].map(|name| {
        save(
            &folder,
            name,
            printed(&[
                "run",
                &format!(
                    "env=gridworld&collectors=os,ros&diagnostics=kl&budget=16&trials=9&seed={}",
                    name.len()
                ),
            ]),
        )
    });
    let svg =
        printed(&["plot", &first, &second, "--width", "500", "--title", "<b> & co", "--y-range", "1e-6,1"]);
    for part in
        [r#"width="500" height="400""#, "ROS–MC, first", "OS–MC, second", "&lt;b&gt; &amp; co", "10⁻⁶"]
    {
        assert!(svg.contains(part), "{part}");
    }
    assert!(
        printed(&["plot", &first, "--show", "kl", "--label", "plain", "--label", "robust"])
            .contains("robust")
    );
    assert!(refusal(&["plot", &first, "--label", "one"]).contains("1 times for 2 curves"));
    assert!(refusal(&["plot", &first, "--show", "pairs"]).contains("no pairs"));
    assert!(refusal(&["plot", &first, "--y-range", "0,1"]).contains("logarithmic"));
    assert!(
        refusal(&["plot", &save(&folder, "log", "episode,t\n0,0\n")]).contains("no column named collector")
    );
}

#[test]
fn plot_reads_results_as_a_spreadsheet_saves_them() {
    let folder = TempDir::new().unwrap();
    let plain = printed(&["run", "env=bandit&collectors=os&budget=4&trials=5"]);
    let european =
        format!("My results\n\n{};;\n", plain.replace(',', ";").replace('.', ",")).replace('\n', "\r\n");
    let drawn = |text: &str| printed(&["plot", &save(&folder, "results.csv", text)]);
    assert_eq!(drawn(&european), drawn(&plain));
    let mixed = save(&folder, "mixed.csv", european.replace("mc;4;", "mc;1.024;"));
    assert!(refusal(&["plot", &mixed]).contains("line 6, column checkpoint"));
}

#[test]
fn every_preset_is_a_link_within_the_limits() {
    let listed = printed(&["presets"]);
    let rows: Vec<_> =
        csv::Reader::from_reader(listed.as_bytes()).into_records().map(Result::unwrap).collect();
    assert!(listed.starts_with("name,size,link\n"));
    assert_eq!(rows.len(), 2 * gallery::panels().count());
    for row in &rows {
        assert_eq!(experiment(&row[2]).notes, [""; 0], "{}", &row[0]);
        assert!(&row[1] == "quick" || plan(&row[2]).outline.trials >= 200);
    }
}

#[test]
fn the_thesiss_errors_line_up_with_their_curves() {
    for (_, panel) in gallery::panels() {
        let gallery::Extra::Errors(errors) = panel.extra else { continue };
        let arms = experiment(panel.settings).arms;
        assert_eq!(arms.iter().map(|arm| arm.estimators.len()).sum::<usize>(), errors.len());
    }
}
