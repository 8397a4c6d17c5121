//! All that can happen to a node.

use highwater_scenario::Node;

use super::{ConnId, Lane, Timer};
use crate::protocol::{Request, Response};

pub enum Input {
    Request {
        conn: ConnId,
        from: Node,
        request: Request,
    },
    /// News of a connection that this node opened.
    Reply {
        conn: ConnId,
        from: Node,
        lane: Lane,
        reply: Reply,
    },
    Timer(Timer),
    /// The signal to shut down cleanly.
    Stop,
}

pub enum Reply {
    Connected,
    Response(Response),
    Closed { timed_out: bool },
}
