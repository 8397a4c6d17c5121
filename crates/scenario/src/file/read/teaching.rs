//! Reads `[lesson]` and `[challenge]`.

use super::event::{action, event};
use super::values::expectations;
use crate::error::{ErrorPath, refuse};
use crate::file::fields::{self, Fields, parsed, small, string};
use crate::file::tree::{Item, Value};
use crate::teaching::{Challenge, Fix, Guess, Lesson, Narration, ScenarioChange, Solution, Step};
use crate::{Clock, Error, Span};

pub(super) fn lesson(item: &Item) -> Result<Lesson, Error> {
    let known =
        "question guess myth note takeaway controls view language words recording steps fix";
    let fields = Fields::new(item, known)?;
    Ok(Lesson {
        question: fields.required("question", string)?,
        guess: fields.optional("guess", guess)?,
        myth: fields.optional("myth", string)?,
        note: fields.optional("note", string)?,
        takeaway: fields.required("takeaway", string)?,
        controls: fields.list("controls", string)?,
        view: fields.list("view", parsed)?,
        language: fields.optional("language", string)?,
        words: fields.optional("words", words)?.unwrap_or_default(),
        narration: narration(&fields)?,
        fix: fields.optional("fix", fix)?,
    })
}

fn guess(item: &Item) -> Result<Guess, Error> {
    let fields = Fields::new(item, "options answer")?;
    let options = fields.list("options", string)?;
    refuse(options.len() < 2, "options", "there is nothing to choose", "Give at least two.")?;
    let answer = usize::from(fields.required("answer", small)?);
    let remedy = format!("Give the right option's place, from 1 to {}.", options.len());
    refuse(!(1..=options.len()).contains(&answer), "answer", "there is no such option", &remedy)?;
    Ok(Guess { options, answer: answer - 1 })
}

fn words(item: &Item) -> Result<Vec<(String, String)>, Error> {
    let pairs = fields::table(item)?.iter();
    pairs.map(|(english, own)| Ok((english.clone(), string(own).under(english)?))).collect()
}

fn narration(fields: &Fields) -> Result<Narration, Error> {
    let steps = fields.list("steps", |item| {
        let fields = Fields::new(item, "when wait say show")?;
        Ok(Step {
            when: fields.required("when", string)?,
            wait: fields.optional("wait", parsed)?.unwrap_or(Span::ZERO),
            say: fields.required("say", string)?,
            show: fields.list("show", string)?,
        })
    })?;
    Ok(Narration { steps, recording: fields.optional("recording", string)? })
}

fn fix(item: &Item) -> Result<Fix, Error> {
    let fields = Fields::new(item, "set recording steps expect")?;
    Ok(Fix {
        changes: fields.required("set", changes)?,
        narration: narration(&fields)?,
        expect: fields.optional("expect", expectations)?.unwrap_or_default(),
    })
}

fn changes(item: &Item) -> Result<Vec<ScenarioChange>, Error> {
    let mut all = Vec::new();
    for (owner, item) in fields::table(item)? {
        let mut item = item.clone();
        spell_assignment(&mut item).under(owner)?;
        let pairs = fields::config(&item).under(owner)?.0.into_iter();
        all.extend(pairs.map(|(key, value)| ScenarioChange::read(owner, key, &value)));
    }
    Ok(all)
}

/// A change's value is text, and an assignment is the one list of lists.
fn spell_assignment(owner: &mut Item) -> Result<(), Error> {
    let Value::Table(entries) = &mut owner.value else { return Ok(()) };
    for (key, item) in entries {
        if key == "assignment" && matches!(item.value, Value::List(_)) {
            let ids = fields::list(item, |item| fields::list(item, small)).under(key)?;
            item.value = Value::Text(format!("{ids:?}"));
        }
    }
    Ok(())
}

pub(super) fn challenge(item: &Item, start: Option<Clock>) -> Result<Challenge, Error> {
    let fields = Fields::new(item, "goal hint takeaway moves faults settings win solution")?;
    Ok(Challenge {
        goal: fields.required("goal", string)?,
        hint: fields.required("hint", string)?,
        takeaway: fields.required("takeaway", string)?,
        moves: fields.required("moves", small)?,
        faults: fields.list("faults", |item| Ok(action(item)?.name().to_owned()))?,
        settings: fields.list("settings", string)?,
        win: fields.required("win", expectations)?,
        solution: fields.required("solution", |item| {
            let fields = Fields::new(item, "set events")?;
            let changes = fields.optional("set", changes)?.unwrap_or_default();
            Ok(Solution { changes, events: fields.list("events", |item| event(item, start))? })
        })?,
    })
}
