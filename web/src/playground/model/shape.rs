//! The kinds of control.

use super::scale::Scale;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Switch,
    Choice(Vec<String>),
    Slider(Scale),
    Text,
}
