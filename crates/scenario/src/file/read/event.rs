//! Reads one `[[events]]` table.

use super::values::{brokers, config, time};
use crate::error::refuse;
use crate::file::fields::{self, Fields, count, flag, list, parsed, small, string, table};
use crate::file::tree::Item;
use crate::{Action, Clock, Error, Event, LinkFault, spelling};

const EVENT: &str = "at do target peers for note by config rate processing to unclean count key \
    tombstone wait gap down wipe assignment";

/// The action that a `do` names, with default or empty arguments.
pub(super) fn action(item: &Item) -> Result<Action, Error> {
    let all = Action::all();
    refuse(
        fields::text(item)? == "restart",
        "",
        "there is no action `restart`",
        "Write `stop` or `crash` with `for`, which starts the node again, or `roll`.",
    )?;
    let index = spelling::choose("action", fields::text(item)?, &all.each_ref().map(Action::name))?;
    Ok(all[index].clone())
}

pub(super) fn event(item: &Item, start: Option<Clock>) -> Result<Event, Error> {
    let fields = Fields::new(item, EVENT)?;
    let is_only_a_note = table(item)?.iter().all(|(key, _)| key == "at" || key == "note");
    let mut action = match is_only_a_note && fields.item("note").is_some() {
        true => Action::Note,
        false => fields.required("do", action)?,
    };
    for (key, owner) in [
        ("by", "slow"),
        ("config", "set"),
        ("rate", "set"),
        ("processing", "set"),
        ("to", "add_partitions"),
        ("unclean", "elect"),
        ("count", "send"),
        ("key", "send"),
        ("tombstone", "send"),
        ("wait", "roll"),
        ("gap", "roll"),
        ("down", "roll"),
        ("wipe", "roll"),
        ("assignment", "reassign"),
    ] {
        let stray = fields.item(key).is_some() && action.name() != owner;
        refuse(stray, key, &format!("only `{owner}` takes it"), "Remove it.")?;
    }
    match &mut action {
        Action::Link(LinkFault::Slow { by }) => *by = fields.required("by", parsed)?,
        Action::Set(set) => {
            fields.fill("config", &mut set.config, config)?;
            set.rate = fields.optional("rate", parsed)?;
            set.processing = fields.optional("processing", parsed)?;
        }
        Action::AddPartitions { to } => *to = fields.required("to", small)?,
        Action::Elect { unclean } => fields.fill("unclean", unclean, flag)?,
        Action::Send { count: records, key, tombstone } => {
            fields.fill("count", records, count)?;
            *key = fields.optional("key", string)?;
            fields.fill("tombstone", tombstone, flag)?;
        }
        Action::Roll(roll) => {
            fields.fill("wait", &mut roll.wait, parsed)?;
            fields.fill("gap", &mut roll.gap, parsed)?;
            fields.fill("down", &mut roll.down, parsed)?;
            roll.wipe = fields.optional("wipe", flag)?;
        }
        Action::Reassign { assignment } => {
            *assignment = fields.required("assignment", |item| list(item, brokers))?;
        }
        _ => {}
    }
    Ok(Event {
        at: fields.required("at", |item| time(item, start))?,
        action,
        target: fields.optional("target", parsed)?,
        peers: fields.list("peers", parsed)?,
        lasts: fields.optional("for", parsed)?,
        note: fields.optional("note", string)?,
    })
}
