//! What each producer can drop when it dies, as far as the runs speak for the real one.

use highwater_explain::{list, plural};
use highwater_import::CaveatKind;
use highwater_search::Queue;

use crate::flow::Flow;
use crate::searches::Searches;
use crate::variants::{MAX_VARIANTS, Variants};
use crate::{Report, wording};

/// The heading of [`Report::queue_lines`].
pub const QUEUES: &str = "What a dying producer can drop";

#[derive(Clone, Debug)]
pub struct ProducerQueue {
    /// In the flow's scenario.
    pub name: String,
    /// Or why it was not measured.
    pub queue: Result<Queue, String>,
}

/// Where the files leave a value in doubt, each figure is the worst for any value tried.
pub(crate) fn of(flow: &Flow, variants: &Variants, searches: &mut Searches) -> Vec<ProducerQueue> {
    let measure = |name: &String| {
        let queue = match variants {
            Some(variants) => {
                let mut others =
                    variants.iter().map(|it| &*it.flow).filter(|it| it.producers.contains(name));
                let first = plain(flow, name, searches);
                first.and_then(|first| {
                    others
                        .try_fold(first, |worst, it| Ok(worst.or_worse(plain(it, name, searches)?)))
                })
            }
            None => Err(wording::too_many_variants(
                MAX_VARIANTS,
                &Vec::from_iter(flow.questions().cloned()),
            )),
        };
        ProducerQueue { name: name.clone(), queue }
    };
    flow.producers.iter().map(measure).collect()
}

fn plain(flow: &Flow, name: &str, searches: &mut Searches) -> Result<Queue, String> {
    use CaveatKind::*;
    let mut caveats = flow.caveats.iter();
    let doubt = caveats.find(|it| matches!(it.kind, Unknown | CannotStart | Producer | Resends));
    match (doubt, &flow.scenario) {
        (Some(caveat), _) => Err(caveat.to_string()),
        (None, Some(scenario)) => searches.queue(scenario, name),
        (None, None) => Err("There is nothing to run.".to_owned()),
    }
}

impl ProducerQueue {
    pub fn summary(&self) -> String {
        match &self.queue {
            Ok(queue) => queue.summary(),
            Err(reason) => format!("Not measured. {reason}"),
        }
    }
}

impl Report {
    /// A line for all producers that fare alike, and one that says what is counted. Empty if the
    /// system has no producer of its own.
    pub fn queue_lines(&self) -> Vec<String> {
        let mut alike: Vec<(String, Vec<String>)> = Vec::new();
        for flow in &self.flows {
            let application = flow.application.as_deref().unwrap_or_default();
            for producer in &flow.queues {
                let who = match flow.queues.len() {
                    1 => format!("{application} on {}", flow.topic),
                    _ => format!("{application} ({}) on {}", producer.name, flow.topic),
                };
                let summary = producer.summary();
                match alike.iter_mut().find(|it| it.0 == summary) {
                    Some(known) => known.1.push(who),
                    None => alike.push((summary, vec![who])),
                }
            }
        }
        let line = |(summary, mut who): (String, Vec<String>)| {
            if who.len() > 3 {
                let others = who.split_off(2).len() as u64;
                who.push(plural(others, "other"));
            }
            format!("{}: {summary}", list(&who))
        };
        let mut producers = self.flows.iter().flat_map(|it| &it.queues);
        let legend = producers.any(|it| it.queue.is_ok()).then(|| {
            "These are records that it has taken and not had acknowledged, so no_loss does not \
             count them. The application must wait for the acknowledgement, or be able to send \
             them again."
                .to_owned()
        });
        alike.into_iter().map(line).chain(legend).collect()
    }
}
