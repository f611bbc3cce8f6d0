//! What the browser may do on an errand.
