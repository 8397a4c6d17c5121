//! Everything that a user can ask of the playground, as data.

use std::rc::Rc;

use highwater_history::RecordId;
use highwater_messages::SeedsReply;
use highwater_replay::Subject;
use highwater_scenario::{Action, Event, Instant, Owner, Partition, Scenario, Span, Target};

use super::direction::Direction;
use super::drafts::DraftCommand;
use super::edit::Edit;
use super::pace::Pace;
use super::ui::{Display, Overlay, Selection};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Play,
    Pause,
    TogglePlay,
    Pace(Pace),
    Seek(Instant),
    /// By one network delay, pausing there.
    Step(Direction),
    /// To the neighbouring event that matters.
    Jump(Direction),
    /// Makes the run longer and plays on.
    Extend,
    /// From the player: the playhead can go no further.
    ReachEnd,

    /// To the lesson's neighbouring step.
    Turn(Direction),
    /// The same, and between the broken run's last step and the first of the fixed run.
    Click(Direction),
    /// To this step, from 1, where 0 is the question.
    GoToStep(usize),
    /// Picks one of the lesson's answers.
    Guess(usize),

    Edit(Edit),
    /// One move of a drag. Until `Release`, each replaces the one before, in the history too.
    Drag(Edit),
    Release,
    /// Moves an event from where it is by then, as keys can come faster than the page is drawn.
    Nudge(usize, Direction, Span),
    /// Turns to this scenario as another piece of work, so that it is not saved over the user's.
    Switch(Rc<Scenario>),
    /// Adds the event at the playhead, whatever its `at` says.
    Act(Event),
    Undo,
    Redo,
    /// Starts again from what the author published. The user's own work keeps its settings, and
    /// loses every event.
    Reset,
    /// Keeps the present settings beside the run; with a scenario, then switches to that one.
    Compare(Option<Rc<Scenario>>),
    StopComparing,

    /// Has the worker run the scenario on other seeds.
    RunSeeds,
    /// From the worker, about the request with this serial.
    HearOfSeeds(u32, SeedsReply),
    /// Cancels those runs, or closes their result.
    DropSeeds,

    Draft(DraftCommand),
    RunDraft,
    OpenFile(String),

    /// Shows this in the inspector, and takes the keyboard's focus there.
    Inspect(Selection),
    /// Shows a record's story, and leaves the focus where it is.
    Highlight(RecordId),
    /// From a story to the list that led to it, or else out of the inspector.
    Back,
    CloseInspector,
    ShowPartition(Option<Partition>),
    /// Shows this partition's log up to an offset; with `None`, the log follows its end.
    Pan(Option<(Partition, u64)>),
    Display(Display),
    /// The logs have this many pixels.
    Resize(i32),
    /// Points the controls of its kind at this topic or client.
    Choose(Owner),
    FilterEvents(Option<Subject>),
    SearchEvents(String),

    Open(Overlay),
    Close,
    /// Says why something could not be done.
    Refuse(String),
    Dismiss,
}

impl Command {
    /// Whether it moves or frees the playhead, which a lesson's narration then follows.
    pub fn takes_the_playhead(&self) -> bool {
        use Command::*;
        matches!(self, Play | TogglePlay | Seek(_) | Step(_) | Jump(_) | Extend | Act(_))
    }

    /// Whether it can change the scenario, or opens something that can. Those that cannot are
    /// listed, so that a read-only figure refuses any that is added.
    pub fn may_edit(&self) -> bool {
        use Command::*;
        let moves =
            matches!(self, Play | Pause | TogglePlay | Pace(_) | Seek(_) | ReachEnd | Reset)
                || matches!(self, Step(_) | Jump(_) | Turn(_) | GoToStep(_) | Guess(_) | Release);
        let looks = matches!(self, Inspect(_) | Highlight(_) | Back | CloseInspector | Dismiss)
            || matches!(self, ShowPartition(_) | Pan(_) | Display(_) | Resize(_))
            || matches!(self, FilterEvents(_) | SearchEvents(_));
        !moves && !looks
    }

    pub fn act(action: Action, target: Option<Target>) -> Self {
        Self::Act(Event::new(Instant::ZERO, action, target))
    }
}
