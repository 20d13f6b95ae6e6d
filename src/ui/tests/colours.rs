//! Colours with different meanings stay apart, whichever cone an eye lacks.

use crate::picture::palette::{DARK, LIGHT};
use egui::{Color32, Rgba};
use glam::{Mat3, Vec3};

/// By rows, on linear light: normal sight, then Machado, Oliveira and Fernandes's protanopia, deuteranopia and tritanopia.
const EYES: [[f32; 9]; 4] = [
    [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
    [0.1523, 1.0526, -0.2049, 0.1145, 0.7863, 0.0992, -0.0039, -0.0481, 1.0520],
    [0.3673, 0.8606, -0.2280, 0.2801, 0.6725, 0.0474, -0.0118, 0.0429, 0.9689],
    [1.2555, -0.0767, -0.1788, -0.0784, 0.9308, 0.1476, 0.0047, 0.6914, 0.3039],
];

/// In Oklab, where about 0.02 can just be noticed.
fn seen(colour: Color32, eye: &[f32; 9]) -> Vec3 {
    let times = |rows: &[f32; 9], vector: Vec3| Mat3::from_cols_array(rows).transpose() * vector;
    let linear = Rgba::from(colour);
    let light = times(eye, Vec3::new(linear.r(), linear.g(), linear.b())).clamp(Vec3::ZERO, Vec3::ONE);
    let cones = times(&[0.4122, 0.5363, 0.0514, 0.2119, 0.6807, 0.1074, 0.0883, 0.2817, 0.6300], light);
    times(&[0.2105, 0.7936, -0.0041, 1.9780, -2.4286, 0.4506, 0.0259, 0.7828, -0.8087], cones.map(libm::cbrtf))
}

#[test]
fn states_and_findings_are_told_apart_with_any_colour_blindness() {
    for palette in [&DARK, &LIGHT] {
        let colours = [&palette.pursuing[..], &palette.calm, &[palette.error, palette.warning]].concat();
        for (index, one) in colours.iter().enumerate() {
            for (other, eye) in colours[..index].iter().flat_map(|other| EYES.iter().map(move |eye| (other, eye))) {
                let apart = seen(*one, eye).distance(seen(*other, eye));
                assert!(apart > 0.07, "{one:?} and {other:?} are {apart} apart for {eye:?}");
            }
        }
    }
}
