//! The cluster's size and release in the values of Bitnami's Helm chart.

use super::tree::Node;
use super::{Part, Reader, version};
use crate::facts::Stated;

/// The chart's default. Unless told otherwise, its controllers are brokers too.
const CONTROLLERS: u32 = 3;

impl Reader<'_> {
    pub(super) fn helm_chart(&mut self, part: Part, values: &Node, path: &str) {
        if !matches!(path, "" | ".kafka") {
            return;
        }
        // An application's chart has an image and a `replicaCount` too.
        let is_kafkas = match values.text_at(&["image", "repository"]) {
            Some(repository) => repository.rsplit('/').next() == Some("kafka"),
            None => {
                !path.is_empty()
                    || ["extraConfig", "kraft", "overrideConfiguration"].iter().any(|key| {
                        values.get(key).is_some() || values.at(&["controller", key]).is_some()
                    })
            }
        };
        if !is_kafkas {
            return;
        }
        if let Some(tag) = values.at(&["image", "tag"])
            && let Some(value) = tag.text().and_then(version::parse)
        {
            self.facts.cluster.release = Some(Stated { value, at: tag.place(part) });
        }
        let has_no_mixed_nodes = values.text_at(&["controller", "controllerOnly"]) == Some("true")
            || values.text_at(&["kraft", "enabled"]) == Some("false");
        let [old, brokers, controllers] =
            [Some(values), values.get("broker"), values.get("controller")]
                .map(|group| self.pool(part, group, "replicaCount"));
        let controllers = controllers.or_else(|| {
            Some(Stated { value: Some(CONTROLLERS), at: brokers.as_ref()?.at.clone() })
        });
        let pools = [
            ("", old),
            ("broker", brokers),
            ("controller", controllers.filter(|_| !has_no_mixed_nodes)),
        ];
        self.facts
            .cluster
            .pools
            .extend(pools.into_iter().filter_map(|(name, pool)| Some((name.into(), pool?))));
    }
}
