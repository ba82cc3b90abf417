//! The colours that the editor and the figures share, as `0xRRGGBB`.

use crate::runtime::model::Hue;

/// A set's colour on a light ground. The hues follow Okabe and Ito's, which colour-blind readers can tell apart, and
/// are dark enough to read as text.
pub const fn on_light(hue: Hue) -> u32 {
    match hue {
        Hue::Blue => 0x0a6fd0,
        Hue::Orange => 0xcf6a00,
        Hue::Green => 0x008a62,
        Hue::Pink => 0xc43d96,
        Hue::Yellow => 0x998500,
        Hue::Red => 0xc92a1d,
        Hue::Violet => 0x6a48d7,
        Hue::Grey => 0x5a6270,
    }
}

/// Evenly spaced stops of the viridis scale, which rises evenly in lightness.
pub const VIRIDIS: [u32; 5] = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725];

/// The colour that lies `fraction` of the way along [`VIRIDIS`].
pub fn viridis(fraction: f64) -> u32 {
    let along = fraction.clamp(0.0, 1.0) * 4.0;
    let index = (along as usize).min(3);
    let [from, to] = [VIRIDIS[index], VIRIDIS[index + 1]].map(|stop| stop.to_be_bytes().map(f64::from));
    u32::from_be_bytes([0, 1, 2, 3].map(|at| (from[at] + (to[at] - from[at]) * (along - index as f64)) as u8))
}

/// `color` thinned with white, so that `share` of it is left.
pub(super) fn tint(color: u32, share: f64) -> u32 {
    let [_, red, green, blue] = color.to_be_bytes().map(|part| (255.0 - (255.0 - f64::from(part)) * share) as u8);
    u32::from_be_bytes([0, red, green, blue])
}
