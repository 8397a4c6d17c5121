//! A loop that runs once for each frame that the browser draws.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::{Rc, Weak};

use gloo::render::{AnimationFrame, request_animation_frame};

type Step = Box<dyn FnMut(f64) -> ControlFlow<()>>;

/// Dropping it ends the loop.
pub struct Frames {
    _next: Rc<Cell<Option<AnimationFrame>>>,
}

impl Frames {
    /// `step` is given the milliseconds since the frame before. It is left out of the first frame,
    /// which has the change that started the loop to draw.
    pub fn start(step: impl FnMut(f64) -> ControlFlow<()> + 'static) -> Self {
        let next = Rc::default();
        request(Rc::downgrade(&next), Box::new(step), None);
        Self { _next: next }
    }
}

fn request(slot: Weak<Cell<Option<AnimationFrame>>>, mut step: Step, last: Option<f64>) {
    let Some(next) = slot.upgrade() else { return };
    next.set(Some(request_animation_frame(move |now| {
        if last.is_none_or(|last| step(now - last).is_continue()) {
            request(slot, step, Some(now));
        }
    })));
}
