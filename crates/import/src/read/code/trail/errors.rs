//! Whether a handler's error stops the loop.

use super::Trail;
use crate::read::code::handling::CAUGHT;
use crate::read::code::idioms::INTERRUPTS;
use crate::read::code::outline::last;
use crate::read::code::statements::Statement;

impl Trail<'_> {
    pub(super) fn note_errors(&mut self, statement: &Statement, block: &[&Statement]) {
        let mut whole = block.iter().copied().chain([statement]);
        let is_reached = !self.is_callback || statement.level.is_below(self.polled);
        let is_go = statement.tests_error();
        let catches = match statement.first() {
            "catch" | "except" => self.is_processed && !statement.has(INTERRUPTS),
            _ if statement.calls().any(|it| ["catch", "exceptionally"].contains(&last(it))) => {
                self.is_callback
                    && statement.level.is_braced_in(self.polled)
                    && !statement.commits()
            }
            _ => is_go && self.has_just_worked,
        };
        // To return from a callback is to go on, and a callee must return the error.
        let returns = |it: &Statement| {
            let is_silent = it.words().last().is_some_and(|it| ["nil", "return"].contains(&it));
            it.first() == "return"
                && !(is_silent && (self.is_callee || self.is_under(|it| it.calls_back())))
        };
        let mut certain = whole
            .clone()
            .filter(|it| block.first().is_none_or(|top| !it.level.is_below(top.level)));
        let stops = certain.any(|it| it.stops() || is_go && returns(it));
        let goes_on = whole.clone().any(|it| it.first() == "continue") || !stops;
        if catches && is_reached && goes_on {
            self.catch(statement, CAUGHT);
        }
        let closes = match statement.first() {
            "finally" => whole.any(|it| it.calls_one_of(&["close", "stop"])),
            "defer" => statement.calls_one_of(&["close"]),
            "try" | "with" => statement.words().any(|it| it.ends_with("Consumer")),
            _ => false,
        };
        if closes && self.handling.closing.is_none() {
            self.handling.closing = Some(self.place(statement));
        }
    }

    pub(super) fn catch(&mut self, statement: &Statement, cause: &'static str) {
        let at = self.place(statement);
        self.handling.caught.get_or_insert((at, cause));
    }
}
