//! Line icons on a 16 by 16 grid, drawn in the text's colour.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Icon(&'static str);

impl Icon {
    pub const BRAND: Self = Self(
        "M1.5 3h13M1.5 8q1.6-2 3.25 0t3.25 0 3.25 0 3.25 0M1.5 12.5q1.6-2 3.25 0t3.25 0 3.25 0 3.25 0",
    );
    pub const PLAY: Self = Self("M4.5 3v10l8.5-5z");
    pub const PAUSE: Self = Self("M5 3v10M11 3v10");
    pub const BACK: Self = Self("M10 3.5 5.5 8l4.5 4.5");
    pub const FORWARD: Self = Self("M6 3.5 10.5 8 6 12.5");
    pub const PREVIOUS: Self = Self("M12 3.5 7.5 8l4.5 4.5M4 3.5v9");
    pub const NEXT: Self = Self("M4 3.5 8.5 8 4 12.5M12 3.5v9");
    pub const UNDO: Self = Self("M5.5 3 2.5 6l3 3M2.5 6h7.5a3.5 3.5 0 0 1 0 7H7");
    pub const REDO: Self = Self("m10.5 3 3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3");
    pub const RESET: Self = Self("M2.5 2.5V6H6M2.9 6a5.5 5.5 0 1 1-.2 3.5");
    pub const CLOSE: Self = Self("m4 4 8 8M12 4l-8 8");
    pub const PLUS: Self = Self("M8 3v10M3 8h10");
    pub const MORE: Self = Self("M3 7.6v.8h.5v-.8zM7.75 7.6v.8h.5v-.8zM12.5 7.6v.8h.5v-.8z");
    pub const FOLDER: Self = Self("M2 3.5h4l1.5 2H14v7H2z");
    pub const COMPARE: Self = Self("M2 3h4.5v10H2zM9.5 3H14v10H9.5z");
    pub const BOLT: Self = Self("M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z");
    pub const CUT: Self = Self("M1.5 8h4M10.5 8h4M9.5 3.5l-3 9");
    pub const CHECK: Self = Self("m3 8.5 3.5 3.5L13 4.5");
    pub const QUESTION: Self = Self("M5 5.5a3 3 0 1 1 4.6 2.5C8.6 8.7 8 9.2 8 10.3M8 13.2v.1");
    pub const CLOCK: Self = Self("M8 2a6 6 0 1 0 .01 0M8 5v3l2 1.5");
    pub const CODE: Self = Self("M5 4.5 1.5 8 5 11.5M11 4.5 14.5 8 11 11.5M9 3 7 13");
    pub const SCREEN: Self = Self("M2 3h12v8H2zM8 11v2.5M5.5 13.5h5");
    pub const SHARE: Self = Self("M8 10V2M5 4.5l3-3 3 3M3 8v5.5h10V8");
    pub const SLIDERS: Self = Self("M2 5h12M2 11h12M6 3v4M10.5 9v4");
    pub const STAR: Self =
        Self("m8 2 1.8 4 4.2.4-3.2 2.9 1 4.2L8 11.3l-3.8 2.2 1-4.2L2 6.4 6.2 6z");

    pub fn draw(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">{ self.path() }</svg> }
    }

    /// For use inside a larger drawing.
    pub fn path(self) -> Html {
        html! { <path class="glyph" d={self.0} /> }
    }
}
