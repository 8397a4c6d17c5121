//! What the Check page holds, and how each action changes it.

use std::collections::BTreeMap;
use std::rc::Rc;

use highwater_messages::{Account, File, Folder, Progress, Refusal, Reply, Report, Request};
use yew::Reducible;

use super::files;
use super::folder::{self, Folders};
use super::spotlight::{ANSWER, INPUTS, Spotlight};

const PLAYED: &str = "playground.toml";
const FAULTS: u8 = 2;

#[derive(Clone, PartialEq)]
pub struct State {
    /// The text boxes. There is always one on the page.
    pub pastes: Vec<String>,
    pub files: Vec<Rc<File>>,
    pub folders: Folders,
    /// In the order in which they were made.
    pub choices: Vec<(String, String)>,
    /// Choices that were made for earlier files.
    pub set_aside: Vec<(String, String)>,
    /// Unset until the user chooses, so that a folder's gate can say.
    faults: Option<u8>,
    /// The seconds of downtime that a drill may have.
    pub max_outage: Option<u32>,
    /// Records a second, as typed.
    pub rate: String,
    /// It was typed while the worker was busy.
    has_new_rate: bool,
    /// The last import that succeeded, which is out of date if there is a `refusal`.
    pub account: Option<Rc<Account>>,
    pub refusal: Option<Refusal>,
    /// What became of the latest files, if they were not simply added.
    pub notice: Option<String>,
    pub phase: Phase,
    /// Whole only when the phase is `Done`.
    pub report: Option<Rc<Report>>,
    pub shows_assumptions: bool,
    /// Whether each finding is open, by id, where the user has said.
    pub folds: BTreeMap<String, bool>,
    /// The failure that the player has, or last had.
    pub playing: Option<Showing>,
    pub spotlight: Spotlight,
    /// What the worker should be doing.
    pub job: Job,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phase {
    /// There is no answer, and none has been asked for.
    Idle,
    Searching(Progress),
    /// A choice was refused. The search starts when that is mended.
    Refused,
    Cancelled,
    /// With why the worker stopped.
    Failed(String),
    Done,
}

/// A failure that the user has asked to see.
#[derive(Clone, PartialEq)]
pub struct Showing {
    pub title: String,
    pub link: String,
    /// The id of the button that asked.
    pub opener: String,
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
    AddFiles(Vec<File>),
    RemoveFile(usize),
    Folder(folder::Action),
    Example(&'static str),
    ExampleFolder(Folder),
    /// The text of the playground's.
    Scenario(String),
    Clear,
    Choose(String, String),
    /// A choice that is made on a finding's card, which the new search takes away.
    Answer(String, String),
    ResetChoices,
    RestoreChoices,
    Faults(u8),
    MaxOutage(Option<u32>),
    Rate(String),
    Check,
    Cancel,
    Notice(String),
    ToggleAssumptions,
    Fold(String, bool),
    /// Goes to the element with this id, and opens it if it is a finding.
    GoTo(String),
    Play(Showing),
    /// To the job with this serial.
    Reply(u32, Reply),
}

impl Default for State {
    fn default() -> Self {
        Self {
            pastes: vec![String::new()],
            files: Vec::new(),
            folders: Folders::default(),
            choices: Vec::new(),
            set_aside: Vec::new(),
            faults: None,
            max_outage: None,
            rate: String::new(),
            has_new_rate: false,
            account: None,
            refusal: None,
            notice: None,
            phase: Phase::Idle,
            report: None,
            shows_assumptions: false,
            folds: BTreeMap::new(),
            playing: None,
            spotlight: Spotlight::default(),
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

fn searching(status: &str) -> Phase {
    Phase::Searching(Progress { status: status.into(), done: None })
}

pub fn paste_name(index: usize) -> String {
    if index == 0 { "pasted text".into() } else { format!("pasted text {}", index + 1) }
}

impl State {
    pub fn has_input(&self) -> bool {
        !self.files.is_empty()
            || !self.folders.held.is_empty()
            || self.pastes.iter().any(|text| !text.trim().is_empty())
    }

    /// A scenario is checked alone, so it may replace nothing but an earlier one of the playground's.
    pub fn can_take_scenario(&self, text: &str) -> bool {
        self.pastes.iter().all(|it| it.trim().is_empty())
            && self.folders.held.is_empty()
            && self.files.iter().all(|it| it.name == PLAYED && it.bytes != text.as_bytes())
    }

    pub fn faults(&self) -> u8 {
        self.faults.or(self.account.as_ref().map(|it| it.faults)).unwrap_or(FAULTS)
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.phase, Phase::Searching(_))
    }

    /// The account of the files as they are now.
    pub fn current_account(&self) -> Option<Rc<Account>> {
        self.account.clone().filter(|_| self.refusal.is_none())
    }

    pub fn request(&self) -> Request {
        let pastes = self.pastes.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
        let pastes = pastes
            .map(|(index, text)| File { name: paste_name(index), bytes: text.clone().into() });
        Request {
            files: self.files.iter().map(|file| File::clone(file)).chain(pastes).collect(),
            folders: self.folders.held.iter().map(|it| Folder::clone(it)).collect(),
            choices: self.choices.clone(),
            searches: self.job.task == Task::Search,
            faults: self.faults,
            max_outage: self.max_outage,
            rate: self.rate.clone(),
        }
    }

    fn obey(&mut self, action: Action) {
        // An answer that is on show follows a change of assumption.
        let again = if self.phase == Phase::Idle { Task::Import } else { Task::Search };
        match action {
            Action::Type(index, text) => {
                self.pastes[index] = text;
                self.files_changed(Task::ImportSoon);
            }
            Action::AddPaste => self.pastes.push(String::new()),
            Action::AddFiles(arrivals) => {
                let before = self.files.len();
                let notice = files::add(&mut self.files, arrivals);
                if self.files.len() > before {
                    if self.phase != Phase::Idle {
                        self.spotlight.turn_to(INPUTS);
                    }
                    self.files_changed(Task::Import);
                }
                self.notice = notice;
            }
            Action::RemoveFile(index) => {
                self.files.remove(index);
                self.files_changed(Task::Import);
            }
            Action::Folder(action) => {
                if let folder::Action::Give(_) = action {
                    self.notice = None;
                    self.spotlight.turn_to(INPUTS);
                }
                match self.folders.obey(action) {
                    Ok(true) => self.files_changed(Task::Import),
                    Ok(false) => {}
                    Err(notice) => self.notice = Some(notice),
                }
            }
            Action::ExampleFolder(folder) => {
                self.folders.held = vec![folder.into()];
                self.files_changed(Task::Search);
                self.spotlight.turn_to(ANSWER);
            }
            Action::Example(text) => {
                self.pastes = vec![text.into()];
                self.files_changed(Task::Search);
                self.spotlight.turn_to(ANSWER);
            }
            Action::Scenario(text) => {
                self.files = vec![Rc::new(File { name: PLAYED.into(), bytes: text.into() })];
                self.files_changed(Task::Search);
                self.spotlight.turn_to(ANSWER);
            }
            Action::Clear => {
                (self.pastes, self.files) = (vec![String::new()], Vec::new());
                self.folders = Folders::default();
                self.files_changed(Task::Rest);
                self.set_aside.clear();
                self.spotlight.turn_to(INPUTS);
            }
            Action::Choose(name, value) => {
                self.choices.retain(|choice| choice.0 != name);
                self.choices.extend((!value.trim().is_empty()).then_some((name, value)));
                self.set_aside.clear();
                self.begin(again);
            }
            Action::Answer(name, value) => {
                self.obey(Action::Choose(name, value));
                self.spotlight.turn_to(ANSWER);
            }
            Action::ResetChoices => {
                self.choices.clear();
                self.begin(again);
            }
            Action::RestoreChoices => {
                self.choices = std::mem::take(&mut self.set_aside);
                self.begin(again);
                self.spotlight.turn_to(ANSWER);
            }
            Action::Faults(faults) => {
                self.faults = Some(faults);
                self.bounds_changed();
            }
            Action::MaxOutage(seconds) => {
                self.max_outage = seconds;
                self.bounds_changed();
            }
            // To interrupt the worker would be to lose its search.
            Action::Rate(rate) if self.is_searching() => {
                (self.rate, self.has_new_rate) = (rate, true)
            }
            Action::Rate(rate) => {
                self.rate = rate;
                self.measure();
            }
            Action::Check => {
                // A search that is under way is of these very settings.
                if !self.is_searching() {
                    self.begin(Task::Search);
                }
                self.spotlight.turn_to(ANSWER);
            }
            Action::Cancel if self.is_searching() => {
                self.job = Job { serial: self.job.serial + 1, task: Task::Rest };
                self.phase = Phase::Cancelled;
                self.spotlight.turn_to(ANSWER);
            }
            Action::Cancel => {}
            Action::Notice(notice) => self.notice = Some(notice),
            Action::ToggleAssumptions => self.shows_assumptions ^= true,
            Action::Fold(id, is_open) => _ = self.folds.insert(id, is_open),
            Action::GoTo(id) => {
                self.spotlight.turn_to(&id);
                self.folds.insert(id, true);
            }
            Action::Play(showing) => {
                // It takes effect when the user comes back.
                self.spotlight.turn_to(&showing.opener);
                self.playing = Some(showing);
            }
            // An earlier job's reply is about settings that no longer stand.
            Action::Reply(serial, _) if serial != self.job.serial => {}
            Action::Reply(_, reply) => self.receive(reply),
        }
    }

    /// The answer stays on show, since only its sizes change.
    fn measure(&mut self) {
        self.job = Job { serial: self.job.serial + 1, task: Task::Search };
        (self.phase, self.has_new_rate) = (searching("Playing each failure at your rate."), false);
    }

    fn bounds_changed(&mut self) {
        if self.phase != Phase::Idle {
            self.begin(Task::Search);
            self.spotlight.turn_to(ANSWER);
        }
    }

    /// A choice wins over the files, so one that was made for other files must not stay in force.
    fn files_changed(&mut self, task: Task) {
        if !self.choices.is_empty() {
            self.set_aside = std::mem::take(&mut self.choices);
        }
        (self.notice, self.shows_assumptions) = (None, false);
        self.begin(task);
    }

    fn begin(&mut self, task: Task) {
        let task = if self.has_input() { task } else { Task::Rest };
        self.job = Job { serial: self.job.serial + 1, task };
        (self.phase, self.report, self.playing) = (Phase::Idle, None, None);
        self.folds.clear();
        match task {
            Task::Rest => (self.account, self.refusal) = (None, None),
            Task::Search => {
                self.phase = searching("Starting.");
                (self.refusal, self.notice) = (None, None);
            }
            Task::Import | Task::ImportSoon => {}
        }
    }

    fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Refused(refusal) => {
                if refusal.choice.is_none() || self.account.is_none() {
                    (self.phase, self.account) = (Phase::Idle, None);
                    self.refusal = Some(Refusal { choice: None, ..refusal });
                    return;
                }
                if self.is_searching() {
                    (self.phase, self.shows_assumptions) = (Phase::Refused, true);
                }
                self.refusal = Some(refusal);
            }
            Reply::Failed(why) if self.is_searching() => self.phase = Phase::Failed(why),
            Reply::Failed(message) => self.refusal = Some(Refusal { message, choice: None }),
            Reply::Imported(account) => {
                (self.account, self.refusal) = (Some(Rc::new(account)), None);
            }
            Reply::Working(progress) => self.phase = Phase::Searching(progress),
            Reply::Partial(report) => self.report = Some(report.into()),
            // The team relays these between the workers.
            Reply::Trials(_) => {}
            Reply::Checked(report) => {
                (self.phase, self.report) = (Phase::Done, Some(report.into()));
                if self.has_new_rate {
                    self.measure();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
