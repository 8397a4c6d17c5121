//! One known difference.

pub struct Difference {
    pub scenario: &'static str,
    /// As the table gives it.
    pub verdict: &'static str,
    pub why: &'static str,
}
