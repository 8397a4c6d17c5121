//! Measures peak heap use. It is a program of its own because counting allocations slows them.

use highwater_bench::{complete, run, standard, tenfold};
use highwater_scenario::Scenario;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() {
    println!("Standard workload: {:.1} MB", peak_megabytes(&standard()));
    for (what, pair) in tenfold() {
        let [small, large] = pair.each_ref().map(peak_megabytes);
        let estimate = complete(&pair[1]).memory() as f64 / 1e6;
        println!(
            "Ten times the {what}: {:.1} times the memory; {large:.0} MB, estimated at {estimate:.0}",
            large / small
        );
    }
}

fn peak_megabytes(scenario: &Scenario) -> f64 {
    HEAP.reset_peak_usage();
    run(scenario);
    HEAP.peak_usage() as f64 / 1e6
}
