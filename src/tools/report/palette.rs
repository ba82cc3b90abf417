//! The colours that the editor and the reports share, as `0xRRGGBB`.

/// The colours of sets on a light background: Okabe and Ito's hues, which colour-blind readers can tell apart, made
/// dark enough to read as text.
pub const SET_COLORS: [u32; 8] = [0x0072b2, 0xb56a00, 0x00805e, 0xb0488a, 0x7d7300, 0xc4460a, 0x5b4fc7, 0x5a6270];

/// Evenly spaced stops of the viridis scale, which rises evenly in lightness.
pub const VIRIDIS: [u32; 5] = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725];

/// The colour that lies `fraction` of the way along [`VIRIDIS`].
pub fn viridis(fraction: f64) -> u32 {
    let along = fraction.clamp(0.0, 1.0) * 4.0;
    let index = (along as usize).min(3);
    let [from, to] = [VIRIDIS[index], VIRIDIS[index + 1]].map(|stop| stop.to_be_bytes().map(f64::from));
    u32::from_be_bytes([0, 1, 2, 3].map(|at| (from[at] + (to[at] - from[at]) * (along - index as f64)) as u8))
}
