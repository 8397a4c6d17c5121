//! What is selected and open. None of it affects a run.

use highwater_audit::Count;
use highwater_explain::Tone;
use highwater_history::{RecordId, RecordSource};
use highwater_replay::Subject;
use highwater_scenario::teaching::View;
use highwater_scenario::{Node, Owner, Partition, Target};

use super::document::Setup;
use super::knob::{self, Key};
use crate::widgets::Rect;

#[derive(Clone, Default, PartialEq)]
pub struct Ui {
    pub selection: Option<Selection>,
    /// Rises each time that the keyboard's focus should move into the inspector.
    pub inspections: u32,
    pub overlay: Option<Overlay>,
    pub notice: Option<Notice>,
    /// The control that the last edit moved, if it moved one.
    pub moved: Option<(Owner, Key)>,
    pub partition: Option<Partition>,
    pub pan: Option<(Partition, u64)>,
    pub display: Display,
    /// In pixels, once it has been measured.
    pub log_width: Option<i32>,
    pub chosen: Chosen,
    pub event_filter: Option<Subject>,
    pub event_search: String,
}

/// What the inspector shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// A record's story, and the list that led to it.
    Record(RecordId, Option<List>),
    /// A list, and the record whose story the user has come back from.
    List(List, Option<RecordId>),
    Events,
    Outages,
}

/// One page of the records behind a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct List {
    pub count: Count,
    pub page: usize,
}

impl Selection {
    pub fn count(count: Count) -> Self {
        Self::List(List { count, page: 0 }, None)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Display {
    pub colours_keys: bool,
    pub names_messages: bool,
    pub shows_charts: bool,
    pub shows_disk: bool,
    pub shows_commits: bool,
    pub shows_ages: bool,
    /// Only producers, brokers, logs, offsets and consumers, for someone new to Kafka.
    pub is_plain: bool,
}

impl Display {
    /// What a lesson asks for.
    pub fn of(views: &[View]) -> Self {
        Self {
            colours_keys: views.contains(&View::Keys),
            shows_disk: views.contains(&View::Disk),
            shows_commits: views.contains(&View::Commits),
            shows_ages: views.contains(&View::Ages),
            is_plain: views.contains(&View::Plain),
            ..Self::default()
        }
    }

    /// Whether the picture says anything of groups and their committed offsets.
    pub fn has_commits(self) -> bool {
        !self.is_plain || self.shows_commits
    }
}

/// The topic, producer and consumer that the side bar's controls are about.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Chosen {
    pub topic: usize,
    pub producer: usize,
    pub consumer: usize,
}

/// A menu or a dialog. Time stands still while one is open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Overlay {
    /// Beside a box of the window.
    Menu(MenuOf, Rect),
    /// The form for a place in `Scenario::events`, beside its pin.
    Event(usize, Rect),
    Settings(Owner),
    /// Of one broker or rack, from the playhead on.
    BrokerSettings(Target),
    File,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MenuOf {
    Node(Node),
    Rack(String),
    Link(Node, Node),
    Partition(Partition),
    Additions,
    Operations,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
    /// Of the scenario's file.
    pub line: Option<u32>,
}

impl Ui {
    pub fn selected_record(&self) -> Option<RecordId> {
        match self.selection {
            Some(Selection::Record(record, _)) => Some(record),
            _ => None,
        }
    }

    pub fn select(&mut self, selection: Option<Selection>) {
        (self.selection, self.pan) = (selection, None);
        // A record's own partition opens with its story.
        if self.selected_record().is_some() {
            self.partition = None;
        }
    }

    pub fn inspect(&mut self, selection: Selection) {
        self.select(Some(selection));
        self.inspections += 1;
    }

    pub fn go_back(&mut self) {
        match self.selection {
            Some(Selection::Record(record, Some(list))) => {
                self.inspect(Selection::List(list, Some(record)));
            }
            _ => self.select(None),
        }
    }

    pub fn say(&mut self, tone: Tone, text: String) {
        self.notice = Some(Notice { tone, text, line: None });
    }

    pub fn choose(&mut self, owner: Owner) {
        match owner {
            Owner::Topic(index) => self.chosen.topic = index,
            Owner::Producer(index) => self.chosen.producer = index,
            Owner::Consumer(index) | Owner::Output(index) => self.chosen.consumer = index,
            Owner::Cluster => {}
        }
        if let Some(Overlay::Settings(shown)) = &mut self.overlay {
            *shown = owner;
        }
    }

    /// After an edit, or a click on a picture that was about to be redrawn.
    pub fn forget_what_is_gone(&mut self, Setup { scenario, plan }: &Setup) {
        let is_gone = self.selected_record().is_some_and(|record| match record.source {
            RecordSource::Producer(id) => id.index() >= plan.producers.len(),
            RecordSource::Consumer(id) => id.index() >= plan.consumers.len(),
        });
        self.selection.take_if(|_| is_gone);
        self.moved.take_if(|(owner, _)| !knob::exists(scenario, *owner));
        let Chosen { topic, producer, consumer } = &mut self.chosen;
        *topic = (*topic).min(scenario.topics.len().saturating_sub(1));
        *producer = (*producer).min(scenario.producers.len().saturating_sub(1));
        *consumer = (*consumer).min(scenario.consumers.len().saturating_sub(1));
        let exists = |node| plan.nodes().any(|other| other == node);
        self.overlay.take_if(|overlay| match *overlay {
            Overlay::Menu(MenuOf::Node(node), _) => plan.processes().all(|other| other != node),
            Overlay::Menu(MenuOf::Link(a, b), _) => !exists(a) || !exists(b),
            Overlay::Menu(MenuOf::Partition(it), _) => it.topic.index() >= plan.topics.len(),
            Overlay::Event(index, _) => index >= scenario.events.len(),
            Overlay::Settings(owner) => !knob::exists(scenario, owner),
            _ => false,
        });
    }
}
