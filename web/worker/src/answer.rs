//! Answers a request for a check, and remembers the answer so that a new rate needs no search.

use highwater_check::{Progress, Report, Teammate};
use highwater_explain::plural;
use highwater_messages::{self as page, Exchange, Reply, Request, Seat};
use highwater_scenario::Span;

use crate::post::{post, throttle};
use crate::read::{self, Given};
use crate::{account, report};

/// Stands for a topic or an application among a gate's rates.
const EVERYONE: &str = "";

#[derive(Default)]
pub struct Checker {
    /// It waits for its next round.
    running: Option<Running>,
    /// The last check that ended.
    last: Option<Checked>,
}

struct Running {
    /// Without its rate.
    request: Request,
    rate: String,
    given: Given,
    is_first: bool,
    teammate: Teammate,
}

struct Checked {
    /// Without its rate.
    request: Request,
    given: Given,
    report: Report,
}

impl Checker {
    pub fn begin(&mut self, mut request: Request, Seat { index, workers }: Seat) {
        let rate = std::mem::take(&mut request.rate).replace([',', ' ', '_'], "");
        self.last = self.last.take().filter(|it| it.request == request);
        if let Some(last) = &self.last {
            return answer(last, &rate);
        }
        let mut given = match read::given(&request) {
            Ok(given) => given,
            Err(refusal) => return post(&Reply::Refused(refusal)),
        };
        let is_first = index == 0;
        if is_first {
            post(&Reply::Imported(account::of(&given)));
        }
        if request.searches {
            let gate = &mut given.gate;
            gate.faults = request.faults.unwrap_or(gate.faults);
            gate.max_outage =
                request.max_outage.map(|it| Span::seconds(it.into())).or(gate.max_outage);
            let teammate = Teammate::new(index, workers);
            self.round(Running { request, rate, given, is_first, teammate });
        }
    }

    pub fn go_on(&mut self, exchange: &Exchange) {
        let Some(mut running) = self.running.take() else {
            return post(&Reply::Failed("The worker has no check to go on with.".into()));
        };
        for trials in &exchange.trials {
            running.teammate.learn(serde_json::from_str(trials).expect("a worker wrote it"));
        }
        if exchange.is_alone {
            running.teammate.go_on_alone();
        }
        self.round(running);
    }

    fn round(&mut self, mut running: Running) {
        let Running { given, is_first, teammate, .. } = &mut running;
        // The answer is shown before its sizes are measured.
        let mut gate = given.gate.clone();
        gate.rates.remove(EVERYONE);
        let mut is_due = throttle();
        let end = teammate.round(&given.system, &gate.options(), &gate, &mut |progress| {
            if *is_first {
                tell(progress, given, &mut is_due);
            }
        });
        match end.report.filter(|_| *is_first) {
            Some(report) => {
                let Running { request, rate, given, .. } = running;
                answer(self.last.insert(Checked { request, given, report }), &rate);
            }
            None => {
                post(&Reply::Trials(
                    serde_json::to_string(&end.trials).expect("a trial is plain data"),
                ));
                self.running = Some(running);
            }
        }
    }
}

fn tell(progress: Progress, given: &Given, is_due: &mut impl FnMut() -> bool) {
    match progress {
        Progress::Partial(found) => post(&Reply::Partial(report::partial(found, given).into())),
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
    }
}

/// `typed` is the rate at which the findings' sizes are given.
fn answer(Checked { given, report, .. }: &Checked, typed: &str) {
    let mut gate = given.gate.clone();
    let refusal = (!typed.is_empty()).then(|| gate.assume("rate", typed).err()).flatten();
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
