//! A repository of five services in four libraries, before and after its fixes.

use highwater_check::{Gate, Report, System, check, name};
use highwater_import::Input;
use highwater_search::{Guarantee, Options};

const SHOP: &str = "../../tests/config-samples/shop";

fn inputs() -> Vec<Input> {
    let files = ignore::Walk::new(SHOP).map(|it| it.unwrap().into_path()).filter(|it| it.is_file());
    let input = |path: std::path::PathBuf| {
        let name = path.strip_prefix(SHOP).unwrap().to_str().unwrap();
        Input { path: format!("shop/{name}"), ..Input::new(name, std::fs::read(&path).unwrap()) }
    };
    let mut inputs: Vec<Input> = files.map(input).collect();
    inputs.sort_by(|a, b| a.name.cmp(&b.name));
    inputs
}

fn run(inputs: Vec<Input>, guarantees: &[Guarantee], fixes: bool) -> Report {
    let gate = Gate { edits_only: true, ..Gate::default() };
    let options = Options { guarantees: guarantees.to_vec(), fixes, threads: 2, ..gate.options() };
    check(&System::of_repository(inputs, &gate).unwrap(), &options, &gate, &mut |_| {})
}

#[test]
fn each_application_has_its_right_outcome_and_the_fixes_leave_nothing_broken() {
    use Guarantee::*;
    let report = run(inputs(), &[NoLoss, NoSkips, NoDuplicates], true);
    for (application, topic, guarantee, outcome) in [
        (Some("billing"), "invoices", NoLoss, "broken"),
        (Some("orders"), "orders", NoLoss, "none_found"),
        (Some("inventory"), "stock-moves", NoLoss, "broken"),
        (Some("notify"), "notifications", NoLoss, "none_found"),
        (Some("notify"), "notifications", NoDuplicates, "broken"),
        (Some("fraud"), "payments", NoSkips, "broken"),
        (None, "refunds", NoLoss, "broken"),
    ] {
        let mut flows = report.flows.iter();
        let flow = flows.find(|it| it.application.as_deref() == application && it.topic == topic);
        let verdict =
            flow.unwrap_or_else(|| panic!("{application:?} on {topic}")).verdict(guarantee);
        assert_eq!(name(&verdict.unwrap().outcome), outcome, "{application:?} on {topic}");
    }
    assert!(report.unread.is_empty() && report.environments.len() == 1);

    let mut fixed = inputs();
    for edit in &report.remedy.as_ref().unwrap().edits {
        fixed.iter_mut().find(|it| it.name == edit.file).unwrap().bytes.clone_from(&edit.after);
    }
    let again = run(fixed, &[NoLoss, NoSkips], false);
    let is_broken =
        |it: &&highwater_check::FlowReport| it.failures().any(|it| it.counterexample().is_some());
    let broken: Vec<_> =
        again.flows.iter().filter(is_broken).map(|it| it.application.as_deref()).collect();
    assert_eq!(broken, []);
    assert_eq!(again.gate_result(), report.gate_result_after_remedy());
}
