//! The report's lines on what a dying producer can drop.

use highwater_explain::{list, plural};

use crate::Report;

/// The heading of [`Report::queue_lines`].
pub const QUEUES: &str = "What a dying producer can drop";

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
