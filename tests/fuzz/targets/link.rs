//! Any link is refused, or opens what can be shared again unchanged.
#![no_main]

use std::sync::LazyLock;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use highwater_scenario::link::{self, Link};
use highwater_scenario::{Instant, Scenario};

const CHECKSUM_BYTES: usize = 4;

/// Each format's prefix, and what a real link of that format holds after its checksum.
static BODIES: LazyLock<[(&str, Vec<u8>); 2]> = LazyLock::new(|| {
    let text = include_str!("../../scenarios/core/commit-before.toml");
    let scenario = Scenario::parse(text).unwrap();
    [("v1.", None), ("v2.", Some(Scenario::default()))].map(|(prefix, baseline)| {
        let link = share(&Link { scenario: scenario.clone(), baseline, at: Instant(1_000_000) });
        let body = BASE64.decode(&link[prefix.len()..]).unwrap().split_off(CHECKSUM_BYTES);
        assert_eq!(seal(prefix, &body), link, "the link format has changed");
        (prefix, body)
    })
});

/// Random damage never passes the checksum, so the decompressor would go untried without this.
fn seal(prefix: &str, body: &[u8]) -> String {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    let checksum = body.iter().fold(0x811C_9DC5, step).to_le_bytes();
    format!("{prefix}{}", BASE64.encode([&checksum, body].concat()))
}

fn share(Link { scenario, baseline, at }: &Link) -> String {
    match baseline {
        Some(baseline) => link::encode_comparison(scenario, baseline, *at),
        None => link::encode(scenario, *at),
    }
}

fn open(text: &str) {
    if let Ok(opened) = link::decode(text) {
        let scenario = opened.scenario.without_teaching();
        let baseline = opened.baseline.as_ref().map(Scenario::without_teaching);
        assert_eq!(link::decode(&share(&opened)), Ok(Link { scenario, baseline, ..opened }));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    open(&String::from_utf8_lossy(bytes));
    for (prefix, real) in &*BODIES {
        open(&seal(prefix, bytes));
        // Each three bytes overwrite one byte of a real link.
        let mut body = real.clone();
        for edit in bytes.chunks_exact(3) {
            body[usize::from(u16::from_le_bytes([edit[0], edit[1]])) % real.len()] = edit[2];
        }
        open(&seal(prefix, &body));
    }
});
