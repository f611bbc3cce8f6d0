//! Running the services until one fails or u1z is told to stop.
