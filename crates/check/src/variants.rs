//! The ways in which a flow may really be, where the files leave values in doubt.
//!
//! To suppose a value is to import the files again. Most questions are about one application, so
//! one import answers a question for each of many flows.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use highwater_import::{Environment, Subject};

use crate::flow::{Flow, Origin};
use crate::system::System;

/// The most combinations of values that are tried for one flow.
pub const MAX_VARIANTS: usize = 12;
/// For one environment. Only values that reach beyond their own application take one each.
const MAX_IMPORTS: usize = 1_000;

#[derive(Clone)]
pub struct Variant {
    /// Such as `producer.acks=1`.
    pub supposed: Vec<String>,
    pub flow: Rc<Flow>,
    /// The place of each of those values among its question's.
    order: Vec<usize>,
}

/// One flow's. Empty if nothing is in doubt, and `None` if there are too many.
pub type Variants = Option<Vec<Variant>>;

/// By subject, and then by the assumption's own name.
type Values = BTreeMap<Subject, BTreeMap<String, String>>;

/// One more value for a flow. An answer, such as a profile, may raise further questions, so they
/// are taken one by one.
struct UntriedValue {
    /// The place of the flow that it started from.
    index: usize,
    /// It still has the flow as it is without the last value.
    variant: Variant,
    /// Each subject of that flow has an entry, since it also matters where nothing is supposed.
    values: Values,
}

struct VariantFinder<'a> {
    environment: &'a Environment,
    flows: &'a [Rc<Flow>],
    /// The application and the topic of each flow that there is with nothing supposed.
    known: BTreeSet<(&'a Option<String>, &'a String)>,
    found: &'a mut [Variants],
    untried: Vec<UntriedValue>,
    imports: usize,
}

/// For each of the system's flows.
pub fn of(system: &System, flows: &[Rc<Flow>]) -> Vec<Variants> {
    let mut found = vec![Some(Vec::new()); flows.len()];
    for (place, environment) in system.environments().iter().enumerate() {
        let own = || flows.iter().enumerate().filter(|(_, it)| it.environment == place);
        let known = own().map(|(_, it)| (&it.application, &it.topic)).collect();
        let mut finder = VariantFinder {
            environment,
            flows,
            known,
            found: &mut found,
            untried: Vec::new(),
            imports: 0,
        };
        for (index, flow) in own().filter(|(_, it)| it.questions().next().is_some()) {
            let variant = Variant { supposed: Vec::new(), flow: flow.clone(), order: Vec::new() };
            finder.go_on(index, variant, &Values::new());
        }
        while !finder.untried.is_empty() {
            let batch = finder.next_batch();
            finder.suppose(batch);
        }
    }
    found.iter_mut().flatten().for_each(|it| it.sort_by(|a, b| a.order.cmp(&b.order)));
    found
}

impl VariantFinder<'_> {
    /// Keeps a variant that has no question left, or else asks the next.
    fn go_on(&mut self, index: usize, variant: Variant, values: &Values) {
        let Some(found) = &mut self.found[index] else { return };
        let flow = &variant.flow;
        let combinations =
            flow.questions().fold(1, |product: usize, it| product.saturating_mul(it.tries.len()));
        if combinations > MAX_VARIANTS || found.len() == MAX_VARIANTS {
            return self.found[index] = None;
        }
        let Some(question) = flow.questions().next() else { return found.push(variant.clone()) };
        if values.get(&question.subject).is_some_and(|it| it.contains_key(&question.own_name())) {
            // An answer that settles nothing would be asked for without end.
            return self.found[index] = None;
        }
        for (place, value) in question.tries.iter().enumerate() {
            let (mut variant, mut values) = (variant.clone(), values.clone());
            subjects(flow).for_each(|it| _ = values.entry(it.clone()).or_default());
            let own = values.entry(question.subject.clone()).or_default();
            own.insert(question.own_name(), value.clone());
            variant.supposed.push(format!("{}={value}", question.name));
            variant.order.push(place);
            self.untried.push(UntriedValue { index, variant, values });
        }
    }

    /// Takes those that agree on every subject that they share.
    fn next_batch(&mut self) -> Vec<UntriedValue> {
        let mut together = Values::new();
        let fits = |it: &mut UntriedValue| {
            let mut values = it.values.iter();
            let agrees = values.all(|(it, own)| together.get(it).is_none_or(|other| other == own));
            together.extend(agrees.then(|| it.values.clone()).into_iter().flatten());
            agrees
        };
        self.untried.extract_if(.., fits).collect()
    }

    fn suppose(&mut self, mut batch: Vec<UntriedValue>) {
        batch.retain(|it| self.found[it.index].is_some());
        if batch.is_empty() || self.imports == MAX_IMPORTS {
            return batch.iter().for_each(|it| self.found[it.index] = None);
        }
        self.imports += 1;
        let together: Values = batch.iter().flat_map(|it| it.values.clone()).collect();
        let mut choices = self.environment.choices.clone();
        together.values().flatten().for_each(|(name, value)| choices.set(name, value));
        let environment = self.flows[batch[0].index].environment;
        let system = System::of_files(self.environment.inputs.clone(), choices);
        let mut by_application = BTreeMap::<_, Vec<Rc<Flow>>>::new();
        for flow in system.iter().flat_map(System::flows) {
            let own = by_application.entry(flow.application.clone()).or_default();
            own.push(Rc::new(Flow { environment, ..flow }));
        }

        let mut unclear = Vec::new();
        for it in batch {
            let before = &it.variant.flow;
            // The same flow, and those of its application that only these values bring.
            let is_counterpart = |it: &&Rc<Flow>| {
                it.topic == before.topic || !self.known.contains(&(&it.application, &it.topic))
            };
            let own = by_application.get(&before.application).into_iter().flatten();
            let counterparts: Vec<_> = own.filter(is_counterpart).cloned().collect();
            if !it.is_as_if_alone(&counterparts, &together) {
                unclear.push(it);
                continue;
            }
            // There are none if Kafka refuses the values, which the real system then does not have.
            for flow in counterparts {
                self.go_on(it.index, Variant { flow, ..it.variant.clone() }, &it.values);
            }
        }
        if !unclear.is_empty() {
            let half = unclear.split_off(unclear.len() / 2);
            self.suppose(unclear);
            self.suppose(half);
        }
    }
}

impl UntriedValue {
    /// Whether the others' values left its flows alone. Another application's profile, for one, can
    /// make it write to the topic or change the topic's settings.
    fn is_as_if_alone(&self, counterparts: &[Rc<Flow>], together: &Values) -> bool {
        let is_foreign = |subject: &Subject| {
            !self.values.contains_key(subject)
                && together.get(subject).is_some_and(|it| !it.is_empty())
        };
        let has_foreign_application =
            together.keys().any(|it| matches!(it, Subject::Application(_)) && is_foreign(it));
        let ground = |flow: &Flow| {
            flow.scenario.as_ref().map(|it| (it.kafka, it.cluster.clone(), it.topics.clone()))
        };
        let is_untouched = |flow: &Rc<Flow>| {
            !subjects(flow).any(is_foreign)
                && (!has_foreign_application || ground(flow) == ground(&self.variant.flow))
        };
        !together.keys().any(is_foreign)
            || !counterparts.is_empty() && counterparts.iter().all(is_untouched)
    }
}

fn subjects(flow: &Flow) -> impl Iterator<Item = &Subject> {
    let own = if let Origin::Files(it) = &flow.origin { Some(&it.subjects) } else { None };
    own.into_iter().flatten()
}
