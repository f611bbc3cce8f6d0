//! Words of set-up and diagnosis.
