//! A control loop in real units: its description, and the controller and the PID that are made for it.
