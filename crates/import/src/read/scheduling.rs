//! The rules that bind Kubernetes' scheduler when it chooses a pod's zone.

use super::Part;
use super::tree::Node;
use crate::facts::Located;
use crate::facts::layout::{Pod, Spread, is_zone_label};
use crate::placeholder;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
/// Far more rules, labels or zones than any pod has.
const MOST: usize = 64;

/// `spec` has the pod's `affinity`, `nodeSelector` and `topologySpreadConstraints`.
pub fn pod(part: Part, spec: &Node, labels: Option<&Node>) -> Pod {
    let is_zonal = |rule: &&Node| rule.text_at(&["topologyKey"]).is_some_and(is_zone_label);
    let is_strict = |rule: &&Node| {
        rule.text_at(&["maxSkew"]) == Some("1")
            && rule.text_at(&["whenUnsatisfiable"]).is_none_or(|it| it == "DoNotSchedule")
    };
    let even = spec.items_at(&["topologySpreadConstraints"]).iter().filter(is_strict);
    let even = even.filter(is_zonal).map(|it| (it, it.text_at(&["minDomains"]).and_then(count)));
    let apart = spec.items_at(&["affinity", "podAntiAffinity", REQUIRED]).iter().filter(is_zonal);
    let spread = |(rule, zones): (&Node, _)| {
        Some(Spread { at: rule.place(part), zones, selector: selector(rule)? })
    };
    let rules = apart.map(|it| (it, Some(u32::MAX))).chain(even).take(MOST);
    let labels = labels.into_iter().flat_map(Node::fields).take(MOST);
    Pod {
        labels: labels.filter_map(|it| Some((it.0.into(), it.2.text()?.into()))).collect(),
        zones: allowed_zones(part, spec),
        spreads: rules.filter_map(spread).collect(),
    }
}

fn count(text: &str) -> Option<u32> {
    text.parse().ok().filter(|it| (1..=MOST as u32).contains(it))
}

/// The label and the values of an expression with the operator `In`.
fn one_of(expression: &Node) -> Option<(String, Vec<String>)> {
    let values = expression.items_at(&["values"]);
    let is_plain = expression.text_at(&["operator"])? == "In" && (1..MOST).contains(&values.len());
    let values = is_plain.then_some(values)?.iter().map(|it| Some(it.text()?.to_owned()));
    Some((expression.text_at(&["key"])?.into(), values.collect::<Option<_>>()?))
}

/// Nothing if it selects no pod, or if we cannot tell which.
fn selector(rule: &Node) -> Option<Vec<(String, Vec<String>)>> {
    let selector = rule.get("labelSelector")?;
    let equal = selector.get("matchLabels").into_iter().flat_map(Node::fields);
    let equal = equal.map(|it| Some((it.0.into(), vec![it.2.text()?.into()])));
    let among = selector.items_at(&["matchExpressions"]).iter().map(one_of);
    let own = rule.items_at(&["matchLabelKeys"]).iter().map(|it| Some((it.text()?.into(), vec![])));
    let all: Vec<_> = equal.chain(among).chain(own).take(MOST).collect::<Option<_>>()?;
    (all.len() < MOST).then_some(all)
}

fn allowed_zones(part: Part, spec: &Node) -> Option<Located<Vec<String>>> {
    let mut selected = spec.get("nodeSelector").into_iter().flat_map(Node::fields);
    let terms = spec.items_at(&["affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms"]);
    let (mut zones, at) = match selected.find(|it| is_zone_label(it.0)) {
        Some((_, key, zone)) => (vec![zone.text()?.to_owned()], key.place(part)),
        None => {
            // A node needs to match only one term, so each must name its zones.
            let of_term = |term: &Node| {
                let mut all = term.items_at(&["matchExpressions"]).iter().filter_map(one_of);
                Some(all.find(|it| is_zone_label(&it.0))?.1)
            };
            let first = terms.first().filter(|_| terms.len() < MOST)?;
            (terms.iter().map(of_term).collect::<Option<Vec<_>>>()?.concat(), first.place(part))
        }
    };
    zones.sort();
    zones.dedup();
    (!zones.iter().any(|it| placeholder::is_open(it))).then_some(Located { value: zones, at })
}
