//! What must hold for any bytes.

use std::io::{Cursor, Write};
use std::sync::{Arc, LazyLock};

use fuzzyforge::Design;
use fuzzyforge::internal::codegen::{self, Approximation, Language};
use fuzzyforge::internal::control::Loop;
use fuzzyforge::internal::data::{self, Data, Log, ReadOptions, Sheet, TableFile, Variables};
use fuzzyforge::internal::identify::{Fit, LogColumns, ModelKind};
use fuzzyforge::internal::proof::{self, Effort};
use fuzzyforge::internal::rule_table::RuleTable;
use fuzzyforge::internal::engine::Engine;
use fuzzyforge::internal::formats::{self, Format, text};
use fuzzyforge::internal::link::{Answerer, Served};
use fuzzyforge::internal::model::formula::Formula;
use fuzzyforge::internal::model::rule::Rule;
use fuzzyforge::internal::model::{Bound, Diagnostic, Edit, Place, Range, Shape, Side, System};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::{Chain, Member, Project, Source};
use fuzzyforge::internal::sim::{BoundChain, Scenario, Setup, Timeline, load};

/// Each target's name and check.
pub const TARGETS: [(&str, fn(&[u8])); 16] = [
    ("rule", rule),
    ("formula", formula),
    ("json", |bytes| file(bytes, Format::Json)),
    ("fis", |bytes| file(bytes, Format::Fis)),
    ("fcl", |bytes| file(bytes, Format::Fcl)),
    ("fll", |bytes| file(bytes, Format::Fll)),
    ("type-2", type_2),
    ("table", table),
    ("project", project),
    ("plant", plant),
    ("link", link),
    ("design", design),
    ("workbook", workbook),
    ("sheet", sheet),
    ("transfer", |bytes| _ = Loop::new(text::decode(bytes), 1.0, Range::new(-10.0, 10.0)).proposals()),
    ("sets", sets),
];

/// The system that a rule, a formula or a table is tried on.
static HOST: LazyLock<System> = LazyLock::new(|| System::from_bytes(include_bytes!("host.json")).unwrap());

fn rule(bytes: &[u8]) {
    let rule = Rule::new(text::decode(bytes));
    if rule.errors().is_empty() {
        let printed = Rule::from(rule.syntax());
        assert_eq!(printed.errors(), [], "{}", printed.text());
        assert_eq!(printed.syntax().to_string(), printed.text());
        assert_eq!(rule.with_weight(0.25).syntax().weight, 0.25);
    }
    rule.with_weight(1.0);
    crate::labels::to_names(&HOST, rule.text());
    crate::completion::complete(&HOST, rule.text(), rule.text().floor_char_boundary(rule.text().len() / 2));

    let mut system = HOST.clone();
    system.rules.make_mut().push(rule);
    exercise(&system);
    rename_input(system);
}

fn formula(bytes: &[u8]) {
    let mut system = HOST.clone();
    system.outputs[1].sets[0].function = Shape::Formula(Formula::new(text::decode(bytes))).into();
    exercise(&system);
    rename_input(system);
}

fn file(bytes: &[u8], format: Format) {
    if let Some(loaded) = formats::read(bytes).ok().filter(|loaded| loaded.format == format) {
        show(&loaded.system, &loaded.remarks);
        exercise(&loaded.system);
    }
}

/// A file in any format, whose sets have lower curves.
fn type_2(bytes: &[u8]) {
    if let Some(loaded) = formats::read(bytes).ok().filter(|loaded| loaded.system.is_type_2()) {
        show(&loaded.system, &loaded.remarks);
        exercise(&loaded.system);
    }
}

/// Every system that the project names is the host, with its variables renamed in every other one.
fn project(bytes: &[u8]) {
    let Ok((project, _)) = Project::read(bytes) else { return };
    let mut other = HOST.clone();
    for (id, name) in [(Side::Input.at(0), "P"), (Side::Output.at(0), "Q"), (Side::Output.at(1), "R")] {
        Edit::RenameVariable(id, name.into()).apply(&mut other);
    }
    let members = [&*HOST, &other].into_iter().cycle().map(|system| Ok(Member::new("", system.clone())));
    let chain = Chain::of_project(&project, members.take(project.systems.len()).collect());
    let mut outputs = vec![0.0; chain.output_names().len()];
    let result = chain.evaluate(&chain.default_inputs(), &mut outputs, &mut chain.scratch());
    assert!(result.is_ok() || chain.is_partial());
    let saved = project.write();
    assert_eq!(Project::read(saved.as_bytes()).unwrap().0.write(), saved);
}

