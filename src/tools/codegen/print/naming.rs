//! Names everything that a caller of the code can see.

use super::parts::{Choices, Constant, Field, FieldKind, Fields, NamedNumber, Parts};
use super::{Printer, Role};
use crate::runtime::model::name;
use crate::tools::codegen::program::{Domain, Port, Program};
use crate::tools::codegen::words::{Names, comment, pascal, snake};

/// An identifier that nothing else has.
pub fn claim(printer: &dyn Printer, names: &mut Names, role: Role, name: &str) -> String {
    let wanted = printer.name(role, name);
    let folded = printer.folded(&wanted);
    format!("{wanted}{}", &names.claim(&folded)[folded.len()..])
}

/// Parts that have only their names. The settings have no values yet.
pub fn public_names<'a>(program: &'a Program, printer: &dyn Printer, names: &mut Names) -> Parts<'a> {
    let mut constant = |name: &str, about: &str, value| Constant {
        name: claim(printer, names, Role::Constant, name),
        about: comment(about),
        value,
    };
    let counts =
        [("inputs", program.inputs.len()), ("outputs", program.outputs.len()), ("decisions", program.decisions.len())];
    let counts = counts
        .map(|(plural, count)| constant(plural, &format!("The number of {plural}, then the index of each"), count));
    let [inputs, outputs]: [Vec<Constant>; 2] =
        [("in", &program.inputs), ("out", &program.outputs)].map(|(prefix, ports)| {
            let each = ports.iter().enumerate();
            each.map(|(index, port)| constant(&format!("{prefix}_{}", snake(&port.name)), &port.about, index)).collect()
        });
    let decisions = program.decisions.iter().enumerate().map(|(index, decision)| {
        let about = format!("{}: {}", decision.name, name::list(decision.contenders.iter().map(|it| &it.1), "or"));
        constant(&format!("decision_{}", snake(&decision.name)), &about, index)
    });
    let decisions: Vec<Constant> = decisions.collect();
    let other_winners = program.labels.iter().enumerate().skip(program.outputs.len()).map(|(index, label)| {
        constant(&format!("winner_{}", snake(label)), &format!("{label}, which can win and is no output"), index)
    });
    let other_winners = other_winners.collect();

    let step = program.step.map(|_| ("step", "The time between updates that the controller was designed for"));
    let settings = program.settings.iter().map(|it| (it.name.as_str(), it.about.as_str())).chain(step);
    let settings = settings.map(|(name, about)| NamedNumber {
        name: claim(printer, names, Role::Constant, name),
        about: comment(about),
        value: None,
    });
    let settings = settings.collect();
    let choices = in_order_of_name(&program.inputs, |port| &port.name, |port| choices(port, printer, names));
    let mut own = Names::default();
    let memory = program.memory.iter().map(|it| NamedNumber {
        name: claim(printer, &mut own, Role::Remembered, &it.name),
        about: comment(&it.about),
        value: None,
    });
    let (tables, functions, body, locals, results, winners) = Default::default();
    Parts {
        program,
        fields: fields(program, printer, choices, &decisions),
        inputs,
        outputs,
        decisions,
        other_winners,
        counts,
        settings,
        memory: memory.collect(),
        reads_dt: false,
        tables,
        functions,
        body,
        locals,
        results,
        winners,
        self_test: None,
    }
}

/// Makes something of each item, going in the order of their names, and gives those in the items' order.
///
/// Of two names that come out alike, the same one is then numbered however the author orders them.
fn in_order_of_name<T, R>(items: &[T], name: impl Fn(&T) -> &String, mut make: impl FnMut(&T) -> R) -> Vec<R> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| name(&items[index]));
    let mut made: Vec<(usize, R)> = order.into_iter().map(|index| (index, make(&items[index]))).collect();
    made.sort_by_key(|(index, _)| *index);
    made.into_iter().map(|(_, it)| it).collect()
}

/// What kind of field an input has, with the names of its choices.
fn choices(port: &Port, printer: &dyn Printer, names: &mut Names) -> FieldKind {
    let (stem, no_and_yes) = (snake(&port.name), ["No", "Yes"].map(String::from));
    let (all, kind): (&[String], fn(Choices) -> FieldKind) = match &port.domain {
        Domain::Number => return FieldKind::Number,
        Domain::YesNo => (&no_and_yes, FieldKind::YesNo),
        Domain::Category(all) => (all, FieldKind::Category),
    };
    let mut variants = Names::default();
    variants.reserve(&printer.folded("Self"));
    let named = |choice: &String| {
        let (constant, variant) = (format!("{stem}_is_{}", snake(choice)), pascal(&snake(choice)));
        let folded = printer.folded(&variant);
        let variant = format!("{variant}{}", &variants.claim(&folded)[folded.len()..]);
        (claim(printer, names, Role::Constant, &constant), variant)
    };
    let (constants, variants) = in_order_of_name(all, |choice| choice, named).into_iter().unzip();
    kind(Choices { name: claim(printer, names, Role::Enum, &format!("{stem}_choice")), constants, variants })
}

fn fields(program: &Program, printer: &dyn Printer, kinds: Vec<FieldKind>, decisions: &[Constant]) -> Fields {
    let field = |names: &mut Names, name: &str, about: &str, kind| Field {
        name: claim(printer, names, Role::Field, &snake(name)),
        about: comment(about),
        kind,
    };
    let of_ports = |names: &mut Names, ports| {
        in_order_of_name(
            ports,
            |port: &Port| &port.name,
            |port| field(names, &port.name, &port.about, FieldKind::Number),
        )
    };
    let inputs = of_ports(&mut Names::default(), &program.inputs);
    let names = &mut Names::default();
    let outputs = of_ports(names, &program.outputs);
    let winners =
        in_order_of_name(&program.decisions, |it| &it.name, |it| field(names, &it.name, "", FieldKind::Winner));
    let described = |(field, constant): (Field, &Constant)| Field {
        about: format!("{}. The index of the output that wins, if any", constant.about),
        ..field
    };
    Fields {
        inputs: inputs.into_iter().zip(kinds).map(|(field, kind)| Field { kind, ..field }).collect(),
        outputs,
        winners: winners.into_iter().zip(decisions).map(described).collect(),
        is_valid: field(names, "is_valid", "False if the update was refused", FieldKind::Flag),
    }
}
