//! The form in which a requirement is changed.

use egui::Ui;
use fuzzyforge::internal::analysis::surface::Quantity;
use fuzzyforge::internal::model::{Claim, Edit, Ends, Extent, Range, Requirement, Side, System, Variable, name};
use fuzzyforge::internal::project::Chain;

use super::controls::quantities;
use crate::editor::authoring::requirement::proposal;
use crate::editor::session::document::Gesture;
use crate::editor::ui::panels::Scene;
use crate::editor::ui::view::ViewRequest;
use crate::editor::ui::widgets::{Change, Icon, Number, dropdown, icon_button, layout, one_of, text_field};

/// What can be claimed of an output.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    AtMost,
    AtLeast,
    Between,
    Trend { rises: bool },
}

impl Form {
    const ALL: [Self; 5] =
        [Self::AtMost, Self::AtLeast, Self::Between, Self::Trend { rises: true }, Self::Trend { rises: false }];

    fn caption(self) -> &'static str {
        match self {
            Self::AtMost => "is at most",
            Self::AtLeast => "is at least",
            Self::Between => "is between",
            Self::Trend { rises: true } => "never falls",
            Self::Trend { rises: false } => "never rises",
        }
    }
}

pub fn show(ui: &mut Ui, index: usize, requirement: &Requirement, scene: &mut Scene<'_>) {
    let (chain, mut changed) = (scene.document.chain(), requirement.clone());
    ui.separator();
    let mut gesture = region(ui, chain.interface(), &mut changed.region);
    subject(ui, chain, &mut changed, scene.document.probe.shown());
    gesture = gesture.or(match &mut changed.claim {
        Claim::Winner { decision, contender, wins } => {
            winner(ui, chain, decision, contender, wins);
            None
        }
        Claim::Unreadable { .. } => None,
        claim => of_output(ui, chain.interface(), claim),
    });
    if let Some(note) = text_field(ui, "Requirement note", &requirement.note, "Why it matters", 1) {
        gesture = note.store(&mut changed.note);
    }
    // A trend can only be seen along its own input.
    let rising = |it: &Requirement| if let Claim::Trend { input, .. } = &it.claim { Some(input.clone()) } else { None };
    if changed.subject() != requirement.subject() || rising(&changed) != rising(requirement) {
        scene.out.request(ViewRequest::ShowRequirement { index, is_edited: false });
    }
    if changed != *requirement {
        scene.out.edit_during(
            gesture,
            format!("Change requirement {}", index + 1),
            Edit::ReplaceRequirement(index, changed),
        );
    }
}

/// The inputs that are held to a part of their range.
fn region(ui: &mut Ui, system: &System, region: &mut Vec<(String, Extent)>) -> Option<Gesture> {
    let mut gesture = None;
    region.retain_mut(|(named, extent)| {
        let input = system.inputs.iter().find(|input| input.answers_to(named));
        let (title, mut is_kept) = (input.map_or(named.clone(), Variable::caption), true);
        layout::labelled(ui, &title, |ui| {
            is_kept = !icon_button(ui, Icon::Close, &format!("Let {title} take any value")).clicked()
        });
        match input {
            Some(input) if input.is_discrete() => choices(ui, input, extent),
            Some(input) => gesture = gesture.or(ui.push_id(&input.name, |ui| numbers(ui, input, extent)).inner),
            None => {}
        }
        is_kept
    });
    let free =
        Vec::from_iter(system.inputs.iter().filter(|input| !region.iter().any(|(named, _)| input.answers_to(named))));
    if !free.is_empty() {
        let caption = if region.is_empty() { "Only where…" } else { "And where…" };
        dropdown(ui, "Add a condition", caption, Some(ui.available_width()), |ui| {
            for input in free.into_iter().filter(|input| ui.selectable_label(false, input.title()).clicked()) {
                let first =
                    input.sets.first().filter(|_| input.is_discrete()).map(|set| Extent::Named(vec![set.name.clone()]));
                region.push((input.name.clone(), first.unwrap_or(Extent::Between(Ends::default()))));
            }
        });
    }
    gesture
}

/// A toggle for each value of a yes/no or category input. The last one that is on stays on.
fn choices(ui: &mut Ui, input: &Variable, extent: &mut Extent) {
    let chosen = extent.choices(input);
    ui.horizontal_wrapped(|ui| {
        for (index, set) in input.sets.iter().enumerate() {
            let toggle = ui.checkbox(&mut chosen.contains(&index), set.title());
            if toggle.accessible_name(format!("{} is {}", input.title(), set.title())).clicked() && chosen != [index] {
                let toggled = (0..input.sets.len()).filter(|own| chosen.contains(own) != (*own == index));
                *extent = Extent::of_choices(input, toggled);
            }
        }
    });
}

/// The two ends of an input's extent. One that is at its range's end is left out, so that it follows the range.
fn numbers(ui: &mut Ui, input: &Variable, extent: &mut Extent) -> Option<Gesture> {
    let whole = input.range.or_drawable();
    let shown = match *extent {
        Extent::Between(Ends { min, max }) => Range::new(min.unwrap_or(whole.min), max.unwrap_or(whole.max)),
        _ => extent.number().map_or(whole, |value| Range::new(value, value)),
    };
    let change = two_ends(ui, input.title(), shown, whole)?;
    let as_extent = |Range { min, max }| match min == max {
        true => Extent::Value(min),
        false => Extent::Between(Ends {
            min: Some(min).filter(|&it| it != whole.min),
            max: Some(max).filter(|&it| it != whole.max),
        }),
    };
    change.map(as_extent).store(extent)
}

