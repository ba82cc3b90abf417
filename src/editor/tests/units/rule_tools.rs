//! Filling the grid, Tidy, completion and the templates, with no window.

use fuzzyforge::internal::analysis::grid::{Grid, Layout, Slice};
use fuzzyforge::internal::analysis::{Findings, spread};
use fuzzyforge::internal::engine::Engine;
use fuzzyforge::internal::formats::json::schema;
use fuzzyforge::internal::model::{
    Choice, Code, Defuzzifier, Implication, Range, Rule, SNorm, System, SystemType, TNorm,
};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Member;
use fuzzyforge::internal::sim::built_in;
use proptest::prelude::*;

use crate::editor::authoring::completion::complete;
use crate::editor::authoring::painting::{Content, Diagonal, Mirror};
use crate::editor::authoring::template::{Template, TemplateKind};
use crate::editor::authoring::tidy::Tidy;
use crate::editor::authoring::{conversion, painting};
use crate::editor::tests::fixtures::{fire_control, seeded, small_system as system};

fn layout(system: &System) -> Layout {
    Layout { output: 0, across: 0, down: Some(1), fixed: vec![None; system.inputs.len()] }
}

fn grid(system: &System) -> Grid {
    Grid::of(system, Engine::new(system).rules(), &layout(system))
}

