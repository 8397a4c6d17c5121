//! A company's repository: one Strimzi cluster in three zones, and ten topics for each service.
//!
//! A service writes eight of its topics, and no file says who writes the other two. It reads three
//! topics of a service of the next team.

use highwater_import::Input;

use crate::teams::TEAMS;

pub const TOPICS_EACH: usize = 10;
const WRITTEN: usize = 8;
const READ: usize = 3;

const CLUSTER: &str = "apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: controllers
  labels: {strimzi.io/cluster: prod}
spec:
  replicas: 3
  roles: [controller]
  storage: {type: persistent-claim, size: 20Gi}
  template:
    pod:
      topologySpreadConstraints:
        - maxSkew: 1
          minDomains: 3
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {strimzi.io/pool-name: controllers}}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: brokers
  labels: {strimzi.io/cluster: prod}
spec:
  replicas: 6
  roles: [broker]
  storage: {type: persistent-claim, size: 1Ti}
  template:
    pod:
      topologySpreadConstraints:
        - maxSkew: 1
          minDomains: 3
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {strimzi.io/pool-name: brokers}}
---
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: prod
spec:
  kafka:
    version: 4.3.0
    rack:
      topologyKey: topology.kubernetes.io/zone
    listeners:
      - {name: tls, port: 9093, type: internal, tls: true}
    config:
      default.replication.factor: 3
      min.insync.replicas: 2
      offsets.topic.replication.factor: 3
      transaction.state.log.replication.factor: 3
      transaction.state.log.min.isr: 2
      auto.create.topics.enable: false
";

/// Every file, by its path in the repository.
pub fn all(services: usize) -> Vec<Input> {
    let file = |path: String, text: String| Input::new(&path, text.into_bytes());
    let mut files = vec![file("infra/kafka/cluster.yaml".into(), CLUSTER.into())];
    for service in 0..services {
        let own = name(service);
        let topics = (0..TOPICS_EACH).map(|place| manifest(service, place)).collect();
        files.push(file(format!("infra/kafka/topics/{own}.yaml"), topics));
        for (path, text) in TEAMS[service % TEAMS.len()].files {
            files.push(file(format!("services/{own}/{path}"), fill(text, service, services)));
        }
    }
    files
}

fn name(service: usize) -> String {
    format!("{}-{}", TEAMS[service % TEAMS.len()].name, service / TEAMS.len() + 1)
}

fn topic(service: usize, place: usize) -> String {
    format!("{}.events-{place}", name(service))
}

fn fill(text: &str, service: usize, services: usize) -> String {
    let read = (0..READ).map(|place| format!("\"{}\"", topic((service + 1) % services, place)));
    let text = text.replace("SERVICE", &name(service));
    let text = text.replace("READS", &Vec::from_iter(read).join(", "));
    let lines = text.split_inclusive('\n').flat_map(|line| {
        let times = if line.contains("WRITES") { WRITTEN } else { 1 };
        (0..times).map(move |place| line.replace("WRITES", &topic(service, place)))
    });
    lines.collect()
}

/// Topics differ in their partitions and retention. A few are compacted, or laxer than the cluster.
fn manifest(service: usize, place: usize) -> String {
    let number = service * 7 + place;
    let partitions = [3, 6, 12, 24, 48][number % 5];
    let hours = [6, 24, 72, 168, 336, 720][number % 6];
    let special = match (service % 17, place) {
        (0, 5) => "    cleanup.policy: compact\n",
        (3, 6) => "    min.insync.replicas: 1\n",
        _ => "",
    };
    format!(
        "---\napiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata:\n  name: {}\n  labels:\n    \
         strimzi.io/cluster: prod\nspec:\n  partitions: {partitions}\n  replicas: 3\n  config:\n    \
         retention.ms: {}\n{special}",
        topic(service, place),
        hours * 3_600_000_u64
    )
}
