//! Bounds on the work of reading.

/// A bound on the keys that are examined, far above what 4 MiB of real configuration holds.
pub const MAX_WORK: usize = 200_000;

/// Files inside files, as in a ConfigMap inside a Helm chart's values.
pub const MAX_EMBEDDING: u32 = 2;
