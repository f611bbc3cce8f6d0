//! Words of models and money.
