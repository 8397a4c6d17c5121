//! Writes `[lesson]` and `[challenge]`.

use super::writer::{Writer, bare};
use crate::Span;
use crate::teaching::{Challenge, Lesson, Narration, ScenarioChange};

impl Writer {
    pub fn lesson(&mut self, it: &Lesson) {
        self.header("[lesson]");
        self.text("question", &it.question);
        if let Some(guess) = &it.guess {
            self.texts("guess.options", &guess.options);
            self.value("guess.answer", &(guess.answer + 1));
        }
        self.optional("myth", it.myth.as_ref());
        self.optional("note", it.note.as_ref());
        self.text("takeaway", &it.takeaway);
        self.texts("controls", &it.controls);
        self.texts("view", &it.view);
        self.optional("language", it.language.as_ref());
        for (english, own) in &it.words {
            self.text(&format!("words.{}", bare(english)), own);
        }
        self.narration("[[lesson.steps]]", &it.narration);
        if let Some(fix) = &it.fix {
            self.header("[lesson.fix]");
            self.changes(&fix.changes);
            self.narration("[[lesson.fix.steps]]", &fix.narration);
            self.expectations("[lesson.fix.expect]", &fix.expect);
        }
    }

    fn narration(&mut self, header: &str, it: &Narration) {
        self.optional("recording", it.recording.as_ref());
        for step in &it.steps {
            self.header(header);
            self.text("when", &step.when);
            self.optional("wait", (step.wait != Span::ZERO).then_some(step.wait));
            self.text("say", &step.say);
            self.texts("show", &step.show);
        }
    }

    fn changes(&mut self, changes: &[ScenarioChange]) {
        if changes.is_empty() {
            self.raw("set", "{}");
        }
        for ScenarioChange { owner, key, value } in changes {
            self.value(&format!("set.{}.{}", bare(owner), bare(key)), value);
        }
    }

    pub fn challenge(&mut self, it: &Challenge) {
        self.header("[challenge]");
        self.text("goal", &it.goal);
        self.text("hint", &it.hint);
        self.text("takeaway", &it.takeaway);
        self.value("moves", &it.moves);
        self.texts("faults", &it.faults);
        self.texts("settings", &it.settings);
        if it.win.is_empty() {
            self.raw("win", "{}");
        }
        self.expectations("[challenge.win]", &it.win);
        self.header("[challenge.solution]");
        self.changes(&it.solution.changes);
        for event in &it.solution.events {
            self.event("[[challenge.solution.events]]", event);
        }
    }
}
