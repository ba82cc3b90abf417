//! Updates of whole designs.
