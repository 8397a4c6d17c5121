//! How a command ends, which decides its exit code.

/// How a command ended that could read its input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Fine,
    Broken,
    /// Bad input, of which the command has already listed every fault.
    Invalid,
    NotJudged,
}

/// Names the file, the line, the cause and the remedy.
pub struct BadInput(pub String);
