//! Undoing.

use std::sync::Arc;

use u1z_core::undo::Undo;

use super::{Base, Features};

/// Comes after the features, because it takes their undoers.
pub fn wire(base: &Base, features: &mut Features) {
    let undoers = std::mem::take(&mut features.undoers);
    let undo =
        Arc::new(Undo::new(base.database.clone(), undoers, base.members.clone(), base.clock.clone(), base.words));
    features.tools.push(undo.clone());
    features.controls.push(undo);
}
