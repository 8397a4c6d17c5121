//! A counterexample is small, and does not depend on chance.

use highwater_search::{Memo, Share, check_scaled, scale_down};

use super::*;

#[test]
fn nothing_can_be_removed_from_a_counterexample() {
    let verdict = Setup { topic: "", ..CAREFUL }.verdict(NoLoss, 3, false);
    let scenario = verdict.counterexample().unwrap().scenario.clone();
    assert_eq!(scenario.events.len(), 2);
    for index in 0..2 {
        let mut smaller = scenario.clone();
        smaller.events.remove(index);
        assert_eq!(report(&smaller).lost, 0);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let scenario = Setup { producer: "acks = 1", ..CAREFUL }.scenario();
    let with = |threads| run(&scenario, Options { faults: 1, threads, ..Options::default() });
    assert_eq!(with(1), with(3));
}

#[test]
fn the_runs_of_other_checks_change_nothing() {
    let guarantees = vec![NoSkips, NoSkipsOnError];
    let options = Options { faults: 1, fixes: false, guarantees, ..Options::default() };
    let with = |consumer, memo: &Memo| {
        let scenario = Setup { consumer: Some(consumer), ..CAREFUL }.scenario();
        check_scaled(&scale_down(&scenario), options.clone(), memo, &Share::whole(), &mut |_| {})
    };
    // These two make the same runs, but for those in which the handler throws.
    let (skips, retries) =
        ("commit = 'sync'\non_error = 'skip'", "commit = 'sync'\non_error = 'retry'");
    let shared = Memo::default();
    assert!(!with(skips, &shared).verdicts[1].holds());
    let second = with(retries, &shared);
    assert!(second.verdicts[1].holds());
    assert_eq!(second, with(retries, &Memo::default()));
}

#[test]
fn records_sent_by_hand_do_not_change_a_check() {
    let plain = Setup { producer: "acks = 1", ..CAREFUL }.scenario();
    let send = "[[events]]\nat = '1s'\ndo = 'send'\ntarget = 'producer:checkout'\nkey = 'a'";
    let mut by_hand = Scenario::parse(&format!("{}{send}", plain.to_toml())).unwrap();
    by_hand.producers[0].count = Some(0);
    let guarantees = vec![NoLoss, Available];
    let options = Options { faults: 1, fixes: false, guarantees, ..Options::default() };
    let [plain, by_hand] = [plain, by_hand].map(|scenario| run(&scenario, options.clone()));
    assert!(by_hand.in_service && !by_hand.verdicts[0].holds());
    assert_eq!(by_hand.verdicts, plain.verdicts);
}

#[test]
fn a_large_cluster_is_scaled_down_and_says_so() {
    let mut scenario = Setup { producer: "acks = 1", ..CAREFUL }.scenario();
    (scenario.cluster.brokers, scenario.topics[0].partitions) = (30, Some(500));
    let check =
        run(&scenario, Options { fixes: false, guarantees: vec![NoLoss], ..Options::default() });
    assert_eq!(check.verdicts[0].counterexample().unwrap().scenario.cluster.brokers, 3);
    let notes = check.notes.join(" ");
    assert!(notes.contains("from 30 brokers to 3") && notes.contains("1 partition"), "{notes}");
}

#[test]
fn counterexamples_do_their_harm_on_seeds_that_the_search_never_saw() {
    let latest = Some("config.auto.offset.reset = 'latest'");
    let loose = Setup { producer: "acks = 1", consumer: latest, ..CAREFUL };
    let librdkafka = Setup { consumer: Some("client = 'librdkafka'"), ..CAREFUL };
    let mut tried = 0;
    for setup in
        [loose, librdkafka, Setup { broker: "offsets.topic.replication.factor = 1", ..loose }]
    {
        let check =
            run(&setup.scenario(), Options { faults: 1, fixes: false, ..Options::default() });
        let searched = check.verdicts.iter().filter(|it| !it.guarantee.is_drill());
        for found in searched.filter_map(Verdict::counterexample) {
            let harms = |&seed: &u64| {
                shows_harm(&Scenario { seed, ..found.scenario.clone() }, &found.scenario)
            };
            let seeds = (1_000..1_020).filter(harms).count();
            assert!(
                seeds >= 18 && found.seeds >= Some(18),
                "{seeds}: {}",
                found.scenario.to_toml()
            );
            tried += 1;
        }
    }
    assert!(tried >= 12, "{tried}");
}
