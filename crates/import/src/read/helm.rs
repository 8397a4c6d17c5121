//! The values of Bitnami's Helm chart, whose keys and defaults changed in versions 24 and 32.

use highwater_scenario::Release;

use super::image::Image;
use super::node::{self, SAMPLE_FILE};
use super::tree::Node;
use super::{Part, Reader, properties, scheduling, version, workload};
use crate::CaveatKind;
use crate::facts::layout::{self, Group, Storage};
use crate::facts::{
    Audience, ClusterName, Condition, Entry, Located, Precedence, Section, Unpinned,
};
use crate::names::{self, Scope};
use crate::syntax::{EnvStyle, Syntax};

/// The default of versions from 24. Unless told otherwise, the controllers are brokers too.
const CONTROLLERS: u32 = 3;
const DEFAULTS_TO_23: &[(&str, &str)] =
    &[("default.replication.factor", "1"), ("log.retention.bytes", "1073741824")];

/// The last version of each generation.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chart {
    V23,
    V31,
    V32,
}

impl Chart {
    const ALL: [Self; 3] = [Self::V23, Self::V31, Self::V32];

    /// Its version, and the release that it comes with.
    fn versions(self) -> (&'static str, Release) {
        match self {
            Self::V23 => ("23", Release::new(3, 5)),
            Self::V31 => ("31", Release::new(3, 9)),
            Self::V32 => ("32", Release::new(4, 0)),
        }
    }

    fn settings_path(self, is_subchart: bool) -> &'static str {
        match (self, is_subchart) {
            (Self::V23, _) => "",
            (Self::V31, false) => "extraConfigYaml",
            (Self::V31, true) => "kafka.extraConfigYaml",
            (Self::V32, false) => "overrideConfiguration",
            (Self::V32, true) => "kafka.overrideConfiguration",
        }
    }

    /// The only generation that reads a key, if there is just one.
    fn reading(key: &str, is_top: bool) -> Option<Self> {
        match key {
            "extraConfig" | "extraConfigYaml" => Some(Self::V31),
            "overrideConfiguration" => Some(Self::V32),
            _ if is_top && (key == "replicaCount" || old_setting(key).is_some()) => Some(Self::V23),
            _ => None,
        }
    }
}

/// The setting that a key such as `defaultReplicationFactor` stood for.
fn old_setting(key: &str) -> Option<&'static str> {
    let name = match key {
        "maxMessageBytes" => "message.max.bytes",
        _ => names::by_letters(&names::letters(key))?,
    };
    let is_camel_case = key.contains(char::is_uppercase) && !key.contains(['.', '_', '-']);
    (is_camel_case && names::is_modelled(Scope::Broker, name)).then_some(name)
}

/// The values' own maps: the top, and each kind of node's.
fn levels(values: &Node) -> impl Iterator<Item = (bool, &Node)> {
    let groups = ["controller", "broker"].into_iter().filter_map(|key| values.get(key));
    [(true, values)].into_iter().chain(groups.map(|group| (false, group)))
}

/// The keys that only one generation reads.
fn telling_keys(values: &Node) -> Vec<(Chart, &str, &Node)> {
    let fields = levels(values).flat_map(|(is_top, map)| map.fields().map(move |it| (is_top, it)));
    fields.filter_map(|(is_top, it)| Some((Chart::reading(it.0, is_top)?, it.0, it.1))).collect()
}

/// An application's chart has an image and a `replicaCount` too.
fn is_kafkas(values: &Node, is_subchart: bool) -> bool {
    if let Some(repository) = values.text_at(&["image", "repository"]) {
        return Image::of(repository).is_kafka();
    }
    let has = |path: &[&str]| values.at(path).is_some();
    let keys = telling_keys(values);
    let has_zookeeper = has(&["zookeeper", "enabled"]) || has(&["zookeeper", "replicaCount"]);
    let is_counted = has(&["replicaCount"]) && (is_subchart || has_zookeeper || keys.len() > 1);
    let has_nodes = has(&["controller", "replicaCount"]) || has(&["broker", "replicaCount"]);
    is_counted
        || keys.iter().any(|it| it.0 != Chart::V23)
        || has(&["kraft", "enabled"])
        || has(&["provisioning", "topics"])
        || has_nodes && (is_subchart || levels(values).count() == 3 || has(&["listeners"]))
}

