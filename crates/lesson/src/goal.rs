//! Says how a run falls short of a challenge's goal, in a reader's words and not the report's.

use highwater_audit::Count;
use highwater_audit::expect::Mismatch;
use highwater_audit::tree::Value;
use highwater_explain::{count_label, list, number, span};
use highwater_scenario::Span;
use highwater_scenario::scenario::Expected;

/// Such as "The number of lost records is 0, and must be more than 50."
pub(crate) fn shortfall(Mismatch { expectation, found }: &Mismatch) -> String {
    let path: Vec<&str> = expectation.path.iter().map(String::as_str).collect();
    let is_time = path.last().is_some_and(|field| field.ends_with("_us"));
    let amount = |value: &u64| if is_time { span(Span(*value)) } else { number(*value) };
    let wanted = match &expectation.expected {
        Expected::Exactly(value) => amount(value),
        Expected::Above(value) => format!("more than {}", amount(value)),
        Expected::Below(value) => format!("less than {}", amount(value)),
        Expected::Between(low, high) => format!("from {} to {}", amount(low), amount(high)),
        Expected::Brokers(ids) if !ids.is_empty() => {
            list(&ids.iter().map(|id| id.0.to_string()).collect::<Vec<_>>())
        }
        Expected::Brokers(_) | Expected::Nothing => "none".to_owned(),
    };
    let found = match found {
        Value::Number(value) => amount(value),
        Value::List(items) if !items.is_empty() => {
            list(&items.iter().map(Value::to_string).collect::<Vec<_>>())
        }
        _ => "none".to_owned(),
    };
    format!("The {} is {found}, and must be {wanted}.", subject(&path))
}

fn subject(path: &[&str]) -> String {
    match *path {
        ["groups", group, "unavailable_us"] => format!("time that group {group} could not read"),
        ["groups", group, ref rest @ ..] => format!("{} in group {group}", subject(rest)),
        ["partitions", name, "log_end", id] => format!("end of Broker {id}'s log of {name}"),
        ["partitions", name, field] => format!("{} of {name}", subject(&[field])),
        ["committed", name] => format!("committed offset of {name}"),
        ["errors", name] => format!("number of `{name}` errors"),
        ["causes" | "behind", name] => format!("number of records whose cause is `{name}`"),
        ["price", field] => subject(&[field]),
        ["unfinished"] => "number of unfinished rolls and moves".to_owned(),
        ["replicas"] => "set of replicas".to_owned(),
        ["adding"] => "set of joining replicas".to_owned(),
        ["removing"] => "set of leaving replicas".to_owned(),
        ["isr" | "elr"] => path[0].to_uppercase(),
        ["ack_median_us"] => "median wait for an acknowledgement".to_owned(),
        ["ack_p99_us"] => "99th percentile wait for an acknowledgement".to_owned(),
        ["ack_max_us"] => "longest wait for an acknowledgement".to_owned(),
        ["unavailable_us"] => "time without writes".to_owned(),
        ["rebalances" | "failed_writes" | "events" | "stale_keys"] => {
            format!("number of {}", path[0].replace('_', " "))
        }
        _ => match Count::from_field(&path.join(".")) {
            Some(count) => format!("number of {} records", count_label(count)),
            None => path.join(" ").replace('_', " "),
        },
    }
}
