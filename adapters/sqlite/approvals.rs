//! The store of approvals.
