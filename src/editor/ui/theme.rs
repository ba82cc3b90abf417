//! Colours, sizes and fonts, named for their role.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Theme, Ui, vec2,
};
use fuzzyforge::internal::figure::palette;
use fuzzyforge::internal::model::{Hue, Severity, Variable};

use crate::editor::session::settings;

/// The colours of one theme.
pub struct Colors {
    /// The background of side panels and bars.
    pub panel: Color32,
    /// The background of the work in the middle.
    pub canvas: Color32,
    /// The background of plots and cards.
    pub card: Color32,
    /// The background of buttons.
    pub control: Color32,
    /// The background of whatever can be typed into.
    pub field: Color32,
    /// The outline of buttons, fields and drop-downs.
    pub edge: Color32,
    pub hover: Color32,
    pub selected: Color32,
    pub border: Color32,
    pub grid: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// Okabe and Ito's hues, which colour-blind readers can tell apart, made legible as text.
    hues: fn(Hue) -> u32,
    /// How much more opaque a faint colour must be to show as well as it does on the dark theme.
    boost: f32,
}

pub const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

const DARK: Colors = Colors {
    panel: hex(0x17191e),
    canvas: hex(0x101216),
    card: hex(0x1a1d23),
    control: hex(0x2c313a),
    field: hex(0x0a0c0f),
    edge: hex(0x3a404c),
    hover: hex(0x383e4a),
    selected: hex(0x23344f),
    border: hex(0x2b2f38),
    grid: hex(0x262a32),
    strong: hex(0xf5f7fa),
    text: hex(0xd0d5de),
    weak: hex(0x8e96a4),
    accent: hex(0x6ca6ff),
    on_accent: hex(0x0b1422),
    good: hex(0x4fcf98),
    warning: hex(0xf2b94b),
    error: hex(0xff7b72),
    hues: |hue| match hue {
        Hue::Blue => 0x56b4e9,
        Hue::Orange => 0xf0a830,
        Hue::Green => 0x2fc79a,
        Hue::Pink => 0xe58fc0,
        Hue::Yellow => 0xe8dc55,
        Hue::Red => 0xf86f55,
        Hue::Violet => 0xa79dff,
        Hue::Grey => 0xb5bcc8,
    },
    boost: 1.0,
};

const LIGHT: Colors = Colors {
    panel: hex(0xf1f2f5),
    canvas: hex(0xf8f9fb),
    card: hex(0xffffff),
    control: hex(0xe4e7ec),
    field: hex(0xffffff),
    edge: hex(0xbcc3ce),
    hover: hex(0xd3d8e0),
    selected: hex(0xd7e5fc),
    border: hex(0xd6dae1),
    grid: hex(0xdde0e6),
    strong: hex(0x0e1116),
    text: hex(0x272c35),
    weak: hex(0x565e6c),
    accent: hex(0x1f63d6),
    on_accent: hex(0xffffff),
    good: hex(0x0b7d50),
    warning: hex(0xb45309),
    error: hex(0xc62f27),
    hues: palette::on_light,
    boost: 1.7,
};

/// The height of a button, a field or a line of a list.
pub const ROW: f32 = 24.0;
pub const RADIUS: u8 = 5;
/// The space inside a panel's edge.
pub const MARGIN: i8 = 10;

pub const BODY: FontId = FontId::proportional(13.0);
pub const SMALL: FontId = FontId::proportional(11.5);
pub const TINY: FontId = FontId::proportional(10.5);
pub const HEADING: FontId = FontId::proportional(16.0);
/// The font for numbers. Its digits have one width, so that they do not jitter as they change.
pub const NUMBER: FontId = FontId::monospace(12.0);
pub const SMALL_NUMBER: FontId = FontId::monospace(11.0);
pub const LARGE_NUMBER: FontId = FontId::monospace(18.0);

/// The colours in force.
pub fn colors(ui: &Ui) -> &'static Colors {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// The colours in force, for code that has a context but no `Ui`.
pub fn colors_of(ctx: &Context) -> &'static Colors {
    if ctx.theme() == Theme::Dark { &DARK } else { &LIGHT }
}

impl Colors {
    /// The shade of `hue` that suits this theme.
    pub fn hue(&self, hue: Hue) -> Color32 {
        hex((self.hues)(hue))
    }

    /// The colour of a variable's set at `index`, the same wherever the set appears.
    pub fn set(&self, variable: &Variable, index: usize) -> Color32 {
        self.hue(variable.hue(index))
    }