/// Runs the start of a plant's loop with the host as its controller.
fn plant(bytes: &[u8]) {
    const MAX_STEPS: usize = 30;
    let Ok(scenario) = Scenario::read(bytes) else { return };
    let saved = scenario.write();
    assert_eq!(Scenario::read(saved.as_bytes()).unwrap().write(), saved);
    let controller = BoundChain::whole(&Member::new("Host", HOST.clone()).into()).ok().map(Arc::new);
    let setup = Setup { constants: scenario.constants, controllers: Vec::from_iter(controller) };
    if setup.constants.world().written().is_some() && setup.start(1).length().is_some_and(|it| it <= MAX_STEPS) {
        Timeline::whole(&setup, 1, &Progress::default());
    }
}

/// Each line that does not end the connection gets one line of JSON back, from a design with a memory or without.
fn link(bytes: &[u8]) {
    static ORC: LazyLock<System> =
        LazyLock::new(|| System::from_bytes(include_bytes!("../../examples/link/Orc.json")).unwrap());
    for system in [&HOST, &ORC] {
        let (mut served, mut answerer) = ([Served::new("Host".into())], Answerer::default());
        assert!(served[0].offer(&Design::new(System::clone(system))));
        for line in bytes.split(|&byte| byte == b'\n') {
            answerer.text.clear();
            if answerer.answer(line, &served, 0.0).is_ok() {
                assert_eq!(answerer.text.iter().position(|&byte| byte == b'\n'), Some(answerer.text.len() - 1));
                assert!(serde_json::from_slice::<serde_json::Value>(&answerer.text).unwrap().is_object());
            }
        }
    }
}

/// Evaluates every row, and checks that the numbers come back from a table that we write.
fn table(bytes: &[u8]) {
    static CHAIN: LazyLock<Chain> = LazyLock::new(|| Member::new("Host", HOST.clone()).into());
    let (variables, options) = (Variables::of(&HOST), ReadOptions::default());
    if let Ok(read) = Data::read(bytes, &variables, &options) {
        assert!(read.inputs.iter().all(|value| value.is_finite()));
        let (mut copy, design, progress) = (Vec::new(), fuzzyforge::Design::of(&CHAIN), Progress::default());
        let file = TableFile::read(bytes, &progress).unwrap();
        data::write_results(&file, &options, &design, true, &mut data::Writer::new(&mut copy), &progress).unwrap();
        // Headings that had to be quoted or guarded may no longer match, but no number may change.
        let options = ReadOptions { decimal_mark: Some(data::DecimalMark::Point), ..options };
        if let Ok(again) = Data::read(&copy, &variables, &options) {
            assert_eq!(again.inputs, read.inputs);
        }
    }
}

/// A preset with a controller, decisions, requirements or a preview, taken through all that reads those.
fn design(bytes: &[u8]) {
    const STEPS: usize = 5;
    let Some(loaded) = formats::read(bytes).ok().filter(|loaded| loaded.format == Format::Json) else { return };
    exercise(&loaded.system);
    let chain: Chain = Member::new("Fuzzed", loaded.system.clone()).into();
    for judgement in proof::judge_all(&chain, Effort(20_000), &Progress::default()) {
        judgement.explanation(&chain);
    }
    let design = Design::of(&chain);
    if let Ok(code) = codegen::generate(&design, "brain", Language::C, Approximation::default(), |_| Ok(None)) {
        let inputs = Vec::from_iter(design.interface().inputs.iter().map(|input| input.default));
        code.program.update(&mut code.program.state(), 0.1, &inputs);
    }
    let Some(Ok(scenario)) = Scenario::of_design(&loaded.system) else { return };
    let mut setup = Setup::stock(scenario.constants);
    if load::assign_roles(&mut setup, &[Source::Unsaved("Fuzzed".into())], &[chain]).is_ok() {
        let mut state = setup.start(1);
        (0..STEPS).for_each(|_| state.step(&setup));
    }
}

/// An `.xls` as it is, or the parts of an `.xlsx` or an `.ods`, since a change to packed bytes only breaks a checksum.
/// Each part is a form feed, its name, a line break and its text.
fn workbook(bytes: &[u8]) {
    // The reader catches its crates' panics, and the fuzzer's own hook would end the run at one. Others still end it.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    if data::is_workbook(bytes) {
        return table(bytes);
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for part in bytes.split(|&byte| byte == b'\x0c').skip(1) {
        let (name, text) = part.split_at(part.iter().position(|&byte| byte == b'\n').unwrap_or(0));
        if archive.start_file(String::from_utf8_lossy(name), options).is_ok() {
            archive.write_all(text.trim_ascii_start()).unwrap();
        }
    }
    table(&archive.finish().unwrap().into_inner());
}

