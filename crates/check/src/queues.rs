//! What each producer can drop when it dies, as far as the runs speak for the real one.

use highwater_import::CaveatKind;
use highwater_search::Queue;

use crate::flow::Flow;
use crate::report::ProducerQueue;
use crate::searches::Searches;
use crate::variants::{MAX_VARIANTS, Variants};
use crate::wording;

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
