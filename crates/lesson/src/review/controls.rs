//! The names that a lesson's `controls` can hold.

use highwater_scenario::{Client, Error, Owner, Scenario, Setting};

/// The fields and settings of an owner that the page has a control for.
pub fn controls(scenario: &Scenario, owner: Owner) -> Vec<&'static str> {
    let settings = scenario.effective(owner).unwrap_or_default();
    fields(scenario, owner).into_iter().chain(settings.iter().map(|it| it.entry.name)).collect()
}

/// The fields among those. One that could change nothing in the owner's library is left out.
pub fn fields(scenario: &Scenario, owner: Owner) -> Vec<&'static str> {
    let fields = match owner {
        Owner::Cluster => {
            "kafka brokers racks controllers combined controller_racks ephemeral latency timing \
             rack_latency writeback zookeeper eligible_leader_replicas duration starts_at seed"
        }
        Owner::Topic(_) => "partitions replication_factor",
        Owner::Producer(_) => {
            "rate count keys record_bytes timestamp_age resend transaction_records topic client \
             client_version start"
        }
        Owner::Consumer(_) => {
            "members processing commit commit_interval commit_first_position threads attempts \
             backoff on_error deduplicate output topics client client_version framework start"
        }
        Owner::Output(_) => "",
    };
    let client = scenario.platform(owner).client;
    let applies = |field: &&str| match *field {
        "client_version" => client.versions().len() > 1,
        "framework" => client == Client::Java,
        "transaction_records" => Setting::TransactionalId.own_entry(client).is_some(),
        _ => true,
    };
    fields.split_ascii_whitespace().filter(applies).collect()
}

/// `control` is `NAME`, `KIND:NAME` or `KIND:OWNER:NAME`.
pub(super) fn check(scenario: &Scenario, control: &str) -> Result<(), Error> {
    let (whose, name) = control.rsplit_once(':').unwrap_or(("", control));
    let scopes = |owner: Owner| {
        let kind = owner.scope().name();
        let own = scenario.name_of(owner).filter(|_| !matches!(owner, Owner::Output(_)));
        [kind.to_owned()].into_iter().chain(own.map(|own| format!("{kind}:{own}")))
    };
    let mut owners = scenario.owners();
    owners.retain(|owner| whose.is_empty() || scopes(*owner).any(|scope| scope == whose));
    if owners.is_empty() {
        let known = scenario.owners().into_iter().flat_map(scopes).collect::<Vec<_>>();
        return Err(Error::unknown("owner", whose, &distinct(known.iter().map(String::as_str))));
    }
    let known = distinct(owners.into_iter().flat_map(|owner| controls(scenario, owner)));
    if known.contains(&name) { Ok(()) } else { Err(Error::unknown("control", name, &known)) }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names.dedup();
    names
}
