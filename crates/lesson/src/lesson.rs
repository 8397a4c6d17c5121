//! A lesson's two runs, before and after its fix.

use std::rc::Rc;

use highwater_audit::{Report, expect};
use highwater_explain::list;
use highwater_scenario::catalogue::Kind;
use highwater_scenario::teaching::{Fix, Lesson, ScenarioChange};
use highwater_scenario::{Error, Origin, Plan, Scenario};

use crate::narrator::{Line, Narrated, Script, narrate};
use crate::placeholder::spell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The scenario as it stands in the file.
    Broken,
    Fixed,
}

/// One variant's narration of a run, which has been run to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Telling {
    pub variant: Variant,
    /// With this variant's expectations, and without the lesson.
    pub scenario: Scenario,
    pub plan: Rc<Plan>,
    pub lines: Vec<Line>,
    /// Why each other step could not be told. A sound lesson has none.
    pub missed: Vec<Error>,
    pub report: Report,
    /// The name of its recording on real Kafka.
    pub recording: Option<String>,
}

impl Telling {
    /// The lesson as it is written, and then with its fix if it has one. `lesson` is that of `file`.
    pub fn all(file: &Scenario, lesson: &Lesson) -> Result<Vec<Self>, Error> {
        let broken = file.without_teaching();
        let mut all = vec![Self::new(&broken, &broken, lesson, None)?];
        if let Some(fix) = &lesson.fix {
            let fixed = broken.changed(&fix.changes);
            let fixed =
                fixed.map_err(|error| Error { line: None, ..error }.under("lesson.fix.set"))?;
            let fixed = Scenario { expect: fix.expect.clone(), ..fixed };
            all.push(Self::new(&fixed, &fixed, lesson, Some(fix))?);
        }
        Ok(all)
    }

    /// This variant's words over a scenario that the reader has changed.
    pub fn over(&self, lesson: &Lesson, changed: &Scenario) -> Result<Self, Error> {
        let fix = lesson.fix.as_ref().filter(|_| self.variant == Variant::Fixed);
        Ok(Self { recording: None, ..Self::new(changed, &self.scenario, lesson, fix)? })
    }

    fn new(
        scenario: &Scenario,
        written: &Scenario,
        lesson: &Lesson,
        fix: Option<&Fix>,
    ) -> Result<Self, Error> {
        let (variant, path, narration) = match fix {
            None => (Variant::Broken, "lesson", &lesson.narration),
            Some(fix) => (Variant::Fixed, "lesson.fix", &fix.narration),
        };
        let scenario = Scenario { expect: written.expect.clone(), ..scenario.without_teaching() };
        let plan = Rc::new(scenario.plan()?);
        let script = Script { steps: &narration.steps, words: &lesson.words, written };
        let Narrated { lines, missed, report } =
            narrate(&scenario, &plan, &script).map_err(|error| error.under(path))?;
        let missed = missed.into_iter().map(|error| error.under(path)).collect();
        let recording = narration.recording.clone();
        Ok(Self { variant, scenario, plan, lines, missed, report, recording })
    }

    /// Whether `scenario` is this same run, though it may be spelt differently.
    pub fn describes(&self, scenario: &Scenario) -> bool {
        scenario.plan().is_ok_and(|plan| plan == *self.plan)
    }

    /// Whether the run ends as its variant says that it will.
    pub fn ends_as_expected(&self) -> bool {
        expect::check(&self.plan, &self.report, &self.scenario.expect).is_empty()
    }
}

/// The fix as it would be typed, such as `acks=all`. A change made to several owners stands once.
pub fn fix_labels(fix: &Fix) -> Vec<String> {
    let mut labels = Vec::new();
    for ScenarioChange { key, value, .. } in &fix.changes {
        let label = if value == ScenarioChange::UNSET {
            format!("unset {key}")
        } else {
            format!("{key}={value}")
        };
        if !labels.contains(&label) {
            labels.push(label);
        }
    }
    labels
}

/// A sentence that owns up to every timer set below its default, if there is one.
pub fn shortened_timers(scenario: &Scenario) -> Option<String> {
    let owners = scenario.owners().into_iter();
    let mut timers = Vec::new();
    let settings = |owner| {
        let release = scenario.platform(owner).release;
        scenario.effective(owner).unwrap_or_default().into_iter().map(move |it| (it, release))
    };
    for (it, release) in owners.flat_map(settings) {
        let Some((value, default)) = it.value.zip(it.entry.default_in(release)) else {
            continue;
        };
        let is_timer =
            matches!(it.entry.kind, Kind::Time { .. }) && it.entry.unlimited != Some(value);
        let (set, usual) = (spell(it.entry, value), spell(it.entry, default));
        let timer = format!("`{}` is {set} (default {usual})", it.entry.name);
        if is_timer && it.origin == Origin::Explicit && value < default && !timers.contains(&timer)
        {
            timers.push(timer);
        }
    }
    (!timers.is_empty()).then(|| format!("{}.", list(&timers)))
}
