//! The sentences about a whole check, for the page and the command line alike.

use highwater_explain::list;
use highwater_import::{Assumption, Place, ValueSource, Warning};
use highwater_search::{DrillHarm, Guarantee, Outcome, Verdict};

use crate::flow::Role;
use crate::scenario::ScenarioChange;

/// As JSON has it.
pub fn name(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Broken(_) => "broken",
        Outcome::NoneFound => "none_found",
        Outcome::NotApplicable => "not_applicable",
        Outcome::NotJudged => "not_judged",
    }
}

/// As people read it.
pub fn label(outcome: &Outcome) -> String {
    name(outcome).replace('_', " ")
}

/// For the top of a column.
pub fn heading(guarantee: Guarantee) -> &'static str {
    match guarantee {
        Guarantee::NoLoss => "Loss",
        Guarantee::NoSkips => "Skips",
        Guarantee::NoDuplicates => "Duplicates",
        Guarantee::InOrder => "Order",
        Guarantee::NoReprocessing => "Reprocessing",
        Guarantee::NoSkipsOnError => "Skips on error",
        Guarantee::ExactlyOnce => "Exactly once",
        Guarantee::Available => "Availability",
        Guarantee::NoFailedWrites => "One broker down",
        Guarantee::SurvivesZoneOutage => "Zone outage",
        Guarantee::SurvivesRollingRestart => "Rolling restart",
        Guarantee::SurvivesZoneOutageInRoll => "Zone outage in a roll",
    }
}

/// What follows "can".
pub(crate) fn harm(guarantee: Guarantee) -> &'static str {
    match guarantee {
        Guarantee::NoLoss => "lose acknowledged records",
        Guarantee::NoSkips => "skip records",
        Guarantee::NoDuplicates => "store a record twice",
        Guarantee::InOrder => "put records out of order",
        Guarantee::NoReprocessing => "process a record twice",
        Guarantee::NoSkipsOnError => "skip a record when its handler throws",
        Guarantee::ExactlyOnce => "repeat or miss an output",
        Guarantee::Available => "stop working",
        Guarantee::NoFailedWrites
        | Guarantee::SurvivesZoneOutage
        | Guarantee::SurvivesRollingRestart
        | Guarantee::SurvivesZoneOutageInRoll => "fail a drill",
    }
}

/// When a drill's harm is done. Other guarantees have no one occasion.
fn occasion(guarantee: Guarantee) -> Option<&'static str> {
    use Guarantee::*;
    match guarantee {
        NoFailedWrites => Some("when one broker goes down"),
        SurvivesZoneOutage => Some("when a zone is lost"),
        SurvivesRollingRestart => Some("in a rolling restart"),
        SurvivesZoneOutageInRoll => Some("when a zone is lost during a roll"),
        NoLoss | NoSkips | NoDuplicates | InOrder | NoReprocessing | NoSkipsOnError
        | ExactlyOnce | Available => None,
    }
}

/// What follows "can" for a verdict that is broken, which knows how its drill failed.
pub(crate) fn harm_in(verdict: &Verdict) -> String {
    let Some(occasion) = occasion(verdict.guarantee) else { return harm(verdict.guarantee).into() };
    let what = match verdict.drill.as_ref().map(|it| it.harm) {
        Some(DrillHarm::Loss) => harm(Guarantee::NoLoss),
        Some(DrillHarm::FailedWrites) => "fail writes",
        Some(DrillHarm::Stop) => harm(Guarantee::Available),
        Some(DrillHarm::Downtime) => "be down for too long",
        Some(DrillHarm::None) | None => "come to harm",
    };
    format!("{what} {occasion}")
}

pub(crate) fn not_applicable(role: Role, guarantee: Guarantee) -> &'static str {
    match role {
        _ if guarantee == Guarantee::ExactlyOnce => {
            "This is no pipeline. The applications that write an output for each input are judged for this."
        }
        Role::OnlyReads => {
            "This application only reads here. The applications that write are judged for this."
        }
        _ => "This application only writes here.",
    }
}

pub(crate) fn by_hand(ScenarioChange { owner, key, value }: &ScenarioChange) -> String {
    let owner = owner.replace(':', " ");
    match value.as_str() {
        ScenarioChange::UNSET => format!("Remove {key} from {owner}, if it is set."),
        _ => format!("Set {key}={value} for {owner}."),
    }
}

pub(crate) fn withheld(at: &Place) -> String {
    format!("The edit at {at} is left out of the diff, since that line may hold a secret.")
}

pub(crate) fn unread(files: &[Warning]) -> String {
    let first = files.first().map(ToString::to_string).unwrap_or_default();
    format!("Not all of Kafka's files could be read, and nothing was found in the others. {first}")
}

pub(crate) fn too_many_flows(most: usize) -> String {
    format!(
        "A check searches at most {most} flows that differ. Check fewer applications or topics at once."
    )
}

fn settle(questions: &[Assumption]) -> String {
    let causes = questions.iter().map(|it| {
        format!("{} ({})", it.name, it.source.to_string().trim_start_matches("assumed: "))
    });
    list(&causes.collect::<Vec<_>>())
}

fn example(questions: &[Assumption]) -> String {
    if let Some(it) = questions.iter().find(|it| matches!(it.source, ValueSource::Contradicted(_)))
    {
        return format!(
            "Correct the file, or remove {} from highwater.toml. If your deployment does override the file, move it to [override].",
            it.name
        );
    }
    let first =
        questions.first().map(|it| format!("{}={}", it.name, it.tries[0])).unwrap_or_default();
    format!("Say which it is with an assumption, such as {first}.")
}

pub(crate) fn too_many_variants(most: usize, questions: &[Assumption]) -> String {
    format!(
        "More than {most} combinations of values are possible for {}. {}",
        settle(questions),
        example(questions)
    )
}

pub(crate) fn depends(
    questions: &[Assumption],
    usual: &Verdict,
    supposed: &[String],
    other: &Verdict,
) -> String {
    let supposed = list(supposed);
    let difference = match &other.outcome {
        Outcome::NotJudged => format!("With {supposed} it could not be judged. {}", other.sentence),
        outcome => format!(
            "The outcome is \"{}\" with {supposed}, and \"{}\" with another value.",
            label(outcome),
            label(&usual.outcome)
        ),
    };
    format!("The verdict depends on {}. {difference} {}", settle(questions), example(questions))
}

pub(crate) fn each_way(questions: &[Assumption]) -> String {
    let tried = questions.iter().map(|it| format!("{} ({})", it.name, it.tries.join(", ")));
    format!(
        " The outcome is the same for each value tried of {}.",
        list(&tried.collect::<Vec<_>>())
    )
}
