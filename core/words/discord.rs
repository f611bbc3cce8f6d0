//! Words that only Discord needs.
