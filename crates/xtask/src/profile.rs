//! The choice between a build that is quick to make and one that is quick to run.

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Debug,
    Optimised,
}

impl Build {
    /// Separates `--debug` and `--release` from the arguments that are meant for another program.
    pub fn take_from<'a>(arguments: &[&'a str], default: Self) -> (Self, Vec<&'a str>) {
        let named = |argument: &&str| match *argument {
            "--debug" => Some(Self::Debug),
            "--release" => Some(Self::Optimised),
            _ => None,
        };
        let others = arguments.iter().copied().filter(|argument| named(argument).is_none());
        (arguments.iter().find_map(named).unwrap_or(default), others.collect())
    }
}
