//! Words of approvals and passwords.
