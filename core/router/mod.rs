//! Who is heard.
