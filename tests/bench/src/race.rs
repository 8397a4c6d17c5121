//! Times two jobs so that a busy machine affects both alike.

use std::time::{Duration, Instant};

const MOST_ROUNDS: usize = 15;
/// No round begins after this long.
const PATIENCE: Duration = Duration::from_secs(25);

/// The jobs take turns. Gives each one's best time in seconds, with what it returned.
pub fn race<T>(jobs: [&dyn Fn() -> T; 2]) -> [(f64, T); 2] {
    let started = Instant::now();
    let mut best = jobs.map(timed);
    for _ in (1..MOST_ROUNDS).take_while(|_| started.elapsed() < PATIENCE) {
        for (job, best) in jobs.into_iter().zip(&mut best) {
            best.0 = best.0.min(timed(job).0);
        }
    }
    best
}

pub fn timed<T>(job: &dyn Fn() -> T) -> (f64, T) {
    let started = Instant::now();
    let result = std::hint::black_box(job());
    (started.elapsed().as_secs_f64(), result)
}