/// A table as cases to learn from, as rules, and as a plant's log.
fn sheet(bytes: &[u8]) {
    let (options, progress) = (ReadOptions::default(), Progress::default());
    let Ok(file) = TableFile::read(bytes, &progress) else { return };
    drop(Sheet::of(&file, &[], &options));
    if let Ok(rules) = RuleTable::read(&file, &options) {
        exercise(&rules.system);
    }
    let fit = |log: Log| Fit::of(&log, LogColumns::guess(&log)?, Some(ModelKind::FirstOrder), &progress);
    if let Ok(fit) = Log::read(bytes, &[], &options).and_then(fit) {
        fit.in_words();
        Loop::new(fit.plant(), fit.proposed_setpoint(), fit.proposed_drive()).proposals();
    }
}

/// Typed or pasted rows of sets, entered into the host's first input.
fn sets(bytes: &[u8]) {
    let (text, mut system) = (text::decode(bytes), HOST.clone());
    crate::set_rows::looks_like(&text);
    let rows = crate::set_rows::read(&text).ok();
    if let Some(edit) = rows.and_then(|rows| crate::set_rows::entering(&system, Side::Input.at(0), &rows)) {
        edit.apply(&mut system);
        exercise(&system);
    }
}

/// Compiles, evaluates in each way, and saves.
fn exercise(system: &System) {
    let engine = Engine::fuzzy_part(system);
    show(system, engine.diagnostics());

    let rows = [0.0, 0.37, 1.25]
        .map(|along| -> Vec<f64> { system.inputs.iter().map(|input| input.range.or_drawable().at(along)).collect() });
    let (mut scratch, mut batch) = (engine.scratch(), vec![0.0; rows.len() * system.outputs.len()]);
    engine.evaluate_batch(&rows.concat(), &mut batch, &mut scratch).unwrap();
    let mut singly = Vec::new();
    for row in &rows {
        let mut outputs = vec![0.0; system.outputs.len()];
        engine.evaluate(row, &mut outputs, &mut scratch).unwrap();
        singly.extend(outputs);
    }
    let same = |(a, b): (&f64, &f64)| a == b || a.is_nan() && b.is_nan();
    assert!(batch.iter().zip(&singly).all(same), "a batch gives {batch:?}, and rows give {singly:?}");
    engine.trace(&rows[1]).unwrap();

    let design = Design::new(system.clone());
    let mut state = design.state();
    for along in [0.0, 0.37, 1.0] {
        let inputs: Vec<f64> =
            design.interface().inputs.iter().map(|input| input.range.or_drawable().at(along)).collect();
        match design.trace(&state, 0.1, &inputs) {
            Ok(trace) => state = design.adopt(&design, &trace.state),
            Err(error) => drop(design.explain(error)),
        }
    }

    let saved = system.to_json();
    let mut back = System::from_bytes(saved.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{saved}"));
    // A system with no bands has nothing to reduce, and is saved in the lowest schema that holds the rest.
    if !system.is_type_2() {
        back.settings.reduction = system.settings.reduction;
    }
    // What is wrong with a broken shape is worded by the reader, so such a system is compared as text.
    let mut curves = system.sets().flat_map(|(.., set)| [Bound::Upper, Bound::Lower].map(|it| set.function.bound(it)));
    let is_broken = curves.any(|curve| matches!(curve.shape, Shape::Unreadable { .. }));
    assert!(back == *system || is_broken && back.to_json() == saved, "saving changes it:\n{system:#?}\n{back:#?}");
}

/// Does what a front end does with diagnostics: marks their places and applies a fix.
fn show(system: &System, diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        diagnostic.located(system);
        if let Place::Rule(index, Some(span)) = diagnostic.place {
            assert!(system.rules[index].text().get(span.start..span.end).is_some());
        }
    }
    if let Some(fix) = diagnostics.iter().find_map(|diagnostic| diagnostic.fixes.first()) {
        fix.edit.clone().apply(&mut system.clone());
    }
}

fn rename_input(mut system: System) {
    let was_sound = !Engine::new(&system).is_partial();
    Edit::RenameVariable(Side::Input.at(0), "Größe".into()).apply(&mut system);
    assert!(!was_sound || !Engine::new(&system).is_partial(), "renaming breaks it");
}
