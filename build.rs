//! Rebuilds the binary when a file is added to the embedded home.

fn main() {
    println!("cargo::rerun-if-changed=bootstrap/home");
}
