//! tavily
