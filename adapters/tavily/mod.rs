//! The web, through Tavily.