/// The cells, row by row, with a dot for an empty one.
fn picture(system: &System) -> String {
    let table = grid(system).table(system, &layout(system));
    let cell = |text: &String| if text.is_empty() { ".".into() } else { text.clone() };
    table[1..].iter().map(|row| row[1..].iter().map(cell).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join(" / ")
}

fn assign(system: &mut System, cells: &[((usize, usize), Content)]) {
    painting::assign(&grid(system), system, &layout(system), cells).unwrap().apply(system);
}

fn paste(system: &mut System, text: &str) -> Result<String, String> {
    let cells = painting::read_table(&grid(system), system, &layout(system), text, (1, 1))?;
    assign(system, &cells);
    Ok(picture(system))
}

#[test]
fn a_diagonal_fill_is_the_textbooks_table_and_mirroring_completes_half_of_it() {
    let textbook = Template::new(TemplateKind::Pd).system();
    let mut system = System { rules: Default::default(), ..textbook.clone() };
    let cells = painting::diagonal(&grid(&system), &system.outputs[0], Diagonal::BottomRight);
    let mut half = system.clone();
    assign(&mut system, &cells);
    assert_eq!(picture(&system), picture(&textbook));
    assign(&mut half, &cells[..25]);
    let mirrored = painting::mirrored(&grid(&half), &half.outputs[0], Mirror::Centre);
    assign(&mut half, &mirrored);
    assert_eq!((mirrored.len(), picture(&half)), (24, picture(&textbook)));

    let mut small = self::system(2, &[]);
    let cells = painting::diagonal(&grid(&small), &small.outputs[0], Diagonal::TopRight);
    assign(&mut small, &cells);
    assert_eq!(picture(&small), "Mid High High / Low Mid High / Low Low Mid");
}

#[test]
fn a_table_is_pasted_however_it_was_saved() {
    for text in [
        "Low\tMid\tHigh\r\nLow\t\tHigh\r\nlow\tLow\tMid\r\n",
        "\tLow\tMid\tHigh\nLow\tLow\tMid\tHigh\nMid\tLow\t\tHigh\nHigh\tLow\tLow\tMid",
        "\u{feff}B \\ A;High;Mid;Low\nHigh;Mid;Low;Low\nMid;High;;Low\nLow;\"High\";Mid;Low",
        "A/B,Low,Mid,High\nLow,Low,Low,Low\nMid,Mid,,Low\nHigh,High,High,Mid",
        "| B \\ A | Low | Mid | High |\n|---|---|---|---|\n| Low | Low | Mid | High |\n| Mid | Low | - | High |\n| High | Low | Low | Mid |",
        "     Low Mid High\nLow  Low Mid High\nMid  Low -   High\nHigh Low Low Mid",
    ] {
        assert_eq!(paste(&mut system(2, &[]), text).unwrap(), "Low Mid High / Low . High / Low Low Mid", "{text}");
    }
    assert_eq!(paste(&mut system(2, &[]), "Low\tHigh").unwrap(), ". . . / . Low High / . . .");
    for (text, cause) in [
        ("Low\tMid\nLow\tHihg", "row 2, column 2: Y has no set \"Hihg\"; did you mean \"High\"?"),
        ("Low Low Low Low Low", "the table has 5 columns, and the grid has 3"),
        ("0,5", "row 1, column 1: a number needs a Takagi-Sugeno system; choose that method in the Variables tab"),
        (" \n", "there is no table in the clipboard"),
    ] {
        assert_eq!(paste(&mut system(2, &[]), text).unwrap_err(), cause);
    }
}

#[test]
fn a_number_in_a_cell_is_a_constant_that_goes_when_no_rule_needs_it() {
    let mut system = system(2, &[]);
    conversion::conversion(&system, SystemType::TakagiSugeno).apply(&mut system);
    assert_eq!(paste(&mut system, "2,5\t10\n-1\t2.5").unwrap(), ". . . / . 2.5 High / . -1 2.5");
    assert_eq!(Engine::new(&system).trace(&[5.0, 10.0]).unwrap().outputs(), [-1.0]);
    assign(&mut system, &[((1, 2), Content::Constant(7.0)), ((1, 1), Content::Empty)]);
    assert!(system.outputs[0].sets.iter().map(|set| &set.name).eq(["Low", "Mid", "High", "C2_5", "C7"]));
}

fn tidied(system: &System, brackets: bool) -> System {
    let mut after = system.clone();
    Tidy::of(system, &Engine::new(system), brackets).edit().apply(&mut after);
    after
}

fn texts(system: &System) -> Vec<&str> {
    system.rules.iter().map(Rule::text).collect()
}

#[test]
fn tidy_joins_by_or_under_the_maximum_and_drops_a_condition_under_a_sum() {
    let rules = ["Low", "Mid", "High"].map(|set| format!("IF A IS Low AND B IS {set} THEN Y IS Low"));
    let lone = ["IF A IS Mid THEN Y IS High", "if a is high then y is high", "IF B IS Low THEN Y IS High WITH 0.5"];
    let mut system = system(2, &[&rules.each_ref().map(String::as_str)[..], &lone].concat());
    system.rules.make_mut()[1].about.note = "why".into();
    let joined = tidied(&system, true);
    let expected = [
        "IF A IS Low AND (B IS Low OR B IS Mid OR B IS High) THEN Y IS Low",
        "IF A IS Mid OR a IS high THEN Y IS High",
        lone[2],
    ];
    assert_eq!((texts(&joined), joined.rules[0].about.note.as_str()), (expected.to_vec(), "why"));
    let plain = tidied(&system, false);
    assert_eq!((plain.rules.len(), schema::version(&plain)), (5, schema::UNREAL));

    system.settings.defuzzifier = Defuzzifier::WeightedAverage;
    assert_eq!(tidied(&system, true), system);
    system.settings.and = TNorm::Product;
    assert_eq!(texts(&tidied(&system, true))[..2], ["IF A IS Low THEN Y IS Low", lone[0]]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_text_is_read_as_cells_of_the_grid_or_refused(text in "((Low|Mid|A|B|1|ö|)[\t,;| /\n-]){0,18}", has_rows: bool) {
        let system = system(2, &[]);
        let layout = Layout { down: has_rows.then_some(1), ..layout(&system) };
        let grid = Grid::of(&system, Engine::new(&system).rules(), &layout);
        for ((column, row), _) in painting::read_table(&grid, &system, &layout, &text, (2, 0)).unwrap_or_default() {
            prop_assert!(column < grid.columns && row < grid.rows);
        }
    }

    #[test]
    fn tidy_never_changes_a_result(
        rules in prop::collection::vec(([0..4usize, 0..4usize, 0..5usize], 0..2usize, 0..8usize), 5..40),
        and in prop::sample::select(vec![TNorm::Product, TNorm::Product, TNorm::Minimum, TNorm::EinsteinProduct]),
        or in prop::sample::select(vec![SNorm::Maximum, SNorm::Maximum, SNorm::ProbabilisticSum]),
        aggregation in prop::sample::select(vec![SNorm::Maximum, SNorm::Maximum, SNorm::BoundedSum]),
        implication in prop::sample::select(Implication::ALL),
        defuzzifier in prop::sample::select(Defuzzifier::ALL),
    ) {
        let text = |(sets, concluded, flavour): &([usize; 3], usize, usize)| {
            let names = ["Low", "Mid", "High", "NOT Low"];
            let clauses = ["A", "B", "C"].iter().zip(sets).filter_map(|(input, &set)| Some(format!("{input} IS {}", names.get(set)?)));
            let condition = clauses.collect::<Vec<_>>().join(if *flavour == 0 { " OR " } else { " AND " });
            format!("IF {condition} THEN Y IS {}{}", names[2 * concluded], if *flavour == 1 { " WITH 0.5" } else { "" })
        };
        let mut system = system(3, &[]);
        system.rules = rules.iter().map(text).map(Rule::new).collect();
        let settings = &mut system.settings;
        (settings.and, settings.or, settings.aggregation) = (and, or, aggregation);
        (settings.implication, settings.defuzzifier) = (implication, defuzzifier);
        let (before, after) = (Engine::new(&system), Engine::new(&tidied(&system, true)));
        prop_assert!(!after.is_partial());
        for point in spread(&[Range::new(0.0, 10.0); 3]).take(20) {
            let [old, new] = [&before, &after].map(|engine| engine.trace(&point).unwrap().outputs()[0]);
            prop_assert!((old - new).abs() < 1e-9, "{old} became {new} at {point:?}");
        }
    }
}

const BESIDE: [&str; 7] = [
    "IF A IS Low OR B IS Low THEN Y IS Low",
    "IF A IS Low AND B IS NOT Low THEN Y IS Low",
    "IF A IS Low THEN Y IS Low",
    "IF A IS Low AND B IS Low THEN Y IS VERY Low",
    "IF A IS Low AND B IS Low THEN Y IS Low AND Y IS Mid",
    "IF A IS Low AND B IS Lwo THEN Y IS Low",
    "IF A IS Low AND B IS Low THEN Y IS Low",
];

#[test]
fn painting_and_filling_touch_only_the_rules_in_cells() {
    let others = [
        "IF A IS Low AND B IS Low AND C IS Low THEN Y IS Low",
        "if b is low and a is low then Y is low with 0.5",
        "IF A IS Low AND B IS Low THEN Y IS Mid",
    ];
    let mut system = system(3, &[&BESIDE[..], &others].concat());
    system.rules.make_mut()[6].enabled = false;
    let (untouchable, first) = (system.rules[..8].to_vec(), grid(&system));
    assert_eq!(first.beside, [0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(first.elsewhere, [(7, Slice::of(&[None, None, Some(0)]))]);
    assert!(first.conflicts((0, 0)) && first.empty_count() == 4);
    assert_eq!([(2, 0), (0, 2), (1, 1)].map(|cell| first.cover(cell)), [Some(0), Some(0), None]);

    painting::assign(
        &first,
        &system,
        &layout(&system),
        &[(0, 0), (2, 1), (2, 1), (3, 0)].map(|cell| (cell, Content::Set(2))),
    )
    .unwrap()
    .apply(&mut system);
    let painted: Vec<&str> = system.rules[8..].iter().map(|rule| rule.text()).collect();
    assert_eq!(
        painted,
        ["if b is low and a is low then Y is High with 0.5", "IF A IS High AND B IS Mid THEN Y IS High"]
    );

    painting::fill(&grid(&system), &system, &layout(&system), 1).unwrap().apply(&mut system);
    let full = grid(&system);
    assert_eq!((full.empty_count(), full.entries((0, 0)), system.rules.len()), (0, &[(8, 2)][..], 13));
    assert_eq!(painting::fill(&full, &system, &layout(&system), 0), None);

    let all: Vec<_> = (0..9).map(|cell| ((cell % 3, cell / 3), Content::Empty)).collect();
    painting::assign(&full, &system, &layout(&system), &all).unwrap().apply(&mut system);
    assert_eq!(system.rules[..], untouchable);
}

#[test]
fn completion_follows_the_grammar() {
    let system = fire_control();
    let words =
        |text: &str| Vec::from_iter(complete(&system, text, text.len()).into_iter().map(|it| it.words)).join(" ");
    assert_eq!(words(""), "IF");
    assert_eq!(words("IF "), "AimError ThreatPriority WeaponHeat");
    assert_eq!(words("IF heat"), "WeaponHeat");
    assert_eq!(words("IF WeaponHeat "), "IS");
    assert_eq!(words("IF WeaponHeat IS "), "Safe Hot NOT");
    assert_eq!(words("IF WeaponHeat IS NOT h"), "Hot");
    assert_eq!(words("IF (WeaponHeat IS Hot) "), "THEN AND OR");
    assert_eq!(words("IF WeaponHeat IS Hot THEN "), "FireAuthorization");
}

#[test]
fn the_untuned_example_is_the_template() {
    let template = Template { set_count: 5, ..Template::new(TemplateKind::Pd) }.system();
    let example = built_in::find("FuzzyPD").unwrap().system();
    assert!(
        example.inputs == template.inputs && example.outputs == template.outputs && example.rules == template.rules
    );
}

/// The findings on actions that never win, each led by its place.
fn never_winning(system: &System) -> Vec<String> {
    let findings = Findings::of(&Member::new("", system.clone()), &Progress::default()).diagnostics;
    findings.iter().filter(|each| each.code == Code::NeverWins).map(|each| each.located(system)).collect()
}

#[test]
fn a_contender_that_never_wins_is_found_and_one_that_wins_narrowly_is_not() {
    let mut template = Template::new(TemplateKind::Decision);
    (0..4).for_each(|_| template.add(fuzzyforge::internal::model::Side::Input));
    let mut system = template.system();
    system.rules.make_mut().retain(|rule| !rule.is_in("Flee"));
    system.rules.make_mut().push(Rule::new("IF Health IS ANY Low THEN Flee IS Low WITH 0.05"));
    let [message] = &never_winning(&system)[..] else { panic!("expected one finding") };
    assert!(message.starts_with("Flee never wins Action (proved); at best it is 0.1"), "{message}");

    let narrow =
        "Health IS VERY VERY Low AND Input IS VERY VERY High AND Input2 IS VERY VERY Low AND Input3 IS VERY VERY High";
    system.rules.make_mut().push(Rule::new(format!("IF VERY (VERY ({narrow} AND Input4 IS Low)) THEN Flee IS High")));
    assert_eq!(never_winning(&system), [""; 0]);
}

#[test]
fn an_action_with_no_rule_never_wins() {
    let mut system = Template::new(TemplateKind::Decision).system();
    system.rules.make_mut().retain(|rule| !rule.is_in("Patrol"));
    let [message] = &never_winning(&system)[..] else { panic!("expected one finding") };
    assert!(message.contains("Patrol never wins Action") && message.ends_with("no rule gave it a value"), "{message}");
}
