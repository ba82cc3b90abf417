//! A program that does no inference, and interpolates between results that were worked out here.

use super::decision::Evidence;
use super::signals::{Risk, Slots};
use super::{Builder, sets};
use crate::runtime::design::Design;
use crate::runtime::model::{Range, TNorm, Variable, name};
use crate::runtime::project::Chain;
use crate::tools::codegen::program::{Index, Local, Real, Table};
use crate::tools::codegen::words::snake;

/// The most inputs that a table may have.
pub const MAX_INPUTS: usize = 3;
/// The most numbers that a table may hold.
pub const MAX_CELLS: usize = 1 << 20;
/// The coverage above which a rule fired at every corner of a cell. It allows for rounding in single precision.
const FULL_COVERAGE: f64 = 0.9999;

/// The even points along one input.
struct Axis {
    range: Range,
    points: usize,
}

impl Axis {
    /// An axis with so many points or, for a discrete input, with one for each of its values.
    fn of(input: &Variable, points: usize) -> Self {
        if !input.is_discrete() {
            return Self { range: input.range, points };
        }
        let points = input.sets.len().max(2);
        Self { range: Range::new(0.0, (points - 1) as f64), points }
    }

    fn at(&self, point: usize) -> f64 {
        let last = (self.points - 1) as f64;
        if self.range == Range::new(0.0, last) { point as f64 } else { self.range.at(point as f64 / last) }
    }
}

/// How many rows lie between one point and the next of the axis at this index.
fn stride(axes: &[Axis], axis: usize) -> usize {
    axes[axis + 1..].iter().map(|later| later.points).product()
}

/// Writes the look-up that stands for all of a design's fuzzy systems, with so many points on each axis.
///
/// # Errors
/// Fails with why there can be no table, and the fix.
pub fn write(builder: &mut Builder, design: &Design, slots: &mut Slots<'_>, points: usize) -> Result<Evidence, String> {
    let (chain, program) = (design.chain(), design.program());
    if design.has_controller() && !chain.is_one_system() {
        return Err("a table cannot stand for a project's systems when there is a controller; use --float alone".into());
    }
    if design.decisions().iter().flat_map(|decision| &decision.contenders).any(|it| it.veto.is_some()) {
        return Err("a table has no sets, so it cannot apply a veto; use --float alone".into());
    }
    slots.refuse_runaways(builder);
    let given = match chain.is_one_system() {
        true => program.systems[0].inputs.clone(),
        false => program.inputs.iter().map(|&(_, slot)| slot).collect(),
    };
    let given = given.into_iter().map(|slot| slots.value(slot)).collect();
    let (outputs, fired) = look_up(builder, chain, given, points)?;
    for (port, output) in chain.output_ports().zip(outputs) {
        slots.fill(builder, design.slot(port), output.into(), Risk::None);
    }
    Ok(Evidence::without_vetoes(chain.output_ports().zip(fired).filter_map(|(port, it)| Some((port, it?))).collect()))
}

/// Writes the look-up for a chain's `inputs`, and gives the outputs. For each contender that some point has no rule
/// for, it also gives what is above 0 only where the value is made of points at which a rule fired.
fn look_up(
    builder: &mut Builder,
    chain: &Chain,
    inputs: Vec<Real>,
    points: usize,
) -> Result<(Vec<Local>, Vec<Option<Local>>), String> {
    let system = chain.interface();
    let axes: Vec<Axis> = system.inputs.iter().map(|input| Axis::of(input, points)).collect();
    let (cells, patchy) = results(chain, &axes)?;
    let along = system.inputs.iter().zip(&axes).map(|(input, axis)| format!("{} along {}", axis.points, input.name));
    let mut about = vec![
        format!("The outputs at even points: {}.", name::list(along, "and")),
        "The last input changes from one row to the next.".into(),
    ];
    if !patchy.is_empty() {
        let names = name::list(patchy.iter().map(|&output| &system.outputs[output].name), "and");
        about.push(format!("A row ends with 1 or 0 for whether a rule fires for {names}."));
    }
    let width = system.outputs.len() + patchy.len();
    let table = builder.table(Table { name: "results".into(), about, width, cells, notes: Vec::new() });

    builder.blank();
    builder.comment("The cell that the inputs lie in, and how far across it they are.");
    let (mut row, mut shares) = (None::<Index>, Vec::new());
    for ((input, value), &Axis { range, points }) in system.inputs.iter().zip(inputs).zip(&axes) {
        let (stem, last) = (format!("in_{}", snake(&input.name)), (points - 1) as f64);
        let value = sets::clamped(builder, &Variable { clamp: true, range, ..input.clone() }, value);
        let value = if range.min == 0.0 { value } else { value - range.min };
        let place = builder.declare(&format!("{stem}_place"), value * (last / range.span()));
        let inside = builder.apply(TNorm::Minimum, place, last - 1.0);
        let cell = Index::Local(builder.declare(&format!("{stem}_cell"), Index::Floor(inside.into())));
        shares.push(builder.declare(&format!("{stem}_share"), place - Real::Of(cell.clone().into())));
        let earlier = row.map(|row| Index::Product([row, Index::Number(points)].into()));
        row = Some(earlier.map_or(cell.clone(), |earlier| Index::Sum([earlier, cell].into())));
    }
    let row = Index::Local(builder.declare("row", row.unwrap_or(Index::Number(0))));

    let mut outputs = Vec::new();
    let stem = |output: usize| format!("out_{}", snake(&system.outputs[output].name));
    let stems = (0..system.outputs.len()).map(stem).chain(patchy.iter().map(|&output| stem(output) + "_coverage"));
    for (column, stem) in stems.enumerate() {
        builder.blank();
        let offset = |corner: usize| {
            (0..shares.len()).map(|axis| (corner >> axis & 1) * stride(&axes, axes.len() - 1 - axis)).sum()
        };
        let at =
            |offset| if offset == 0 { row.clone() } else { Index::Sum([row.clone(), Index::Number(offset)].into()) };
        let mut values: Vec<Real> =
            (0..1 << shares.len()).map(|corner| Real::Cell(table, at(offset(corner)).into(), column)).collect();
        for &share in shares.iter().rev() {
            let is_last = values.len() == 2;
            let mix = |pair: &[Real]| {
                let mixed = builder.call("mix", [pair[0].clone(), pair[1].clone(), share.into()]);
                if is_last { mixed } else { builder.declare(&format!("{stem}_part"), mixed).into() }
            };
            values = values.chunks(2).map(mix).collect();
        }
        outputs.push(builder.declare(&stem, values.remove(0)));
    }
    let mut fired = vec![None; system.outputs.len()];
    for (output, coverage) in patchy.into_iter().zip(outputs.split_off(system.outputs.len())) {
        fired[output] = Some(builder.declare(&(stem(output) + "_fired"), coverage - FULL_COVERAGE));
    }
    Ok((outputs, fired))
}

