//! Every figure of awkward systems, checked for text that is clipped or that overlaps.

use resvg::usvg::{Group, Node, Text};

use super::*;
use crate::runtime::model::{Decision, Function, Kind, Range, Rule, Set, Shape, System};
use crate::runtime::testing::{chain, fire_control, small_system};
use crate::tools::progress::Progress;

fn texts<'a>(group: &'a Group, found: &mut Vec<&'a Text>) {
    for node in group.children() {
        match node {
            Node::Group(inner) => texts(inner, found),
            Node::Text(text) => found.push(text),
            _ => {}
        }
    }
}

/// What is wrong with a figure's text, as the renderer lays it out.
fn faults(figure: &Figure) -> Vec<String> {
    let (tree, mut all, mut faults) = (figure.tree(), Vec::new(), Vec::new());
    texts(tree.root(), &mut all);
    let words = |text: &Text| text.chunks()[0].text().to_owned();
    // The upright box around slanted text is mostly empty.
    let is_slanted = |text: &Text| (text.abs_transform().sx * text.abs_transform().kx).abs() > 0.01;
    for (index, text) in all.iter().enumerate() {
        let (own, size) = (text.abs_stroke_bounding_box(), tree.size());
        if own.left() < 0.0 || own.top() < 0.0 || own.right() > size.width() || own.bottom() > size.height() {
            faults.push(format!("{}: {} is clipped", figure.title(), words(text)));
        }
        let earlier = all[..index].iter().filter(|other| !is_slanted(text) && !is_slanted(other));
        let overlapped = earlier.filter(|other| own.intersect(&other.abs_stroke_bounding_box()).is_some());
        faults.extend(overlapped.map(|other| format!("{}: {} overlaps {}", figure.title(), words(text), words(other))));
    }
    faults
}

/// A system whose variables all have this range, long names and many sets, and whose output is in a decision.
fn crowded(inputs: usize, range: Range) -> System {
    let mut system = small_system(inputs, &[]);
    for variable in system.inputs.iter_mut().chain(&mut system.outputs) {
        let set = |index: i32| {
            let corners = [-1, 0, 1].map(|side| range.at(f64::from(index + side) / 13.0));
            Set::new(format!("Somewhat_higher_than_usual_{index}"), Shape::new(Kind::Triangle, &corners))
        };
        variable.name = format!("Concentration_of_dissolved_oxygen_in_the_second_basin_{}", variable.name);
        (variable.range, variable.default, variable.unit) = (range, range.at(0.4), "µg/m³".into());
        variable.sets = (0..14).map(set).collect();
    }
    let rule = |index: usize| {
        let clauses = system.inputs.iter().map(|input| format!("{} IS {}", input.name, input.sets[index].name));
        let output = &system.outputs[0];
        Rule::new(format!(
            "IF {} THEN {} IS {}",
            Vec::from_iter(clauses).join(" OR "),
            output.name,
            output.sets[index].name
        ))
    };
    let rules: Vec<Rule> = (0..11).map(rule).collect();
    system.rules.make_mut().extend(rules);
    system.decisions.push(Decision::new("Choice", vec![system.outputs[0].name.clone()]));
    system
}

#[test]
fn no_text_is_clipped_or_overlaps() {
    let mut broken = small_system(2, &["IF A IS Low THEN Y IS Mid", "IF nonsense"]);
    (broken.inputs[1].range, broken.inputs[0].sets[1].function) = (Range::new(5.0, 5.0), Shape::missing().into());
    broken.outputs[0].sets[0].function = Function::constant(1e9);
    let ranges =
        [(1, 0.0001, 0.0005), (2, 2e6, 9e6), (6, -100_000.5, -100_000.1), (2, -1e100, 1e100), (2, 1e-300, 3e-300)];
    let crowded = ranges.map(|(inputs, min, max)| crowded(inputs, Range::new(min, max)));
    let (mut found, mut count) = (Vec::new(), 0);
    for system in crowded.into_iter().chain([fire_control(), small_system(1, &[]), broken]) {
        let (chain, ends) = (chain(&system), Vec::from_iter(system.inputs.iter().map(|input| input.range.at(0.7))));
        for subject in Subject::all(&chain) {
            found.extend(faults(&Figure::draw(&chain, subject, Some(&ends), &Progress::default()).unwrap()));
            count += 1;
        }
    }
    assert_eq!(found, [""; 0]);
    assert!(count > 60);
}

#[test]
fn the_check_finds_text_that_overlaps_or_is_clipped() {
    let mut canvas = canvas::Canvas::default();
    for x in [20.0, 25.0, 95.0] {
        canvas.text([x, 10.0], canvas::Anchor::Start, canvas::SMALL, canvas::INK, "Word");
    }
    assert_eq!(
        faults(&canvas.finish("Test".into(), 100.0, 20.0)),
        ["Test: Word overlaps Word", "Test: Word is clipped"]
    );
}

#[test]
fn what_cannot_be_drawn_is_an_error() {
    let (empty, sound, progress) = (chain(&System::default()), chain(&fire_control()), Progress::default());
    let surface = *Subject::all(&sound).last().unwrap();
    for subject in [Subject::AllVariables, Subject::Rules { member: 0 }, Subject::Rules { member: 1 }, surface] {
        assert!(matches!(Figure::draw(&empty, subject, None, &progress), Err(FigureError::Undrawable(_))));
    }
    assert!(Figure::draw(&sound, surface, Some(&[1.0]), &progress).is_err());
    progress.cancel();
    assert_eq!(Figure::draw(&sound, surface, None, &progress), Err(FigureError::Cancelled));
}

#[test]
fn text_has_no_markup_and_nothing_that_xml_forbids() {
    assert_eq!(xml_text("<é>&\"'\0\n\u{fffe}\u{ffff}."), "&#60;é&#62;&#38;&#34;&#39;    .");
    assert!(font::is_embedded("éЖμ×⁻⁶−…") && !font::is_embedded("水"));
}
