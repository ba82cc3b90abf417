//! The pieces that the panels are built from.

mod axes;
mod button;
mod chart;
mod commit;
pub mod condition;
pub mod curves;
mod decimal_mark;
mod field;
pub mod formula;
mod gain;
mod icon;
pub mod layout;
pub mod map;
mod measure_table;
mod path;
pub mod rule_text;
mod sheet_choice;
pub mod table_rows;
mod thumbnail;
pub mod value_cells;

pub use axes::{Axes, ticks};
pub use button::{
    Named, choice, dropdown, dropdown_width, enabled_unless, hinted_icon_button, icon_button, icon_toggle,
    labelled_button, mixed_choice, one_of, optional_choice, primary_button, primary_pointer, segments, swatch_button,
    tab,
};
pub use chart::chart;
pub use decimal_mark::{decimal_mark, decimal_mark_question};
pub use field::{Change, Number, arrow_steps, entry, hinted_entry, name_field, text_field};
pub use gain::{gain_slider, slider_and_number};
pub use icon::Icon;
pub use measure_table::MeasureTable;
pub use path::run_path;
pub use sheet_choice::{sheet_choice, sheet_question, table_notes};
pub use thumbnail::Thumbnail;
