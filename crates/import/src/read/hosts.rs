//! Signs of a managed service in any text: a client's bootstrap address, or a template's resource.
//!
//! Only the service and the place are kept, never the address.

use super::{Part, Reader};
use crate::facts::Located;
use crate::managed::Service;

/// A domain with Kafka's port or name, since these companies host other things too.
fn service(line: &str) -> Option<Service> {
    let is_aws = line.contains(".amazonaws.com");
    let names_kafka = ["kafka", "bootstrap", "broker"].iter().any(|word| line.contains(word));
    [
        (is_aws && line.contains(".kafka-serverless."), Service::MskExpress),
        (is_aws && line.contains(".kafka."), Service::Msk),
        (line.contains(".confluent.cloud:9092"), Service::ConfluentCloud),
        (line.contains(".aivencloud.com") && names_kafka, Service::Aiven),
        (line.contains(".servicebus.windows.net:9093"), Service::EventHubs),
    ]
    .into_iter()
    .find_map(|(is_it, service)| is_it.then_some(service))
}

/// Whether the line gives a client some other broker's address.
fn is_bootstrap(line: &str) -> bool {
    let has_port = line
        .split(':')
        .skip(1)
        .any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() >= 4);
    has_port && ["bootstrap", "brokers", "broker.list"].iter().any(|word| line.contains(word))
}

impl Reader<'_> {
    pub(super) fn hosts(&mut self, part: Part) {
        let cluster = &mut self.facts.cluster;
        for (index, line) in part.text.lines().enumerate() {
            let line = line.trim_start().to_ascii_lowercase();
            let is_comment = ["#", "//", "/*", "* ", "!"].iter().any(|it| line.starts_with(it));
            let line = line.split(" #").next().filter(|_| !is_comment).unwrap_or_default();
            let value = service(line);
            if value.is_some() || is_bootstrap(line) {
                cluster.note_host(Located { value, at: part.place(index) });
            } else if line.contains("aws::msk::") {
                cluster
                    .service
                    .get_or_insert(Located { value: Service::Msk, at: part.place(index) });
            }
        }
    }
}
