//! What Spring Boot makes of one application's layers: the active profiles pick some, and its
//! Kafka support and Spring Cloud Stream's binders turn those into clients.

mod binder;
mod bindings;
mod boot;
mod imports;
mod listener;
mod profiles;
mod units;

pub use boot::typed_name;
pub use imports::imported_files;
use profiles::Profiles;
pub use profiles::{SCRIPT_INCLUDES, SCRIPT_PROFILES, is_scripts};

use crate::choices::AssumptionLog;
use crate::facts::{Facts, Layer, layers};
use crate::syntax::Syntax;
use crate::{Caveat, CaveatKind, Error};

/// Whether a file has only what some profile adds to another.
pub fn is_overlay(file: &[Layer]) -> bool {
    !file.iter().any(profiles::is_base)
}

/// Adds what Spring would hand to Kafka's clients.
pub fn bind(
    mut layers: Vec<Layer>,
    assumptions: &mut AssumptionLog,
    facts: &mut Facts,
) -> Result<(), Error> {
    // An image's options beat a container's variables.
    layers.sort_by_key(|layer| match layer.syntax {
        Syntax::SpringOptions(["--", ..]) => 4,
        Syntax::SpringOptions(["-D", ..]) => 2,
        Syntax::SpringOptions(_) => 3,
        _ => u8::from(!layer.is_file()),
    });
    let imported = imports::mark(&mut layers);
    let mut caveats: Vec<Caveat> = layers.iter().flat_map(profiles::refusal).collect();
    let profiles = Profiles::ask(&layers, assumptions, &mut caveats)?;
    layers.retain(|layer| profiles.admit(layer));
    layers.sort_by_key(|layer| {
        let profile = layer.file_profile.as_ref().map(|name| profiles.position(name));
        (!layer.is_file(), profile, layer.syntax != Syntax::SpringYaml)
    });
    let mut layers = imports::arrange(layers, &imported, &mut caveats);
    caveats.extend(layers.iter().flat_map(|layer| layer.caveats.iter().cloned()));
    layers::settle(&mut layers);

    let all = layers::properties(&layers);
    binder::bind(&all, facts)?;
    boot::streams(&all, facts);
    let mut configuration = boot::bind(&all, facts);

    // One of each kind keeps the verdicts open, and a few show the user what to mend.
    caveats.sort_by_key(|caveat| caveat.kind != CaveatKind::CannotStart);
    caveats.truncate(8);
    for caveat in &caveats {
        facts.warnings.add(&caveat.at, "", &caveat.message);
    }
    let clients = facts.sections.iter_mut().filter(|section| section.client.is_some());
    clients.chain(&mut configuration.spare).for_each(|it| it.caveats.extend_from_slice(&caveats));
    facts.configuration = Some(configuration.of(&layers, &assumptions.subject, &facts.program));
    Ok(())
}
