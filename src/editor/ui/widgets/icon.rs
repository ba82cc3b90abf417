//! Line icons, drawn on a grid of 16 by 16 so that they match at any scale.

use egui::{Color32, Painter, Pos2, Shape, Stroke, Ui, Vec2, vec2};
use fuzzyforge::internal::model::Severity;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Icon {
    Add,
    Close,
    Delete,
    Duplicate,
    Edit,
    Up,
    Down,
    Right,
    More,
    Link,
    Sort,
    Sum,
    Fit,
    Reset,
    Check,
    Error,
    Warning,
    Note,
    Play,
    Pause,
    Step,
    Expand,
    Sliders,
    Probe,
    Pin,
    Export,
    Project,
    Locked,
    Unlocked,
}

enum Part {
    Line(&'static [[f32; 2]]),
    Outline(&'static [[f32; 2]]),
    Solid(&'static [[f32; 2]]),
    Ring([f32; 2], f32),
    Dot([f32; 2], f32),
}

impl Icon {
    pub fn of(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            _ => Self::Note,
        }
    }

    /// Takes this much room in the layout, and paints the icon in the middle of it.
    pub fn show(self, ui: &mut Ui, room: Vec2, color: Color32) {
        let (_, rect) = ui.allocate_space(room);
        self.paint(ui.painter(), rect.center(), color);
    }

    pub fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let at = |[x, y]: [f32; 2]| centre + vec2(x - 8.0, y - 8.0) * 0.9;
        let points = |points: &[[f32; 2]]| points.iter().copied().map(at).collect();
        let stroke = Stroke::new(1.3, color);
        painter.extend(self.parts().iter().map(|part| match *part {
            Part::Line(line) => Shape::line(points(line), stroke),
            Part::Outline(line) => Shape::closed_line(points(line), stroke),
            Part::Solid(line) => Shape::convex_polygon(points(line), color, Stroke::NONE),
            Part::Ring(centre, radius) => Shape::circle_stroke(at(centre), radius, stroke),
            Part::Dot(centre, radius) => Shape::circle_filled(at(centre), radius, color),
        }));
    }

    #[rustfmt::skip]
    fn parts(self) -> &'static [Part] {
        use Part::*;
        match self {
            Self::Add => &[Line(&[[8., 3.], [8., 13.]]), Line(&[[3., 8.], [13., 8.]])],
            Self::Close => &[Line(&[[4., 4.], [12., 12.]]), Line(&[[12., 4.], [4., 12.]])],
            Self::Delete => &[Line(&[[2., 4.5], [14., 4.5]]), Line(&[[6., 4.5], [6., 2.], [10., 2.], [10., 4.5]]), Line(&[[3.7, 4.5], [4.5, 14.], [11.5, 14.], [12.3, 4.5]])],
            Self::Duplicate => &[Outline(&[[5.5, 5.5], [14., 5.5], [14., 14.], [5.5, 14.]]), Line(&[[2., 11.], [2., 2.], [11., 2.]])],
            Self::Edit => &[Outline(&[[2.5, 13.5], [3., 10.3], [11., 2.3], [13.7, 5.], [5.7, 13.]]), Line(&[[9.2, 4.1], [11.9, 6.8]])],
            Self::Up => &[Line(&[[4., 10.], [8., 6.], [12., 10.]])],
            Self::Down => &[Line(&[[4., 6.], [8., 10.], [12., 6.]])],
            Self::Right => &[Line(&[[6., 4.], [10., 8.], [6., 12.]])],
            Self::More => &[Dot([3., 8.], 1.3), Dot([8., 8.], 1.3), Dot([13., 8.], 1.3)],
            Self::Link => &[Line(&[[6.5, 4.5], [3., 4.5], [1., 6.5], [1., 9.5], [3., 11.5], [6.5, 11.5]]), Line(&[[9.5, 4.5], [13., 4.5], [15., 6.5], [15., 9.5], [13., 11.5], [9.5, 11.5]]), Line(&[[5., 8.], [11., 8.]])],
            Self::Sort => &[Line(&[[2., 4.], [14., 4.]]), Line(&[[2., 8.], [10., 8.]]), Line(&[[2., 12.], [6., 12.]])],
            Self::Sum => &[Line(&[[12.5, 3.], [3.5, 3.]]), Line(&[[3.5, 3.], [8.5, 8.], [3.5, 13.]]), Line(&[[3.5, 13.], [12.5, 13.]])],
            Self::Fit => &[Line(&[[2., 3.], [2., 13.]]), Line(&[[14., 3.], [14., 13.]]), Line(&[[4.5, 8.], [11.5, 8.]])],
            Self::Reset => &[Line(&[[3., 6.], [5., 3.4], [8., 2.5], [11.5, 3.7], [13.5, 7.], [13., 10.5], [10.5, 13.], [7., 13.5], [4., 11.8]]), Line(&[[2.5, 2.], [2.8, 6.3], [7., 6.3]])],
            Self::Check => &[Line(&[[3., 8.5], [6.5, 12.], [13., 4.5]])],
            Self::Error => &[Ring([8., 8.], 5.5), Line(&[[5.6, 5.6], [10.4, 10.4]]), Line(&[[10.4, 5.6], [5.6, 10.4]])],
            Self::Warning => &[Outline(&[[8., 2.], [14.5, 13.5], [1.5, 13.5]]), Line(&[[8., 6.], [8., 9.7]]), Dot([8., 11.5], 0.8)],
            Self::Note => &[Ring([8., 8.], 5.5), Line(&[[8., 7.2], [8., 11.5]]), Dot([8., 5.], 0.9)],
            Self::Play => &[Solid(&[[4., 2.5], [13.5, 8.], [4., 13.5]])],
            Self::Pause => &[Solid(&[[3.5, 3.], [6.5, 3.], [6.5, 13.], [3.5, 13.]]), Solid(&[[9.5, 3.], [12.5, 3.], [12.5, 13.], [9.5, 13.]])],
            Self::Step => &[Solid(&[[3., 3.], [10.5, 8.], [3., 13.]]), Solid(&[[11., 3.], [13., 3.], [13., 13.], [11., 13.]])],
            Self::Expand => &[Line(&[[9., 2.5], [13.5, 2.5], [13.5, 7.]]), Line(&[[2.5, 9.], [2.5, 13.5], [7., 13.5]]), Line(&[[13., 3.], [9.5, 6.5]]), Line(&[[3., 13.], [6.5, 9.5]])],
            Self::Sliders => &[Line(&[[2., 5.], [14., 5.]]), Line(&[[2., 11.], [14., 11.]]), Dot([10.5, 5.], 2.2), Dot([5.5, 11.], 2.2)],
            Self::Probe => &[Ring([8., 8.], 4.0), Dot([8., 8.], 1.4), Line(&[[8., 1.], [8., 3.5]]), Line(&[[8., 12.5], [8., 15.]]), Line(&[[1., 8.], [3.5, 8.]]), Line(&[[12.5, 8.], [15., 8.]])],
            Self::Pin => &[Outline(&[[5.5, 2.], [10.5, 2.], [10.5, 7.], [12.5, 10.], [3.5, 10.], [5.5, 7.]]), Line(&[[8., 10.], [8., 15.]])],
            Self::Project => &[Outline(&[[1., 2.], [6., 2.], [6., 6.], [1., 6.]]), Outline(&[[1., 10.], [6., 10.], [6., 14.], [1., 14.]]), Outline(&[[10., 6.], [15., 6.], [15., 10.], [10., 10.]]), Line(&[[6., 4.], [10., 8.], [6., 12.]])],
            Self::Locked => &[Solid(&[[3.5, 7.5], [12.5, 7.5], [12.5, 14.], [3.5, 14.]]), Line(&[[5.5, 7.5], [5.5, 4.], [7., 2.5], [9., 2.5], [10.5, 4.], [10.5, 7.5]])],
            Self::Unlocked => &[Outline(&[[3.5, 7.5], [12.5, 7.5], [12.5, 14.], [3.5, 14.]]), Line(&[[5.5, 7.5], [5.5, 3.], [7., 1.5], [9., 1.5], [10.5, 3.], [10.5, 4.]])],
            Self::Export => &[Line(&[[8., 2.], [8., 10.]]), Line(&[[5., 7.], [8., 10.], [11., 7.]]), Line(&[[2.5, 10.5], [2.5, 13.5], [13.5, 13.5], [13.5, 10.5]])],
        }
    }
}