/// Adds to each row of `cells` whether a rule fires there, for each contender that lacks one in
/// some row, and gives those contenders.
fn with_coverage(chain: &Chain, inputs: &[f64], cells: Vec<f64>) -> Result<(Vec<f64>, Vec<usize>), String> {
    let (count, width) = (chain.input_names().len(), chain.output_names().len());
    let contends =
        |output: &usize| chain.decisions().iter().flat_map(|it| &it.contenders).any(|it| it.output == *output);
    let mut contenders: Vec<(usize, Vec<bool>)> =
        (0..width).filter(contends).map(|output| (output, Vec::new())).collect();
    if contenders.is_empty() {
        return Ok((cells, Vec::new()));
    }
    let (mut outputs, mut scratch) = (vec![0.0; width], chain.scratch());
    for row in inputs.chunks(count) {
        chain.evaluate(row, &mut outputs, &mut scratch).map_err(|error| error.to_string())?;
        contenders.iter_mut().for_each(|(output, fired)| fired.push(scratch.fired(chain.output_port(*output))));
    }
    contenders.retain(|(_, fired)| fired.contains(&false));
    let marks = |row: usize| contenders.iter().map(move |(_, fired)| f64::from(fired[row]));
    let cells = cells.chunks(width).enumerate().flat_map(|(row, own)| own.iter().copied().chain(marks(row))).collect();
    Ok((cells, contenders.into_iter().map(|(output, _)| output).collect()))
}

/// The outputs at every point, with the last input changing fastest, as [`with_coverage`] gives them.
fn results(chain: &Chain, axes: &[Axis]) -> Result<(Vec<f64>, Vec<usize>), String> {
    let (system, width) = (chain.interface(), chain.output_names().len());
    let count = system.inputs.len();
    if !(1..=MAX_INPUTS).contains(&count) || width == 0 {
        return Err(format!(
            "a table needs an output and from 1 to {MAX_INPUTS} inputs, and there are {count}; use --float alone"
        ));
    }
    let rows = axes.iter().try_fold(1, |rows: usize, axis| rows.checked_mul(axis.points));
    let rows = rows.filter(|rows| rows.saturating_mul(width) <= MAX_CELLS);
    let rows = rows.ok_or_else(|| format!("the table would have over {MAX_CELLS} numbers; use fewer points"))?;
    let point =
        |row: usize| axes.iter().enumerate().map(move |(at, axis)| axis.at(row / stride(axes, at) % axis.points));
    let (inputs, mut cells): (Vec<f64>, _) = ((0..rows).flat_map(point).collect(), vec![0.0; rows * width]);
    chain.evaluate_batch(&inputs, &mut cells, &mut chain.scratch()).map_err(|error| error.to_string())?;
    let Some(at) = cells.iter().position(|cell| !cell.is_finite()) else { return with_coverage(chain, &inputs, cells) };
    let place = name::values(chain.input_names().zip(point(at / width)));
    let output = &system.outputs[at % width].name;
    Err(format!("{output} has no finite value at {place}, so it cannot be interpolated; give it a fallback"))
}
