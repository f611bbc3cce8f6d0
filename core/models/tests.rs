//! Retries, stand-ins and the budget, with no real waiting.