    /// The colour of the item at `index` among things that are not sets, such as a decision's actions.
    pub fn series(&self, index: usize) -> Color32 {
        self.hue(Hue::at(index))
    }

    /// `color` made faint. The same `opacity` looks about as strong in either theme.
    pub fn faint(&self, color: Color32, opacity: f32) -> Color32 {
        color.gamma_multiply((opacity * self.boost).min(1.0))
    }

    pub fn severity(&self, severity: Severity) -> Color32 {
        match severity {
            Severity::Error => self.error,
            Severity::Warning => self.warning,
            _ => self.weak,
        }
    }

    /// The colours of a message's icon and of the box behind it.
    pub fn tint(&self, severity: Severity) -> (Color32, Color32) {
        let color = if severity == Severity::Note { self.accent } else { self.severity(severity) };
        (color, self.canvas.lerp_to_gamma(color, 0.13))
    }

    pub fn outline(&self) -> Stroke {
        Stroke::new(1.0, self.border)
    }
}

/// Puts one of the themes in force.
pub fn choose(ctx: &Context, theme: settings::Theme) {
    ctx.set_theme(match theme {
        settings::Theme::Desktop => egui::ThemePreference::System,
        settings::Theme::Light => egui::ThemePreference::Light,
        settings::Theme::Dark => egui::ThemePreference::Dark,
    });
}

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert("Inter".into(), Arc::new(FontData::from_static(ttf_inter::REGULAR)));
    let proportional = fonts.families.entry(FontFamily::Proportional).or_default();
    proportional.insert(0, "Inter".into());
    proportional.push("Hack".into()); // For the symbols of logic.
    ctx.set_fonts(fonts);
    ctx.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
}

fn apply(style: &mut egui::Style, colors: &Colors) {
    style.text_styles.extend([
        (TextStyle::Body, BODY),
        (TextStyle::Button, BODY),
        (TextStyle::Small, SMALL),
        (TextStyle::Heading, HEADING),
        (TextStyle::Monospace, NUMBER),
    ]);
    style.drag_value_text_style = TextStyle::Monospace;
    style.interaction.selectable_labels = false;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 6.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.menu_margin = 6.into();
    spacing.window_margin = 16.into();
    (spacing.icon_width, spacing.icon_width_inner) = (15.0, 9.0);
    spacing.tooltip_width = 380.0;
    spacing.scroll = egui::style::ScrollStyle::thin();
    // A list that goes on out of sight should say so before the pointer comes near.
    (spacing.scroll.dormant_handle_opacity, spacing.scroll.foreground_color) = (0.3, true);
    (spacing.scroll.active_handle_opacity, spacing.scroll.interact_handle_opacity) = (0.4, 0.6);
    (spacing.scroll.floating_width, spacing.scroll.floating_allocated_width) = (3.0, 0.0);

    let visuals = &mut style.visuals;
    visuals.panel_fill = colors.panel;
    visuals.window_fill = colors.card;
    visuals.window_stroke = Stroke::new(1.0, colors.hover);
    visuals.extreme_bg_color = colors.card;
    visuals.text_edit_bg_color = Some(colors.field);
    visuals.faint_bg_color = colors.panel;
    visuals.weak_text_color = Some(colors.weak);
    visuals.hyperlink_color = colors.accent;
    visuals.warn_fg_color = colors.warning;
    visuals.error_fg_color = colors.error;
    visuals.selection.bg_fill = colors.selected.lerp_to_gamma(colors.accent, 0.15);
    visuals.selection.stroke = Stroke::new(1.0, colors.strong);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep the window repainting.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    for (widget, fill, text, border) in [
        (&mut widgets.noninteractive, colors.panel, colors.text, colors.outline()),
        (&mut widgets.inactive, colors.control, colors.text, Stroke::new(1.0, colors.edge)),
        (&mut widgets.hovered, colors.hover, colors.strong, Stroke::new(1.0, colors.edge)),
        (&mut widgets.active, colors.hover, colors.strong, Stroke::new(1.0, colors.accent)),
        (&mut widgets.open, colors.hover, colors.strong, Stroke::new(1.0, colors.edge)),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, border);
        widget.fg_stroke = Stroke::new(1.3, text);
        widget.corner_radius = CornerRadius::same(RADIUS - 1);
        widget.expansion = 0.0;
    }
}
