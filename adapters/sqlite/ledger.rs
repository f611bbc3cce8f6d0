//! The store of ledger.
