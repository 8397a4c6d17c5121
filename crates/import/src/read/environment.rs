//! Environment variables outside Kafka's nodes: an application's, and those of `.env` files.

use super::Reader;
use super::code::value;
use super::container::Container;
use super::image::Image;
use crate::facts::{Audience, ContainerRef, Entry};
use crate::names::{self, Scope};
use crate::syntax::{EnvStyle, Syntax};
use crate::{Place, guess};

impl Reader<'_> {
    /// Reads the clients of a container that is no node.
    pub(super) fn application_side(&mut self, container: Container) {
        if container.may_be_node() {
            return;
        }
        if container.variables.iter().any(|it| it.key.contains("KAFKA")) {
            container.unread.iter().for_each(|unread| self.unread(unread, false));
        }
        let name = container.name.clone();
        let image = container.image.as_ref().map(|it| it.value.clone());
        let is_client = container.image() != Image::Tool
            && container.variables.iter().any(|it| it.key.contains("KAFKA"));
        let built_from = container.built_from.clone();
        self.facts.runs.push(ContainerRef { name: name.clone(), image, built_from, is_client });
        self.in_process(&name, |it| it.application(container, &[Scope::Producer, Scope::Consumer]));
    }

    /// The variables of something other than a broker, which may set what is in `scopes`.
    fn application(&mut self, container: Container, scopes: &[Scope]) {
        let Container { variables, style, command, .. } = container;
        if self.connect_variables(&variables, style) {
            return;
        }
        let mut guesses = guess::Guesses::default();
        for variable in &variables {
            let name = &variable.key;
            if !["SPRING_", "MP_MESSAGING_"].iter().any(|start| name.starts_with(start))
                && let Some((audience, key)) = guess::setting(name)
                && (audience != Audience::Unknown || name.starts_with("KAFKA_"))
                && scopes.iter().any(|scope| names::is_modelled(*scope, key))
            {
                // .NET parts its sections with two underscores, and takes its constants' names.
                let named = value::named(key, &variable.value).filter(|_| name.contains("__"));
                let value = named.unwrap_or(&variable.value).into();
                guesses.add(audience, Entry { key: key.into(), value, ..variable.clone() });
            }
        }
        guesses.finish(&mut self.facts, Syntax::Environment { prefix: "KAFKA_", style }, None);
        self.recognised |= self.spring_process(variables, style, command.as_ref());
    }

    pub(super) fn env_file(&mut self, variables: Vec<Entry>, style: EnvStyle, at: Place) {
        let file = Container { variables, ..Container::new("", at, style) };
        if file.runs_kafka()
            || file.variables.iter().any(|entry| entry.key.starts_with("KAFKA_CFG_"))
        {
            self.kafka_node(&file);
        } else {
            self.application(file, &[Scope::Broker, Scope::Producer, Scope::Consumer]);
        }
    }
}
