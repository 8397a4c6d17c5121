//! The answer to a whole check, in a sentence or two.

use highwater_explain::{list, plural};
use highwater_search::{Guarantee, Outcome};

use crate::finding_text::{capital, who};
use crate::wording::{harm, harm_in, heading};
use crate::{FlowReport, Report};

fn is_broken(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Broken(_))
}

fn is_unjudged(outcome: &Outcome) -> bool {
    *outcome == Outcome::NotJudged
}

fn is_grave(guarantee: &&Guarantee) -> bool {
    **guarantee <= Guarantee::NoSkips
}

impl Report {
    /// The worst that was found and not accepted, and then what else the reader must know.
    pub fn headline(&self) -> (String, String) {
        let with = |is| {
            let all = Guarantee::ALL.into_iter();
            all.filter(|it| self.having(*it, is).next().is_some()).collect::<Vec<_>>()
        };
        let (broken, unjudged) = (with(is_broken), with(is_unjudged));
        let (lead, told) = self.lead(&broken, &unjudged);
        let others = broken.iter().copied().filter(|it| Some(*it) != told);
        let (drills, mut others): (Vec<_>, Vec<_>) = others.partition(|it| it.is_drill());
        others.sort_by_key(|it| (*it != Guarantee::NoSkips, *it != Guarantee::NoSkipsOnError));
        let mut harms: Vec<String> = others.into_iter().map(|it| harm(it).to_owned()).collect();
        harms.extend(match drills[..] {
            [] => None,
            [only] if !harms.iter().any(|it| it == harm(Guarantee::Available)) => {
                FlowReport::worst(&self.flows, only).map(harm_in)
            }
            _ => Some(format!("fail {}", plural(drills.len() as u64, "drill"))),
        });
        let also = if told.is_some() { "also " } else { "" };
        let rest = [
            (!harms.is_empty()).then(|| format!("The system can {also}{}.", list(&harms))),
            (!unjudged.is_empty()).then(|| {
                let (drills, others): (Vec<Guarantee>, Vec<_>) =
                    unjudged.iter().partition(|it| it.is_drill());
                let mut names: Vec<String> =
                    others.iter().map(|it| heading(*it).to_lowercase()).collect();
                names.extend((!drills.is_empty()).then(|| plural(drills.len() as u64, "drill")));
                format!("{} could not be judged in full.", capital(&list(&names)))
            }),
            (!self.unread.is_empty()).then(|| {
                format!("{} could not be read.", plural(self.unread.len() as u64, "file"))
            }),
        ];
        (lead, Vec::from_iter(rest.into_iter().flatten()).join(" "))
    }

    /// The flows with such an outcome, where it is no missing premise and is not accepted.
    fn having(
        &self,
        guarantee: Guarantee,
        is: fn(&Outcome) -> bool,
    ) -> impl Iterator<Item = &FlowReport> + Clone {
        self.flows.iter().filter(move |flow| {
            flow.verdict(guarantee).is_some_and(|it| is(&it.outcome) && !it.lacks_premise())
                && !flow.waivers.contains_key(&guarantee)
        })
    }

    /// The first sentence, and the guarantee that it says is broken.
    fn lead(&self, broken: &[Guarantee], unjudged: &[Guarantee]) -> (String, Option<Guarantee>) {
        let can = |guarantee| {
            // What fails in development must not hide what fails in production.
            let flows = self.having(guarantee, is_broken);
            let is_development = flows.clone().all(|it| it.environment.is_development);
            let flows = flows.filter(|it| it.environment.is_development == is_development);
            (
                format!("{} can {}.", capital(&who(flows, &self.flows)), harm(guarantee)),
                Some(guarantee),
            )
        };
        let in_production = |it: &&Guarantee| {
            is_grave(it) && self.having(**it, is_broken).any(|it| !it.environment.is_development)
        };
        let idle = self.flows.iter().filter(|it| !it.in_service && it.waivers.is_empty());
        let loses =
            self.findings.iter().find(|it| it.verdict.loses_records() && it.waiver.is_none());
        if idle.clone().any(|it| !it.environment.is_development) {
            (self.idle(idle), Some(Guarantee::Available))
        } else if let Some(&guarantee) = broken.iter().find(in_production) {
            can(guarantee)
        } else if idle.clone().next().is_some() {
            (self.idle(idle), Some(Guarantee::Available))
        } else if let Some(&guarantee) = broken.iter().find(is_grave) {
            can(guarantee)
        } else if let Some(finding) = loses {
            (finding.title(self) + ".", Some(finding.verdict.guarantee))
        } else if let Some(&guarantee) = unjudged.iter().find(is_grave) {
            (format!("We could not tell whether this can {}.", harm(guarantee)), None)
        } else if let Some(clear) = self.clear(&[broken, unjudged].concat()) {
            (clear, None)
        } else if broken.contains(&Guarantee::NoSkipsOnError) {
            can(Guarantee::NoSkipsOnError)
        } else if self.findings.iter().any(|it| it.is_grave()) {
            ("Every finding about lost or skipped records was accepted.".to_owned(), None)
        } else {
            ("Nothing was checked for loss.".to_owned(), None)
        }
    }

    fn idle<'a>(&self, flows: impl Iterator<Item = &'a FlowReport> + Clone) -> String {
        match self.flows.iter().all(|it| !it.in_service) {
            true => "This does not work even with no fault.".to_owned(),
            false => {
                format!("{} cannot work even with no fault.", capital(&who(flows, &self.flows)))
            }
        }
    }

    /// What was searched for in vain. A handler that throws may skip too, so it has a say.
    fn clear(&self, open: &[Guarantee]) -> Option<String> {
        let clear = [(Guarantee::NoLoss, "loses"), (Guarantee::NoSkips, "skips")].into_iter();
        let clear: Vec<_> = clear
            .filter(|it| self.having(it.0, |it| *it == Outcome::NoneFound).next().is_some())
            .filter(|it| it.0 == Guarantee::NoLoss || !open.contains(&Guarantee::NoSkipsOnError))
            .map(|it| it.1)
            .collect();
        let start = match self.findings.iter().any(|it| it.waiver.is_some()) {
            true => "Apart from what was accepted, we",
            false => "We",
        };
        let end = if self.unread.is_empty() { "" } else { " in the files that could be read" };
        (!clear.is_empty())
            .then(|| format!("{start} found no failure that {} a record{end}.", clear.join(" or ")))
    }
}
