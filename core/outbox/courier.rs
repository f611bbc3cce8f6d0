pub struct Courier;
