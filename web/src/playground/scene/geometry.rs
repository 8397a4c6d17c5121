//! Wires between the boxes that CSS laid out, in whole pixels.

use crate::widgets::Rect;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// A cubic Bézier curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Curve([Point; 4]);

/// The whole of a curve, a timer or a track, in the thousandths that places on them are given in.
pub const WHOLE: i32 = 1000;

const WIDEST_ARC: i32 = 76;

/// How many thousandths of `whole` the `part` is, at most all.
pub fn share(part: u64, whole: u64) -> i32 {
    (u128::from(part.min(whole)) * WHOLE as u128 / u128::from(whole.max(1))) as i32
}

impl Curve {
    /// The same curve whichever end is named first. Boxes of one column are joined by an arc to
    /// their left, since their logs lie to their right.
    pub fn between(from: Rect, to: Rect) -> Self {
        let [start, end] = [from, to].map(|card| (card.top + card.bottom) / 2);
        let point = |x, y| Point { x, y };
        if from.right <= to.left || to.right <= from.left {
            let (x0, x1) =
                if from.right <= to.left { (from.right, to.left) } else { (from.left, to.right) };
            let bend = (x0 + x1) / 2;
            return Self([point(x0, start), point(bend, start), point(bend, end), point(x1, end)]);
        }
        let inward = (end - start).signum() * (from.bottom - from.top).min(to.bottom - to.top) / 5;
        let (left, length) = (from.left.min(to.left), (end - start).abs());
        // Longer arcs bulge further, and none leaves the picture.
        let bulge = left - left.min(WIDEST_ARC) * 4 / 3 * length / (length + 60);
        let (y0, y1) = (start + inward, end - inward);
        Self([point(from.left, y0), point(bulge, y0), point(bulge, y1), point(to.left, y1)])
    }

    pub fn at(&self, along: i32) -> Point {
        let (t, u) = (i64::from(along), i64::from(WHOLE - along));
        let weights = [u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t];
        let (mut x, mut y) = (0, 0);
        for (point, weight) in self.0.iter().zip(weights) {
            x += i64::from(point.x) * weight;
            y += i64::from(point.y) * weight;
        }
        let scale = i64::from(WHOLE).pow(3);
        Point { x: ((x + scale / 2) / scale) as i32, y: ((y + scale / 2) / scale) as i32 }
    }

    /// As SVG path data.
    pub fn path(&self) -> String {
        let [a, b, c, d] = self.0;
        format!("M{} {}C{} {} {} {} {} {}", a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(left: i32, top: i32) -> Rect {
        Rect { left, top, right: left + 100, bottom: top + 50 }
    }

    #[test]
    fn a_reply_travels_the_wire_that_its_request_took() {
        for other in [card(300, 80), card(40, 200), card(160, 0)] {
            let there = Curve::between(card(40, 0), other);
            let back = Curve::between(other, card(40, 0));
            assert_eq!(there.at(250), back.at(750));
        }
    }

    #[test]
    fn a_wire_joins_the_facing_edges() {
        let across = Curve::between(card(0, 0), card(300, 80));
        assert_eq!(across.at(0), Point { x: 100, y: 25 });
        assert_eq!(across.at(WHOLE), Point { x: 300, y: 105 });
    }

    #[test]
    fn a_wire_within_a_column_passes_beside_the_boxes_and_inside_the_picture() {
        let middle = Curve::between(card(24, 0), card(24, 400)).at(500);
        assert!((0..10).contains(&middle.x), "{middle:?}");
    }
}
