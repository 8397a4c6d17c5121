//! A narration's steps: first what can be seen without a run, then what the run missed.

use highwater_explain::{node_name, plural};
use highwater_history::ErrorCode;
use highwater_scenario::teaching::{Lesson, Step};
use highwater_scenario::text::one_line;
use highwater_scenario::{Error, Event, Plan, Scenario};

use super::{Findings, garbled, outside_code};
use crate::cue::Cue;
use crate::{Telling, focus, placeholder};

impl Findings {
    pub(super) fn steps(
        &mut self,
        lesson: &Lesson,
        steps: &[Step],
        (scenario, plan): (&Scenario, &Plan),
        told: Option<&&Telling>,
        at: &str,
    ) {
        let mut invalid = Vec::new();
        if steps.is_empty() {
            let remedy = format!("Add a `[[{at}.steps]]` with a `when` and a `say`.");
            invalid.push(Error::new("there are no steps", remedy).under(at));
        }
        for (index, step) in steps.iter().enumerate() {
            let place = |key, error: Error| error.under(&format!("{at}.steps[{index}].{key}"));
            invalid.extend(cue(&step.when, scenario, plan).err().map(|it| place("when", it)));
            let unfilled = placeholder::unknown(&step.say, scenario, plan);
            invalid.extend(unfilled.into_iter().map(|it| place("say", it)));
            if step.say.trim_ascii().is_empty() {
                invalid.push(place("say", Error::new("the step says nothing", "Give it a text.")));
            }
            invalid.extend(garbled(&step.say).map(|it| place("say", it)));
            if step.wait > scenario.duration {
                let cause = format!("{} is longer than the run, {}", step.wait, scenario.duration);
                invalid.push(place("wait", Error::new(cause, "Wait less, or run longer.")));
            }
            invalid.extend(focus::unknown(step, plan).into_iter().map(|it| place("show", it)));
            self.warnings.extend(typed_number(&step.say, lesson).map(|it| place("say", it)));
            self.warnings.extend(english_plural(&step.say, lesson).map(|it| place("say", it)));
        }
        let is_new = |missed: &&Error| !invalid.iter().any(|it| it.path == missed.path);
        self.unmet.extend(told.iter().flat_map(|it| &it.missed).filter(is_new).cloned());
        self.invalid.extend(invalid);
    }
}

/// Refuses a cue that no run could meet.
fn cue(when: &str, scenario: &Scenario, plan: &Plan) -> Result<(), Error> {
    let Cue { word, detail } = Cue::parse(when)?;
    let Some(detail) = detail else { return Ok(()) };
    let number = detail.parse::<usize>().ok();
    let never = |remedy: String| Error::new(format!("`{}` cannot happen", one_line(when)), remedy);
    let among = |what, known: &[&str]| match known.contains(&detail.as_str()) {
        true => Ok(()),
        false => Err(Error::unknown(what, &detail, known)),
    };
    match word {
        "start" | "then" | "end" | "offline" | "aborted" | "rolled" | "no_controller"
        | "moving" | "moved" => Err(never(format!("Write `{word}` alone."))),
        "event" | "undo" => match number.and_then(|it| scenario.events.get(it.checked_sub(1)?)) {
            None => {
                let events = plural(scenario.events.len() as u64, "event");
                Err(never(format!("Give an event's number, from 1. The scenario has {events}.")))
            }
            Some(Event { lasts: None, .. }) if word == "undo" => {
                Err(never("Give that event a `for`.".to_owned()))
            }
            Some(_) => Ok(()),
        },
        "isr" => match usize::from(scenario.cluster.brokers) {
            most if number.is_some_and(|size| size <= most) => Ok(()),
            most => Err(never(format!("Give the size of the ISR, which is at most {most}."))),
        },
        "retry" | "failed" | "error" => {
            among("error", &Vec::from_iter(ErrorCode::ALL.iter().map(|it| it.name())))
        }
        _ if number.is_some() => Ok(()),
        _ => {
            let names: Vec<String> = plan.nodes().map(|node| node_name(plan, node)).collect();
            among("broker or client", &Vec::from_iter(names.iter().map(String::as_str)))
        }
    }
}

/// A number that does not come from the run is wrong as soon as the reader moves a control.
fn typed_number(say: &str, lesson: &Lesson) -> Option<Error> {
    let prose: String = outside_code(say).split(['{', '}']).step_by(2).collect();
    let own = lesson.words.iter().filter(|(word, _)| word == "Broker" || word == "Controller");
    let own = own.map(|it| it.1.as_str());
    let numbered: Vec<&str> = own.chain(["Broker", "Controller", "Kafka"]).collect();
    let words: Vec<&str> = [""].into_iter().chain(prose.split_whitespace()).collect();
    let is_typed = |pair: &&[&str]| {
        pair[1].contains(|c: char| c.is_ascii_digit()) && !numbered.contains(&pair[0])
    };
    let word = words.windows(2).find(is_typed)?[1].trim_end_matches(['.', ',', ';', ':']);
    let cause = format!("`{}` is typed, and will not follow the run", one_line(word));
    Some(Error::new(cause, "Use a placeholder, or put it in backticks if it is a name."))
}

fn english_plural(say: &str, lesson: &Lesson) -> Option<Error> {
    let language = lesson.language.as_ref()?.split('-').next()?;
    let bare = placeholder::all(say).find(|it| it.contains(':') && !it.contains('|'))?;
    let cause = format!("`{{{}}}` makes its plural as English does", one_line(bare));
    let remedy = "Give both forms, as in `{lost:one|many}`.";
    (!language.eq_ignore_ascii_case("en")).then(|| Error::new(cause, remedy))
}
