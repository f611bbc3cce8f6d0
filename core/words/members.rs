//! Words of membership and help.
