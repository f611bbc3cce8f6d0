//! What is sent to providers, and what is made of their answers.
