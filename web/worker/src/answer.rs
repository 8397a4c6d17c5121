//! Answers a request for a check, and remembers the answer so that a new rate needs no search.

use highwater_check::{Progress, Report, check};
use highwater_explain::plural;
use highwater_messages::{self as page, Reply, Request};
use highwater_scenario::Span;

use crate::read::{self, Given};
use crate::{account, post, report, throttle};

/// Stands for a topic or an application among a gate's rates.
const EVERYONE: &str = "";

/// The last check that ended.
pub struct Checked {
    /// Without its rate.
    request: Request,
    given: Given,
    report: Report,
}

pub fn serve(mut request: Request, last: &mut Option<Checked>) {
    let typed = std::mem::take(&mut request.rate).replace([',', ' ', '_'], "");
    *last = last.take().filter(|it| it.request == request).or_else(|| search(request));
    let Some(Checked { given, report, .. }) = last else { return };

    let mut gate = given.gate.clone();
    let refusal = (!typed.is_empty()).then(|| gate.assume("rate", &typed).err()).flatten();
    let rate = page::Rate {
        value: gate.rates.get(EVERYONE).copied(),
        refusal: refusal.map(|it| it.remedy),
    };
    let mut answer = report::whole(report, given, rate);
    // A size takes a second or so, and the first finding's should not wait for the last's.
    if answer.rate.value.is_some() && answer.rate.refusal.is_none() {
        answer.findings.iter_mut().for_each(|it| it.size = None);
        let mut one = report.clone();
        let count = report.findings.len();
        for (index, finding) in report.findings.iter().enumerate() {
            if finding.verdict.counterexample().is_none() {
                continue;
            }
            post(&Reply::Partial(answer.clone().into()));
            let status = format!("Playing finding {} of {count} at your rate.", index + 1);
            post(&Reply::Working(page::Progress { status, done: Some((index, count)) }));
            one.findings = vec![finding.clone()];
            one.measure_sizes(&gate);
            answer.findings[index].size = one.findings[0].size.take();
        }
    }
    post(&Reply::Checked(answer.into()));
}

/// `None` if the request is refused, or is for no search.
fn search(request: Request) -> Option<Checked> {
    let mut given = read::given(&request).map_err(|refusal| post(&Reply::Refused(refusal))).ok()?;
    post(&Reply::Imported(account::of(&given)));
    if !request.searches {
        return None;
    }
    let gate = &mut given.gate;
    gate.faults = request.faults.unwrap_or(gate.faults);
    gate.max_outage = request.max_outage.map(|it| Span::seconds(it.into())).or(gate.max_outage);
    let mut is_due = throttle();
    let mut tell = |progress: Progress| match progress {
        Progress::Partial(found) => post(&Reply::Partial(report::partial(found, &given).into())),
        Progress::Working { flow, flows, stage, runs } if is_due() => {
            let part = match flow {
                Some(_) if flows == 1 => String::new(),
                Some(done) => format!("Flow {} of {flows}. ", done + 1),
                None => "Checking the fixes. ".into(),
            };
            let status = format!("{part}{stage}: {} so far.", plural(runs, "run"));
            let done = flow.filter(|_| flows > 1).map(|done| (done, flows));
            post(&Reply::Working(page::Progress { status, done }));
        }
        Progress::Working { .. } => {}
    };
    // The answer is shown before its sizes are measured.
    let mut gate = given.gate.clone();
    gate.rates.remove(EVERYONE);
    let report = check(&given.system, &gate.options(), &gate, &mut tell);
    Some(Checked { request, given, report })
}
