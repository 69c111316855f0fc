mod look;
pub use look::{Colour, ColourBy, Look};
