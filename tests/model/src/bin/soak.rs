//! Runs many more random scenarios than the tests do: `soak COUNT [FIRST_SEED]`.
//! Each that fails is saved in the temporary folder, for `highwater run`.

use std::process::ExitCode;

use highwater_model_tests::{Temper, check, generate};

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|word| word.parse()).collect();
    let (count, first) = match numbers.as_deref() {
        Ok(&[count]) => (count, 0),
        Ok(&[count, first]) => (count, first),
        _ => {
            eprintln!("usage: soak COUNT [FIRST_SEED]");
            return ExitCode::from(2);
        }
    };
    let (mut failed, mut events) = (0, 0);
    for seed in first..first.saturating_add(count) {
        let temper = [Temper::Wild, Temper::Careful, Temper::Mixed][(seed % 3) as usize];
        let text = generate(seed, temper);
        match std::panic::catch_unwind(|| check(&text, temper)).unwrap_or(Err("panicked".into())) {
            Ok(taken) => events += taken,
            Err(problem) => {
                let path = std::env::temp_dir().join(format!("soak-{seed}.toml"));
                std::fs::write(&path, text).expect("the temporary folder is writable");
                println!("{}: {problem}", path.display());
                failed += 1;
            }
        }
    }
    println!("{count} scenarios, {events} events, {failed} failed");
    ExitCode::from(u8::from(failed > 0))
}
