//! The release and the size of a cluster in Ansible's variables, CloudFormation and the like.

use super::tree::{self, Node};
use super::{Part, Reader, version};
use crate::facts::{Located, Precedence, Section, Unpinned};
use crate::names::{self, Scope};
use crate::{Place, audience};

impl Reader<'_> {
    /// Reviews what a part of no special kind gave the brokers, in the sections from `first` on.
    pub(super) fn guessed_brokers(&mut self, part: Part, first: usize) {
        // A word such as `brokerId` in a log or in prose is no configuration.
        let is_stray = |it: &mut Section| {
            it.precedence == Precedence::Guessed
                && audience::scopes(it) == [Scope::Broker]
                && it.entries.iter().all(|entry| !names::is_modelled(Scope::Broker, &entry.key))
                && it.get("zookeeper.connect").is_none()
        };
        self.facts.sections.extract_if(first.., is_stray).for_each(drop);
        // Without brokers' settings beside it, a release may be a client's.
        let is_brokers = |it: &Section| audience::scopes(it).contains(&Scope::Broker);
        if self.facts.cluster.service.is_some()
            || self.facts.sections[first..].iter().any(is_brokers)
        {
            let documents = tree::documents(part).unwrap_or_default();
            documents.iter().for_each(|it| self.playbook(part, it, ""));
        }
    }

    fn playbook(&mut self, part: Part, node: &Node, parent: &str) {
        if !self.spend(1) {
            return;
        }
        node.items().iter().for_each(|item| self.playbook(part, item, parent));
        for (name, key, value) in node.fields() {
            let (name, at) = (names::letters(name), key.place(part));
            let text = value.scalar().unwrap_or_default();
            match name.as_str() {
                "kafkaversion" | "apachekafkaversion" => self.managed_release(text, &at),
                "version" if parent == "kafka" => self.stated_release(text, at),
                "confluentpackageversion" => self.stated_release(&format!("{text}-ccs"), at),
                "numberofbrokernodes" => {
                    let pool = self.pool_size(Some(text), at, key.text().unwrap_or_default());
                    self.facts.cluster.pools.insert(String::new(), pool);
                }
                "clientsubnets" if value.items().len() > 1 => {
                    let value = value.items().len() as u32;
                    self.facts.cluster.zones = Some(Located { value, at });
                }
                _ => self.playbook(part, value, &name),
            }
        }
    }

    /// Notes a release's number, or that one is there but cannot be read.
    pub(super) fn stated_release(&mut self, text: &str, at: Place) {
        let cluster = &mut self.facts.cluster;
        match version::parse(text) {
            Some(value) => cluster.note_release(Located { value, at }),
            None => cluster.unpinned_release = Some(Located { value: Unpinned::Unreadable, at }),
        }
    }

    /// The name of one of MSK's releases also tells whether it runs with ZooKeeper.
    pub(super) fn managed_release(&mut self, name: &str, at: &Place) {
        self.stated_release(name, at.clone());
        let is_kraft = name.ends_with(".kraft");
        let is_msks = self.facts.cluster.service.as_ref().is_some_and(|it| it.value.is_msk());
        if let Some(release) = version::parse(name).filter(|_| is_msks || is_kraft) {
            let value = release.major < 4 && !is_kraft;
            self.facts.cluster.zookeeper = Some(Located { value, at: at.clone() });
        }
    }
}
