//! Times the simulation, with the audit on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

use highwater_bench::{bad_record, eight_day_outage, race, run, standard, tenfold, timed};
use highwater_scenario::OnError;

/// The command's allocator.
#[global_allocator]
static HEAP: mimalloc::MiMalloc = mimalloc::MiMalloc;

const HEAP_EVENTS: u64 = 2_000_000;

fn main() {
    let workload = standard();
    let [(heap, _), (model, events)] = race([&bare_heap, &|| run(&workload)]);
    let (heap_rate, rate) = (HEAP_EVENTS as f64 / heap, events as f64 / model);
    println!("Standard workload: {events} events in {:.1} ms", model * 1e3);
    println!(
        "  {:.2} million events a second, against a bare heap's {:.2}: {:.3}",
        rate / 1e6,
        heap_rate / 1e6,
        rate / heap_rate
    );
    println!("  {:.0} times real time", workload.duration.0 as f64 / 1e6 / model);
    for (what, [small, large]) in tenfold() {
        let [(small, _), (large, _)] = race([&|| run(&small), &|| run(&large)]);
        println!("Ten times the {what}: {:.1} times the time", large / small);
    }
    let [skip, retry] = [OnError::Skip, OnError::Retry].map(|on_error| bad_record(on_error, 10));
    let [(skip, _), (retry, _)] = race([&|| run(&skip), &|| run(&retry)]);
    println!(
        "Retrying a bad record for an hour: {:.1} times the time of skipping it",
        retry / skip
    );
    let (seconds, events) = timed(&|| run(&eight_day_outage()));
    println!("Eight-day outage: {events} events in {seconds:.1} s");
}

/// The least that any event loop does: 64 pending entries of 48 bytes, each rescheduled at random.
fn bare_heap() -> u64 {
    let mut heap: BinaryHeap<_> =
        (0..64).map(|order| Reverse((order, order, [order; 4]))).collect();
    let (mut random, mut sum) = (1_u64, 0_u64);
    for order in 64..64 + HEAP_EVENTS {
        let Some(Reverse((at, _, payload))) = heap.pop() else { break };
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        sum = sum.wrapping_add(black_box(payload)[0]);
        heap.push(Reverse((at + (random >> 54), order, payload)));
    }
    sum
}
