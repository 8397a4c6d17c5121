//! A scenario, or a comparison of two, and a playhead as a URL fragment.
//!
//! Format 1 is `v1.` and then, in unpadded URL-safe Base64: a checksum of the rest (FNV-1a, 4
//! bytes), the playhead in microseconds (8), the length of the scenario's TOML (4), and that TOML
//! as an LZ4 block. Numbers are little-endian.
//!
//! Format 2 is a comparison. It is `v2.` and then the same, except that the text is the scenario's
//! TOML, a zero byte and the baseline's TOML. In one block the baseline costs little more than its
//! differences, and under one checksum neither half opens without the other.
//!
//! Format 3 is a lesson or a challenge that its reader has changed. Its text is the file as it was
//! published, a zero byte, and then the text of format 1 or 2. Its checksum also covers a leading
//! byte 3, since two texts could otherwise pass for a comparison.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;

use crate::{Error, Instant, Scenario, limits};

const SINGLE: u32 = 1;
const COMPARISON: u32 = 2;
const ATTEMPT: u32 = 3;

/// Text that the compressor may refer back to. It is part of every format: any change breaks every
/// link that has been shared.
const DICTIONARY: &[u8] = br#"enable.idempotence" = false, "max.in.flight.requests.per.connection" = 1, "request.timeout.ms" = 5000, "delivery.timeout.ms" = 10000, "transactional.id" = "isolation.level" = "read_committed", "enable.auto.commit" = "session.timeout.ms" = "max.poll.interval.ms" = "retention.ms" = "unclean.leader.election.enable" = true }
version = 1
title = "
kafka = "4.3"
seed = 1
duration = "2m"

[cluster]
brokers = 3
racks = ["a", "b", "c"]
latency = "300ms"

[[topics]]
name = "orders"
partitions = 1
replication_factor = 3
config = { "min.insync.replicas" = 2 }

[[producers]]
name = "checkout"
topic = "orders"
rate = 10
count = 100
config = { acks = "all" }

[[consumers]]
name = "billing-1"
topic = "orders"
processing = "100ms"
commit = "sync"
config = { "group.id" = "billing", "auto.offset.reset" = "earliest" }

[[events]]
at = "10s"
do = "crash"
target = "broker:1"
peers = ["broker:2", "broker:3", "controller"]

[[events]]
at = "30s"
do = "start"
target = "leader:orders/0"
for = "20s"

[expect]
lost = "> 0"
"#;

/// What a link holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub scenario: Scenario,
    /// What the scenario is compared with.
    pub baseline: Option<Scenario>,
    /// The lesson or challenge that `scenario` began as, if it has been changed since.
    pub published: Option<Scenario>,
    /// The playhead, which is never past the end of `scenario`.
    pub at: Instant,
}

impl Link {
    /// The fragment, without its `#`. It holds only letters, digits, `.`, `-` and `_`.
    pub fn encode(&self) -> String {
        let format = match (&self.published, &self.baseline) {
            (None, None) => SINGLE,
            (None, Some(_)) => COMPARISON,
            (Some(_), _) => ATTEMPT,
        };
        let scenarios = self.published.iter().chain([&self.scenario]).chain(&self.baseline);
        pack(format, &scenarios.map(Scenario::to_toml).collect::<Vec<_>>().join("\0"), self.at)
    }
}

/// `base` with its own fragment, if any, replaced.
pub fn address(base: &str, fragment: &str) -> String {
    format!("{}#{fragment}", base.split('#').next().unwrap_or_default())
}

/// The fragment for one scenario, with its lesson or challenge.
pub fn encode(scenario: &Scenario, at: Instant) -> String {
    Link { scenario: scenario.clone(), baseline: None, published: None, at }.encode()
}

/// The fragment for a scenario and the baseline that it is compared with.
pub fn encode_comparison(scenario: &Scenario, baseline: &Scenario, at: Instant) -> String {
    let (scenario, baseline) = (scenario.without_teaching(), Some(baseline.without_teaching()));
    Link { scenario, baseline, published: None, at }.encode()
}

/// Reads a fragment, with or without its `#` and the address before that.
pub fn decode(link: &str) -> Result<Link, Error> {
    limits::LINK_CHARACTERS.check_len(link.len())?;
    let fragment = link.rsplit('#').next().unwrap_or(link).trim_ascii();
    let (format, payload) = fragment.split_once('.').ok_or_else(damaged)?;
    let format = format.strip_prefix('v').and_then(|digits| digits.parse::<u32>().ok());
    let format = format.ok_or_else(damaged)?;
    let scenarios = match format {
        SINGLE => 1,
        COMPARISON => 2,
        ATTEMPT => 3,
        newer if newer > ATTEMPT => {
            let cause = format!("this link is from a newer Highwater (format {newer})");
            return Err(Error::new(cause, "Update Highwater, or reload the page, and try again."));
        }
        _ => return Err(damaged()),
    };
    let bytes = BASE64.decode(payload).map_err(|_| damaged())?;
    let (at, length, block) = unpack(format, &bytes).ok_or_else(damaged)?;
    // This bounds what is unpacked. Reading then holds each scenario to the limit by itself.
    limits::INPUT_BYTES.check(u64::from(length) / scenarios)?;
    let text = lz4_flex::block::decompress_with_dict(block, length as usize, DICTIONARY);
    let text = text.ok().and_then(|bytes| String::from_utf8(bytes).ok()).ok_or_else(damaged)?;
    let texts: Vec<&str> = text.splitn(4, '\0').collect();
    let (published, scenario, baseline) = match (format, &texts[..]) {
        (SINGLE, &[scenario]) => (None, scenario, None),
        (COMPARISON, &[scenario, baseline]) => (None, scenario, Some(baseline)),
        (ATTEMPT, &[file, scenario]) => (Some(file), scenario, None),
        (ATTEMPT, &[file, scenario, baseline]) => (Some(file), scenario, Some(baseline)),
        _ => return Err(damaged()),
    };
    let scenario = Scenario::parse(scenario)?;
    Ok(Link {
        baseline: baseline.map(Scenario::parse).transpose()?,
        published: published.map(Scenario::parse).transpose()?,
        at: at.min(Instant::ZERO + scenario.duration),
        scenario,
    })
}

fn pack(format: u32, text: &str, at: Instant) -> String {
    let block = lz4_flex::block::compress_with_dict(text.as_bytes(), DICTIONARY);
    let body = [&at.0.to_le_bytes()[..], &(text.len() as u32).to_le_bytes(), &block].concat();
    format!("v{format}.{}", BASE64.encode([&checksum(format, &body)[..], &body].concat()))
}

fn unpack(format: u32, bytes: &[u8]) -> Option<(Instant, u32, &[u8])> {
    let (sum, body) = bytes.split_first_chunk()?;
    let (at, rest) = body.split_first_chunk()?;
    let (length, block) = rest.split_first_chunk()?;
    let header = (Instant(u64::from_le_bytes(*at)), u32::from_le_bytes(*length), block);
    (*sum == checksum(format, body)).then_some(header)
}

fn damaged() -> Error {
    Error::new("this link is damaged or cut short", "Copy the whole link again.")
}

fn checksum(format: u32, bytes: &[u8]) -> [u8; 4] {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    let label = (format == ATTEMPT).then_some(ATTEMPT as u8);
    label.iter().chain(bytes).fold(0x811C_9DC5, step).to_le_bytes()
}