/// Two fields for the ends of a range, which push each other along.
pub fn two_ends(ui: &mut Ui, title: &str, Range { min, max }: Range, scale: Range) -> Option<Change<Range>> {
    let fields = ui.horizontal(|ui| {
        let width = (ui.available_width() - 26.0) / 2.0;
        let least = Number::new(&format!("Least {title}"), min, scale).width(width).show(ui);
        ui.weak("to");
        let most = Number::new(&format!("Most {title}"), max, scale).width(width).show(ui);
        let least = least.map(|change| change.map(|min| Range::new(min, max.max(min))));
        least.or(most.map(|change| change.map(|max| Range::new(min.min(max), max))))
    });
    fields.inner
}

/// The output or the decision that the requirement is about. Another one starts from what it does now.
fn subject(ui: &mut Ui, chain: &Chain, requirement: &mut Requirement, probed: &[f64]) {
    let current = super::subject_of(chain, requirement);
    let offered = Vec::from_iter(quantities(chain).into_iter().filter(|(it, _)| !matches!(it, Quantity::Width(_))));
    let caption = |quantity| {
        offered.iter().find(|(own, _)| Some(*own) == quantity).map_or("Choose an output", |(_, title)| title)
    };
    let choices = offered.iter().map(|(quantity, _)| Some(*quantity));
    ui.add_space(2.0);
    if let Some(Some(quantity)) = one_of(ui, "What is required", current, choices, ui.available_width(), caption) {
        requirement.claim = proposal(chain, quantity, requirement.region.clone(), probed).claim;
    }
}

fn winner(ui: &mut Ui, chain: &Chain, decision: &str, contender: &mut String, wins: &mut bool) {
    let caption = |wins| if wins { "is always won by" } else { "is never won by" };
    *wins = one_of(ui, "Kind of requirement", *wins, [true, false], ui.available_width(), caption).unwrap_or(*wins);
    let decision = chain.decisions().iter().find(|it| name::same(&it.name, decision));
    let shown = decision.and_then(|it| it.find(contender)).map_or(contender.clone(), |it| it.label.clone());
    dropdown(ui, "Contender", shown, Some(ui.available_width()), |ui| {
        for each in decision.iter().flat_map(|decision| &decision.contenders) {
            ui.selectable_value(contender, each.name.clone(), &each.label);
        }
    });
}

fn of_output(ui: &mut Ui, system: &System, claim: &mut Claim) -> Option<Gesture> {
    let (output, form, known) = match claim {
        Claim::Within { output, ends: ends @ Ends { min: None, .. } } => (output.clone(), Form::AtMost, *ends),
        Claim::Within { output, ends: ends @ Ends { max: None, .. } } => (output.clone(), Form::AtLeast, *ends),
        Claim::Within { output, ends } => (output.clone(), Form::Between, *ends),
        Claim::Trend { output, rises, .. } => (output.clone(), Form::Trend { rises: *rises }, Ends::default()),
        Claim::Winner { .. } | Claim::Unreadable { .. } => return None,
    };
    let variable = system.outputs.iter().find(|it| it.answers_to(&output))?;
    let (title, scale) = (variable.title(), variable.range.or_drawable());
    let (min, max) = (known.min.unwrap_or(scale.min), known.max.unwrap_or(scale.max));
    let within = |min, max| Claim::Within { output: output.clone(), ends: Ends { min, max } };
    match (one_of(ui, "Kind of requirement", form, Form::ALL, ui.available_width(), Form::caption), &mut *claim) {
        (None, _) => {}
        (Some(Form::AtMost), _) => *claim = within(None, Some(max)),
        (Some(Form::AtLeast), _) => *claim = within(Some(min), None),
        (Some(Form::Between), _) => *claim = within(Some(min), Some(max)),
        (Some(Form::Trend { rises: new }), Claim::Trend { rises, .. }) => *rises = new,
        (Some(Form::Trend { rises }), _) => {
            let input = system.names(Side::Input).next().unwrap_or_default().to_owned();
            *claim = Claim::Trend { output: output.clone(), input, rises, slack: 0.0 };
        }
    }
    match claim {
        Claim::Within { ends: ends @ Ends { min: Some(_), max: Some(_) }, .. } => {
            let shown = Range::new(ends.min?, ends.max?);
            two_ends(ui, title, shown, scale)?.map(|range| Ends::both(range.min, range.max)).store(ends)
        }
        Claim::Within { ends: Ends { min: Some(end), .. } | Ends { max: Some(end), .. }, .. } => {
            Number::new(&format!("Limit on {title}"), *end, scale).width(ui.available_width()).show(ui)?.store(end)
        }
        Claim::Trend { input, slack, .. } => {
            let name = format!("Slack of {title}");
            let field = Number::new(&name, *slack, scale).within(Range::new(0.0, f64::MAX));
            let change = layout::wide_row(ui, "by more than", 84.0, |ui| field.width(ui.available_width()).show(ui));
            let shown = system.inputs.iter().find(|it| it.answers_to(input)).map_or(input.as_str(), Variable::title);
            dropdown(ui, "Input that rises", format!("as {shown} rises"), Some(ui.available_width()), |ui| {
                system.inputs.iter().for_each(|each| drop(ui.selectable_value(input, each.name.clone(), each.title())));
            });
            change?.store(slack)
        }
        _ => None,
    }
}