/// The generations that the values seem written for, the oldest first.
fn fitting(values: &Node) -> Vec<Chart> {
    let keys = telling_keys(values);
    let has_groups = levels(values).count() > 1;
    let mut charts = Chart::ALL.to_vec();
    charts.retain(|chart| keys.iter().any(|it| it.0 == *chart));
    if charts.is_empty() || has_groups && charts == [Chart::V23] {
        let release = values.text_at(&["image", "tag"]).and_then(version::parse);
        let has_zookeeper = values.get("zookeeper").or(values.at(&["kraft", "enabled"])).is_some();
        charts.push(match release {
            Some(it) if !it.is_at_least(3, 5) && !has_groups => Chart::V23,
            Some(it) if it.major < 4 => Chart::V31,
            None if has_zookeeper => Chart::V31,
            _ => Chart::V32,
        });
    }
    charts
}

impl Reader<'_> {
    /// Reads the chart's values, at the top or under `kafka`. Returns what else the document holds.
    pub(super) fn helm_values(&mut self, part: Part, document: &Node) -> Option<Node> {
        let subchart = document.get("kafka").filter(|it| is_kafkas(it, true));
        let values = subchart.or(Some(document).filter(|it| is_kafkas(it, false)))?;
        let at = values.place(part);
        if subchart.is_some() && values.flag_at(&["enabled"]) == Some(false) {
            let message = "This chart is switched off, so its brokers are left out. Add the files of the cluster that is used instead.";
            self.facts.warnings.add(&at, "enabled", message);
            self.recognised = true;
        } else {
            let path = self.facts.program.path.clone();
            let name = ClusterName { name: path.clone(), home: path };
            let fitting = fitting(values);
            self.branch(Condition::IsCluster(name), &at, |reader| {
                for chart in Chart::ALL {
                    let (version, fits) = (chart.versions().0, fitting.contains(&chart));
                    let condition = Condition::Chart { version, fits };
                    reader.branch(condition, &at, |it| {
                        it.chart(part, values, chart);
                        // It sets nothing, and shows a fix where a new setting belongs.
                        let syntax = Syntax::Yaml { path: chart.settings_path(subchart.is_some()) };
                        let home =
                            Section::new(Audience::Broker, Precedence::Written, syntax, Vec::new());
                        it.facts.declare(home, &at);
                    });
                }
            });
        }
        // An application may keep its clients' settings under the same key.
        let clients = values.retain(|key| ["consumer", "producer"].contains(&key));
        Some(if subchart.is_some() { document.with("kafka", clients) } else { clients })
    }

    fn chart(&mut self, part: Part, values: &Node, chart: Chart) {
        let (at, (version, bundled)) = (values.place(part), chart.versions());
        for (_, name, key) in telling_keys(values).into_iter().filter(|it| it.0 != chart) {
            let remedy = match chart {
                Chart::V23 => "Move it to extraEnvVars",
                _ if name == "replicaCount" => "Use controller.replicaCount",
                Chart::V31 => "Move it to extraConfig",
                Chart::V32 => "Move it to overrideConfiguration",
            };
            let message = format!(
                "Version {version} of the chart ignores this key. {remedy}, or assume another chart."
            );
            self.facts.warnings.add(&key.place(part), name, message);
        }
        match values.at(&["image", "tag"]).and_then(|tag| Some((tag.scalar()?, tag.place(part)))) {
            Some((tag, at)) if !matches!(tag, "" | "latest") => self.stated_release(tag, at),
            _ => {
                let value = Unpinned::Bundled(bundled);
                self.facts.cluster.unpinned_release = Some(Located { value, at: at.clone() });
            }
        }
        let zookeeper = match (chart, values.flag_at(&["kraft", "enabled"])) {
            (Chart::V32, _) => false,
            (_, Some(kraft)) => !kraft,
            _ => chart == Chart::V23 || values.flag_at(&["zookeeper", "enabled"]) == Some(true),
        };
        self.facts.cluster.zookeeper = Some(Located { value: zookeeper, at: at.clone() });
        match chart {
            Chart::V23 => self.chart_to_23(part, values),
            _ => self.chart_from_24(part, values, chart, zookeeper),
        }
        self.chart_layout(part, values, chart == Chart::V23, zookeeper);
        self.provisioning(part, values);
    }

    fn chart_to_23(&mut self, part: Part, values: &Node) {
        let at = values.place(part);
        self.chart_pool(part, Some(values), "", Located { value: Some(1), at: at.clone() });
        self.existing_config(part, values);
        if let Some(config) = text_or_map(part, values, "config") {
            return self.facts.add(config);
        }
        let syntax = Syntax::Yaml { path: "" };
        self.facts.preset(
            Audience::Broker,
            syntax,
            &at,
            "",
            &[SAMPLE_FILE, DEFAULTS_TO_23].concat(),
        );
        let setting = |entry: Entry| {
            // The underscore keeps Helm from writing a large number as a float.
            let value = entry.value.trim_start_matches('_').into();
            Some(Entry { key: old_setting(&entry.key)?.into(), value, ..entry })
        };
        let entries = values.settings(part).into_iter().filter_map(setting).collect();
        self.facts.add(Section::new(Audience::Broker, Precedence::Shared, syntax, entries));
        let variables = self.extra_variables(part, values);
        self.facts.declare(variables, &values.get("extraEnvVars").unwrap_or(values).place(part));
    }

    fn chart_from_24(&mut self, part: Part, values: &Node, chart: Chart, zookeeper: bool) {
        let at = values.place(part);
        let is_dedicated = values.flag_at(&["controller", "controllerOnly"]) == Some(true);
        self.existing_config(part, values);
        for (name, usual, roles) in [
            (
                "controller",
                CONTROLLERS,
                if is_dedicated { "controller" } else { "broker,controller" },
            ),
            ("broker", 0, "broker"),
        ] {
            let group = values.get(name);
            let at = group.map_or(at.clone(), |it| it.place(part));
            let count = group.and_then(|it| it.get("replicaCount")?.scalar());
            let is_empty = count.map_or(usual == 0, |it| it == "0");
            if roles != "controller" && !(zookeeper && name == "controller") {
                self.chart_pool(part, group, name, Located { value: Some(usual), at: at.clone() });
            }
            if is_empty || zookeeper && name == "controller" {
                continue;
            }
            let first = self.facts.sections.len();
            let roles = [("process.roles", roles)];
            let roles = if zookeeper { &[][..] } else { &roles };
            self.facts.preset(Audience::Broker, Syntax::Yaml { path: "" }, &at, "", roles);
            group.iter().for_each(|it| self.existing_config(part, it));
            self.node_settings(part, values, group, chart);
            self.facts.sections[first..].iter_mut().for_each(|it| it.member = Some(name.into()));
        }
    }

    /// The top's settings, and then those of the node's own group, which beat them.
    fn node_settings(&mut self, part: Part, values: &Node, group: Option<&Node>, chart: Chart) {
        let maps: Vec<&Node> = [values].into_iter().chain(group).collect();
        let config = maps.iter().rev().find_map(|it| text_or_map(part, it, "config"));
        let keys: &[&str] = match chart {
            Chart::V32 => &["overrideConfiguration"],
            _ => &["extraConfig", "extraConfigYaml"],
        };
        let extras = keys.iter().flat_map(|key| maps.iter().map(move |map| (*key, *map)));
        let extras = extras.filter_map(|(key, map)| text_or_map(part, map, key));
        let mut sections: Vec<Section> = extras.collect();
        if let Some(config) = config {
            for ignored in sections.extract_if(.., |_| chart == Chart::V31) {
                let message = "The chart ignores this, since `config` replaces the whole file. Move it there.";
                self.facts.warnings.add(&ignored.at, "", message);
            }
            sections.insert(0, config);
        }
        let last = sections.len().saturating_sub(1);
        for (index, section) in sections.into_iter().enumerate() {
            let precedence = if index == last { Precedence::Written } else { Precedence::Shared };
            let at = section.at.clone();
            self.spend(section.entries.len());
            self.facts.declare(Section { precedence, ..section }, &at);
        }
        for map in maps {
            let variables = self.extra_variables(part, map);
            self.facts.add(variables);
        }
    }

    fn chart_pool(
        &mut self,
        part: Part,
        map: Option<&Node>,
        name: &str,
        usual: Located<Option<u32>>,
    ) {
        let pool = self.pool(part, map, "replicaCount").unwrap_or(usual);
        // An empty group must not be taken for the place that gives the cluster's size.
        if pool.value == Some(0) && self.facts.cluster.pools.values().any(|it| it.value != Some(0))
        {
            return;
        }
        self.facts.cluster.pools.insert(name.into(), pool);
    }

    fn chart_layout(&mut self, part: Part, values: &Node, is_old: bool, zookeeper: bool) {
        let is_dedicated = values.flag_at(&["controller", "controllerOnly"]) == Some(true);
        // Each group's key, its pods' component, its usual size and first id, and its roles.
        let mut kinds = match is_old {
            true => vec![("", "kafka", 1, 0, true, !zookeeper)],
            false => vec![("broker", "broker", 0, 100, true, false)],
        };
        if zookeeper && values.flag_at(&["zookeeper", "enabled"]) != Some(false) {
            kinds.push(("zookeeper", "zookeeper", 1, 1, false, true));
        } else if !zookeeper && !is_old {
            kinds.push(("controller", "controller-eligible", CONTROLLERS, 0, !is_dedicated, true));
        }
        let layout = &mut self.facts.cluster.layout;
        for (name, component, usual, first_id, is_broker, votes) in kinds {
            let map = if name.is_empty() { Some(values) } else { values.get(name) };
            let get = |path: &[&str]| map?.at(path);
            let number = |key, usual| get(&[key]).map_or(Some(usual), |it| it.text()?.parse().ok());
            let at = get(&["replicaCount"]).or(map).unwrap_or(values).place(part);
            let storage = match get(&["persistence", "enabled"]) {
                Some(it) => it.flag_at(&[]).map(|lasts| Located {
                    value: if lasts { Storage::Persistent } else { Storage::Ephemeral },
                    at: it.place(part),
                }),
                None => Some(Located { value: Storage::Persistent, at: at.clone() }),
            };
            let group = Group {
                at,
                size: number("replicaCount", usual),
                is_broker,
                votes,
                first_id: number("minId", first_id).filter(|_| !is_old && name != "zookeeper"),
                labels: layout::labels(&[
                    ("app.kubernetes.io/component", component),
                    ("app.kubernetes.io/instance", layout::ANY),
                    ("app.kubernetes.io/name", if name == "zookeeper" { name } else { "kafka" }),
                ]),
                pod: map.map(|it| scheduling::pod(part, it, it.get("podLabels"))),
                storage,
                ..Group::default()
            };
            if group.size != Some(0) {
                layout.groups.insert(name.into(), group);
            }
        }
        let by_cloud = values.get("brokerRackAssignment");
        let by_cloud = by_cloud.filter(|it| matches!(it.text(), Some("aws-az" | "azure")));
        let aware = values.at(&["brokerRackAwareness", "enabled"]);
        let aware = aware.filter(|it| it.flag_at(&[]) == Some(true)).or(by_cloud);
        layout.rack_label = aware.map(|it| Located { value: "zone".into(), at: it.place(part) });
    }

    fn existing_config(&mut self, part: Part, map: &Node) {
        for key in ["existingConfigmap", "extraEnvVarsCM"] {
            if let Some(node) = map.get(key).filter(|it| it.text().is_some_and(|it| !it.is_empty()))
            {
                let message = "The brokers take settings from a ConfigMap that these values do not hold. Check the output of `helm template` together with that ConfigMap.";
                self.facts.doubt_cluster(CaveatKind::Unknown, &node.place(part), key, message);
            }
        }
    }

    fn extra_variables(&mut self, part: Part, map: &Node) -> Section {
        let variables = workload::env(part, map.items_at(&["extraEnvVars"]), |_| None);
        let entries = self.variable_settings(&variables, Image::Bitnami);
        let syntax = node::variable_syntax(Image::Bitnami, EnvStyle::Kubernetes);
        Section::new(Audience::Broker, Precedence::Written, syntax, entries)
    }

    fn provisioning(&mut self, part: Part, values: &Node) {
        let Some(provisioning) = values.get("provisioning") else { return };
        let topics = provisioning.items_at(&["topics"]);
        if provisioning.flag_at(&["enabled"]) != Some(true) {
            let message = "The chart creates these topics only if provisioning.enabled is true, so they are left out. Set it.";
            return topics
                .iter()
                .take(1)
                .for_each(|it| self.facts.warnings.add(&it.place(part), "", message));
        }
        self.spend(topics.len());
        for topic in topics {
            let (name, at) = (topic.text_at(&["name"]).unwrap_or_default(), topic.place(part));
            let syntax = Syntax::Yaml { path: "" };
            let one = |key| Some(Entry::new(key, "1", at.clone()));
            let usual = self.facts.topic(name, &at, Precedence::Preset, syntax);
            (usual.partitions, usual.replicas) = (one("partitions"), one("replicationFactor"));
            let shared = self.facts.topic(name, &at, Precedence::Shared, syntax);
            shared.partitions = provisioning.entry(part, "numPartitions");
            shared.replicas = provisioning.entry(part, "replicationFactor");
            let entries = self.settings_map(part, topic.get("config"), "config");
            let own = self.facts.topic(name, &at, Precedence::Written, syntax);
            own.partitions = topic.entry(part, "partitions");
            own.replicas = topic.entry(part, "replicationFactor");
            own.entries = entries;
        }
    }
}

/// Settings that are given as the text of a properties file or as a map, unless there are none.
fn text_or_map(part: Part, map: &Node, key: &str) -> Option<Section> {
    let node = map.get(key)?;
    let (syntax, entries) = match node.embedded("", part) {
        Some(file) => (
            Syntax::Properties { separator: properties::separator(file.text) },
            properties::documents(file).into_iter().flatten().collect(),
        ),
        None => (Syntax::Yaml { path: "" }, node.settings(part)),
    };
    Some(Section::new(Audience::Broker, Precedence::Written, syntax, entries))
        .filter(|it| !it.entries.is_empty())
}
