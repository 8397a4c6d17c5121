//! Prints the HTML of the opening scenario, from the page's own components.

use highwater_web::Still;
use yew::ServerRenderer;

fn main() {
    let renderer = ServerRenderer::<Still>::new().hydratable(false);
    print!("{}", futures::executor::block_on(renderer.render()));
}
