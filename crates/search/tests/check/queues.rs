//! What a dying producer can drop.

use highwater_scenario::Span;
use highwater_search::{Queue, queue, scale_down};

use super::*;

fn measured(setup: Setup) -> Queue {
    queue(&scale_down(&setup.scenario()), &mut 0).unwrap()
}

fn is_about(length: Span, seconds: u64) -> bool {
    (Span::millis(seconds * 900)..Span::millis(seconds * 1_100)).contains(&length)
}

#[test]
fn the_figures_are_what_a_crash_drops() {
    let setup = Setup { producer: "linger.ms = 2000, delivery.timeout.ms = 40000", ..CAREFUL };
    let queue = measured(setup);
    assert!(is_about(queue.healthy, 2) && is_about(queue.in_outage, 40), "{queue:?}");
    assert!(!queue.grows && queue.summary().contains("delivery.timeout.ms"), "{queue:?}");

    let event = |at, what| {
        format!("[[events]]\nat = '{at}s'\ndo = '{what}'\ntarget = 'producer:checkout'\n")
    };
    let crash = Scenario::parse(&(setup.text() + &event(10, "cut") + &event(50, "crash"))).unwrap();
    let dropped = queue.rate.time_of(report(&crash).unsettled);
    assert!(is_about(dropped, 40) && dropped <= queue.in_outage + Span::millis(100), "{dropped}");
}

#[test]
fn a_small_buffer_ends_the_queue_before_the_timeout() {
    let producer = "queue.buffering.max.messages = 100";
    let queue = measured(Setup { producer, producer_lines: "client = 'librdkafka'", ..CAREFUL });
    assert!(is_about(queue.in_outage, 10) && queue.summary().contains("buffer"), "{queue:?}");
}

#[test]
fn with_no_delivery_timeout_the_queue_grows_with_the_outage() {
    let queue = measured(Setup { producer_lines: "client = 'franz-go'", ..CAREFUL });
    assert!(queue.grows && is_about(queue.in_outage, 20 * 60), "{queue:?}");
}

#[test]
fn a_producer_that_gets_nothing_through_has_no_figure() {
    let setup = Setup { kafka: "3.5", topic: "min.insync.replicas = 4", ..CAREFUL };
    assert!(queue(&scale_down(&setup.scenario()), &mut 0).is_err());
}
