//! The manual's tutorial and guides, in a window that stays open while the user follows one.

use egui::text::LayoutJob;
use egui::{Align2, Context, TextFormat, Ui, vec2};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use super::theme::{self, Colors, colors};
use super::widgets::{layout, one_of, primary_button};

macro_rules! manual {
    ($($page:literal),+) => {
        [$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/", $page, ".md"))),+]
    };
}

const WIDTH: f32 = 256.0;
const GUIDES: [&str; 5] =
    manual!("tutorial", "guides/first-system", "guides/controller", "guides/enemy", "guides/spreadsheet");

/// The tutorial's window while it is open. It shows one section of one guide at a time.
#[derive(Default)]
pub struct Tutorial {
    guide: usize,
    page: usize,
}

/// A paragraph, or an item of a list with its number.
struct Block {
    number: Option<u64>,
    text: LayoutJob,
}

impl Tutorial {
    /// Draws the window, and says whether it is to stay open.
    pub fn show(&mut self, ctx: &Context) -> bool {
        let pages: Vec<&str> = GUIDES[self.guide].split("\n## ").collect();
        let mut is_open = true;
        let window = egui::Window::new("Tutorial")
            .open(&mut is_open)
            .resizable(false)
            .default_width(WIDTH)
            .pivot(Align2::RIGHT_BOTTOM);
        window.default_pos(ctx.content_rect().right_bottom() - vec2(4.0, 34.0)).show(ctx, |ui| {
            ui.set_width(WIDTH);
            let guide = one_of(ui, "Guide", self.guide, 0..GUIDES.len(), ui.available_width(), |it| title(GUIDES[it]));
            let area = egui::ScrollArea::vertical()
                .id_salt((self.guide, self.page))
                .max_height(ctx.content_rect().height() * 0.4);
            // The list of guides shows the title already.
            let (_, introduction) = pages[0].split_once('\n').unwrap_or_default();
            let text = if self.page == 0 { introduction.into() } else { format!("## {}", pages[self.page]) };
            area.show(ui, |ui| blocks(&text, colors(ui)).into_iter().for_each(|it| block(ui, it)));
            let (title, mut picked) = (|page: usize| if page == 0 { "Introduction" } else { title(pages[page]) }, None);
            let list =
                |ui: &mut Ui| picked = one_of(ui, "Section", self.page, 0..pages.len(), ui.available_width(), title);
            let mut is_next = false;
            layout::sides(ui, list, |ui| is_next = self.page + 1 < pages.len() && primary_button(ui, "Next").clicked());
            self.page = picked.unwrap_or(self.page + usize::from(is_next));
            if let Some(guide) = guide {
                *self = Self { guide, page: 0 };
            }
        });
        is_open
    }
}

fn title(markdown: &str) -> &str {
    markdown.lines().next().unwrap_or("").trim_start_matches("# ")
}

fn block(ui: &mut Ui, block: Block) {
    ui.horizontal_top(|ui| {
        if let Some(number) = block.number {
            ui.label(egui::RichText::new(format!("{number}.")).font(theme::NUMBER).weak());
        }
        ui.add(egui::Label::new(block.text).wrap().selectable(true));
    });
}

/// The paragraphs of some Markdown, with its headings, emphasis and code. Pictures are left out.
fn blocks(markdown: &str, colors: &Colors) -> Vec<Block> {
    let plain = TextFormat::simple(theme::BODY, colors.text);
    let (mut blocks, mut format, mut next_number) = (Vec::<Block>::new(), plain.clone(), None);
    let words = markdown.lines().filter(|line| !line.starts_with("![")).collect::<Vec<_>>().join("\n");
    for event in Parser::new(&words) {
        let mut begin = |number| blocks.push(Block { number, text: LayoutJob::default() });
        match event {
            Event::Start(Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. }) => {
                begin(None);
                format = TextFormat::simple(theme::HEADING, colors.strong);
            }
            Event::Start(Tag::CodeBlock(_)) => {
                begin(None);
                format = TextFormat::simple(theme::SMALL_NUMBER, colors.strong);
            }
            Event::Start(Tag::Paragraph) => begin(None),
            Event::Start(Tag::List(first)) => next_number = first,
            Event::Start(Tag::Item) => {
                begin(next_number);
                next_number = next_number.map(|number| number + 1);
            }
            Event::Start(Tag::Strong) => format.color = colors.accent,
            Event::End(TagEnd::Strong | TagEnd::Heading(_) | TagEnd::CodeBlock) => format = plain.clone(),
            Event::Text(text) => append(&mut blocks, text.trim_end_matches('\n'), format.clone()),
            Event::Code(text) => append(&mut blocks, &text, TextFormat::simple(theme::NUMBER, colors.strong)),
            _ => {}
        }
    }
    blocks
}

fn append(blocks: &mut [Block], text: &str, format: TextFormat) {
    blocks.last_mut().into_iter().for_each(|block| block.text.append(text, 0.0, format.clone()));
}
