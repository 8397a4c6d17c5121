//! Moving an application to another client library, with as many of its settings as that has.

use crate::catalogue::{self, Platform, Scope};
use crate::{Action, Client, Overrides, Owner, Scenario};

impl Scenario {
    /// Gives a producer or a consumer the newest version of another library. Its settings, and
    /// those of its `set` events, take that library's names. Returns the names of those that the
    /// library has no equal for, which are removed.
    pub fn switch_client(&mut self, owner: Owner, client: Client) -> Vec<String> {
        let (from, mut dropped) = (self.platform(owner), Vec::new());
        let owners = match owner {
            Owner::Producer(index) => {
                let it = &mut self.producers[index];
                (it.client, it.client_version) = (client, None);
                vec![owner]
            }
            Owner::Consumer(index) | Owner::Output(index) => {
                let it = &mut self.consumers[index];
                (it.client, it.client_version) = (client, None);
                let framework = it.framework.take_if(|_| client != Client::Java);
                dropped.extend(framework.map(|_| "framework".to_owned()));
                vec![Owner::Consumer(index), Owner::Output(index)]
            }
            Owner::Cluster | Owner::Topic(_) => return dropped,
        };
        let to = self.platform(owner);
        for &owner in &owners {
            translate(self.config_mut(owner), owner.scope(), from, to, &mut dropped);
        }
        let mut events = std::mem::take(&mut self.events);
        events.retain_mut(|event| match &mut event.action {
            Action::Set(set) if self.owner_of(event.target.as_ref()) == Some(owners[0]) => {
                translate(&mut set.config, owners[0].scope(), from, to, &mut dropped);
                !set.config.is_empty() || set.rate.is_some() || set.processing.is_some()
            }
            _ => true,
        });
        self.events = events;
        dropped
    }
}

fn translate(
    config: &mut Overrides,
    scope: Scope,
    from: Platform,
    to: Platform,
    dropped: &mut Vec<String>,
) {
    for (name, value) in std::mem::take(&mut config.0) {
        let translated = match catalogue::find(&name, scope, from.client) {
            Some(old) => catalogue::entries(scope, to.client)
                .find(|new| new.setting == old.setting && new.exists_on(to))
                .and_then(|new| Some((new.name, new.translate(&value, old)?))),
            None => (catalogue::look_up(&name, scope, to.client) == catalogue::Lookup::NotModelled)
                .then_some((name.as_str(), value)),
        };
        match translated {
            Some((name, value)) => config.set(name, &value),
            None => dropped.push(name),
        }
    }
}
