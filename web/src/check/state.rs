//! What the Check page holds, and how each action changes it.

use std::rc::Rc;

use highwater_messages::{Account, File, Reply, Request, Verdict};
use yew::Reducible;

/// A name, and the text that it puts in the box.
pub const EXAMPLES: [(&str, &str); 3] = [
    ("A Spring service", include_str!("../../../static/examples/application.yml")),
    ("A Compose cluster", include_str!("../../../static/examples/compose.yml")),
    ("A Python consumer", include_str!("../../../static/examples/consumer.txt")),
];

#[derive(Clone, PartialEq)]
pub struct State {
    /// The text boxes. There is always one on the page.
    pub pastes: Vec<String>,
    pub files: Vec<Rc<File>>,
    pub choices: Vec<(String, String)>,
    pub faults: u8,
    /// The last import that succeeded, which is out of date if there is an `error`.
    pub account: Option<Rc<Account>>,
    pub error: Option<String>,
    pub phase: Phase,
    pub status: String,
    pub verdicts: Vec<Verdict>,
    pub notes: Vec<String>,
    /// What the worker should be doing.
    pub job: Job,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Idle,
    Searching,
    Cancelled,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    /// Tells each job from the one before.
    pub serial: u32,
    pub task: Task,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Rest,
    /// Import once the user has stopped typing, since half-typed settings would flash errors.
    ImportSoon,
    Import,
    Search,
}

#[derive(Clone)]
pub enum Action {
    Type(usize, String),
    AddPaste,
    AddFiles(Vec<Rc<File>>),
    RemoveFile(usize),
    Example(&'static str),
    Clear,
    Choose(String, String),
    ResetChoices,
    Faults(u8),
    Check,
    Cancel,
    Problem(String),
    /// To the job with this serial.
    Reply(u32, Reply),
}

impl Default for State {
    fn default() -> Self {
        Self {
            pastes: vec![String::new()],
            files: Vec::new(),
            choices: Vec::new(),
            faults: 2,
            account: None,
            error: None,
            phase: Phase::Idle,
            status: String::new(),
            verdicts: Vec::new(),
            notes: Vec::new(),
            job: Job { serial: 0, task: Task::Rest },
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        state.obey(action);
        Rc::new(state)
    }
}

pub fn paste_name(index: usize) -> String {
    if index == 0 { "pasted text".into() } else { format!("pasted text {}", index + 1) }
}

impl State {
    pub fn has_input(&self) -> bool {
        !self.files.is_empty() || self.pastes.iter().any(|text| !text.trim().is_empty())
    }

    /// The account of the files as they are now.
    pub fn current_account(&self) -> Option<&Account> {
        self.account.as_deref().filter(|_| self.error.is_none())
    }

    pub fn request(&self) -> Request {
        let pastes = self.pastes.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
        let pastes = pastes
            .map(|(index, text)| File { name: paste_name(index), bytes: text.clone().into() });
        Request {
            files: self.files.iter().map(|file| File::clone(file)).chain(pastes).collect(),
            choices: self.choices.clone(),
            faults: (self.job.task == Task::Search).then_some(self.faults),
        }
    }

    fn obey(&mut self, action: Action) {
        // Verdicts that were on show follow a change of assumption.
        let again = if matches!(self.phase, Phase::Searching | Phase::Done) {
            Task::Search
        } else {
            Task::Import
        };
        match action {
            Action::Type(index, text) => {
                self.pastes[index] = text;
                self.begin(Task::ImportSoon);
            }
            Action::AddPaste => self.pastes.push(String::new()),
            Action::AddFiles(files) => {
                // A file that is dropped again has been edited.
                self.files.retain(|old| files.iter().all(|new| new.name != old.name));
                self.files.extend(files);
                self.begin(Task::Import);
            }
            Action::RemoveFile(index) => {
                self.files.remove(index);
                self.begin(Task::Import);
            }
            Action::Example(text) => {
                self.pastes = vec![text.into()];
                self.begin(Task::Search);
            }
            Action::Clear => {
                (self.pastes, self.files) = (vec![String::new()], Vec::new());
                self.begin(Task::Rest);
            }
            Action::Choose(name, value) => {
                self.choices.retain(|choice| choice.0 != name);
                self.choices.extend((!value.trim().is_empty()).then_some((name, value)));
                self.begin(again);
            }
            Action::ResetChoices => {
                self.choices.clear();
                self.begin(again);
            }
            Action::Faults(faults) => {
                self.faults = faults;
                self.begin(again);
            }
            Action::Check => self.begin(Task::Search),
            Action::Cancel => {
                self.job = Job { serial: self.job.serial + 1, task: Task::Rest };
                self.phase = Phase::Cancelled;
                self.status = "Cancelled. What was found so far is below.".into();
            }
            Action::Problem(message) => self.error = Some(message),
            // An earlier job's reply is about settings that no longer stand.
            Action::Reply(serial, _) if serial != self.job.serial => {}
            Action::Reply(_, reply) => self.receive(reply),
        }
    }

    fn begin(&mut self, task: Task) {
        let task = if self.has_input() { task } else { Task::Rest };
        self.job = Job { serial: self.job.serial + 1, task };
        self.forget_verdicts();
        match task {
            Task::Rest => (self.account, self.error, self.choices) = Default::default(),
            Task::Search => (self.phase, self.status) = (Phase::Searching, "Starting".into()),
            Task::Import | Task::ImportSoon => {}
        }
    }

    fn forget_verdicts(&mut self) {
        self.phase = Phase::Idle;
        (self.status, self.verdicts, self.notes) = Default::default();
    }

    fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Refused(message) | Reply::Failed(message) => {
                self.forget_verdicts();
                self.error = Some(message);
            }
            Reply::Imported(account, verdicts) => {
                (self.account, self.verdicts, self.error) =
                    (Some(Rc::new(account)), verdicts, None);
            }
            Reply::Working(status) => self.status = status,
            Reply::Found(found) => {
                if let Some(verdict) = self.verdicts.iter_mut().find(|it| it.name == found.name) {
                    *verdict = found;
                }
            }
            Reply::Checked { status, verdicts, notes } => {
                (self.phase, self.status) = (Phase::Done, status);
                (self.verdicts, self.notes) = (verdicts, notes);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_about_earlier_settings_is_not_shown() {
        let mut state = State::default();
        state.obey(Action::Example("acks=all"));
        let search = state.job.serial;
        state.obey(Action::Type(0, "acks=0".into()));
        let all_clear =
            || Reply::Checked { status: "0 broken".into(), verdicts: vec![], notes: vec![] };
        state.obey(Action::Reply(search, all_clear()));
        assert_eq!((state.phase, state.request().faults), (Phase::Idle, None));

        state.obey(Action::Check);
        state.obey(Action::Reply(state.job.serial, all_clear()));
        assert_eq!((state.phase, state.request().faults), (Phase::Done, Some(2)));
    }
}
