//! The ways in which a flow may really be, where the files leave values in doubt.

use std::collections::BTreeMap;
use std::rc::Rc;

use highwater_import::Choices;

use crate::flow::Flow;
use crate::system::System;

/// The most combinations of values that are tried for one flow.
pub const MAX_VARIANTS: usize = 12;
/// The most that are tried in all, since each reads the files again.
const MAX_IMPORTS: usize = 200;

pub struct Variant {
    /// Such as `producer.acks=1`.
    pub supposed: Vec<String>,
    pub flow: Rc<Flow>,
}

pub struct Variants<'a> {
    system: &'a System,
    /// The environment, application and topic of each flow that there is with nothing supposed.
    known: Vec<(usize, Option<String>, String)>,
    /// Empty where Kafka refuses the values, which the real system therefore does not have.
    imported: BTreeMap<(usize, Choices), Vec<Rc<Flow>>>,
}

impl<'a> Variants<'a> {
    pub fn new(system: &'a System, flows: &[Flow]) -> Self {
        let known = flows
            .iter()
            .map(|it| (it.environment, it.application.clone(), it.topic.clone()))
            .collect();
        Self { system, known, imported: BTreeMap::new() }
    }

    /// Empty if nothing is in doubt, and `None` if there are too many.
    pub fn of(&mut self, flow: &Flow) -> Option<Vec<Variant>> {
        let mut variants = Vec::new();
        if let Some(environment) = self.system.environments().get(flow.environment) {
            self.suppose(flow, &environment.choices, &[], &mut variants)?;
        }
        Some(variants)
    }

    /// An answer, such as a profile, may raise further questions, so they are taken one by one.
    fn suppose(
        &mut self,
        flow: &Flow,
        choices: &Choices,
        supposed: &[String],
        variants: &mut Vec<Variant>,
    ) -> Option<()> {
        let combinations =
            flow.questions().fold(1, |product: usize, it| product.saturating_mul(it.tries.len()));
        (combinations <= MAX_VARIANTS).then_some(())?;
        let Some(question) = flow.questions().next() else { return Some(()) };
        for value in &question.tries {
            let mut choices = choices.clone();
            choices.set(&question.own_name(), value);
            let supposed = [supposed, &[format!("{}={value}", question.name)]].concat();
            for other in self.counterparts(flow, &choices)? {
                let is_open = other.questions().next().is_some();
                match is_open {
                    true => self.suppose(&other, &choices, &supposed, variants)?,
                    false => variants.push(Variant { supposed: supposed.clone(), flow: other }),
                }
                (variants.len() <= MAX_VARIANTS).then_some(())?;
            }
        }
        Some(())
    }

    /// The same flow under other choices, and those of its application that only they bring.
    fn counterparts(&mut self, flow: &Flow, choices: &Choices) -> Option<Vec<Rc<Flow>>> {
        let (environment, key) = (flow.environment, (flow.environment, choices.clone()));
        let inputs = &self.system.environments().get(environment)?.inputs;
        (self.imported.len() < MAX_IMPORTS || self.imported.contains_key(&key)).then_some(())?;
        let flows = self.imported.entry(key).or_insert_with(|| {
            let system = System::of_files(inputs.clone(), choices.clone());
            let flows = system.iter().flat_map(System::flows);
            flows.map(|it| Rc::new(Flow { environment, ..it })).collect()
        });
        let is_new = |it: &Flow| {
            !self.known.iter().any(|known| {
                (known.0, &known.1, &known.2) == (environment, &it.application, &it.topic)
            })
        };
        let is_counterpart = |it: &&Rc<Flow>| {
            it.application == flow.application && (it.topic == flow.topic || is_new(it))
        };
        Some(flows.iter().filter(is_counterpart).cloned().collect())
    }
}
