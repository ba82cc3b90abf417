//! A program that does no inference, and interpolates between results that were worked out here.

use super::{Builder, sets};
use crate::runtime::model::{TNorm, Variable, name};
use crate::runtime::project::Chain;
use crate::tools::codegen::program::{Index, Local, Real, Table};
use crate::tools::codegen::words::snake;

/// The most inputs that a table may have.
pub const MAX_INPUTS: usize = 3;
/// The most numbers that a table may hold.
pub const MAX_CELLS: usize = 1 << 20;
/// The coverage above which a rule fired at every corner of a cell. It allows for rounding in single precision.
const FULL_COVERAGE: f64 = 0.9999;

/// Writes the look-up for a chain's `inputs`, with so many points on each axis, and gives the outputs.
/// For each contender that some point has no rule for, it also gives what is above 0 only where the
/// value is made of points at which a rule fired.
///
/// # Errors
/// Fails with why there can be no table, and the fix.
pub fn write(
    builder: &mut Builder,
    chain: &Chain,
    inputs: &[Local],
    points: usize,
) -> Result<(Vec<Local>, Vec<Option<Local>>), String> {
    let system = chain.interface();
    let (cells, patchy) = results(chain, points)?;
    let axes = name::list(system.inputs.iter().map(|input| &input.name), "and");
    let mut about = vec![
        format!("The outputs at {points} even points along each of {axes}."),
        "The last input changes from one row to the next.".into(),
    ];
    if !patchy.is_empty() {
        let names = name::list(patchy.iter().map(|&output| &system.outputs[output].name), "and");
        about.push(format!("A row ends with 1 or 0 for whether a rule fires for {names}."));
    }
    let width = system.outputs.len() + patchy.len();
    let table = builder.table(Table { name: "results".into(), about, width, cells });

    builder.blank();
    builder.comment("The cell that the inputs lie in, and how far across it they are.");
    let (mut row, mut shares) = (None::<Index>, Vec::new());
    for (input, &value) in system.inputs.iter().zip(inputs) {
        let (stem, range, last) = (format!("in_{}", snake(&input.name)), input.range, (points - 1) as f64);
        let value = sets::clamped(builder, &Variable { clamp: !input.clamp, ..input.clone() }, value.into());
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
        let offset = |corner: usize| (0..shares.len()).map(|axis| (corner >> axis & 1) * points.pow(axis as u32)).sum();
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
    let mut contenders: Vec<(usize, Vec<bool>)> =
        (0..width).filter(|&output| super::contends(chain, output)).map(|output| (output, Vec::new())).collect();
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
fn results(chain: &Chain, points: usize) -> Result<(Vec<f64>, Vec<usize>), String> {
    let (system, width) = (chain.interface(), chain.output_names().len());
    let count = system.inputs.len();
    if !(1..=MAX_INPUTS).contains(&count) || width == 0 {
        return Err(format!(
            "a table needs an output and from 1 to {MAX_INPUTS} inputs, and there are {count}; use --float alone"
        ));
    }
    let rows = points.checked_pow(count as u32).filter(|rows| rows.saturating_mul(width) <= MAX_CELLS);
    let rows = rows.ok_or_else(|| format!("the table would have over {MAX_CELLS} numbers; use fewer points"))?;
    let along =
        |row: usize, axis: usize| (row / points.pow((count - 1 - axis) as u32) % points) as f64 / (points - 1) as f64;
    let point = |row| system.inputs.iter().enumerate().map(move |(axis, input)| input.range.at(along(row, axis)));
    let (inputs, mut cells): (Vec<f64>, _) = ((0..rows).flat_map(point).collect(), vec![0.0; rows * width]);
    chain.evaluate_batch(&inputs, &mut cells, &mut chain.scratch()).map_err(|error| error.to_string())?;
    let Some(at) = cells.iter().position(|cell| !cell.is_finite()) else { return with_coverage(chain, &inputs, cells) };
    let place = name::values(chain.input_names().zip(point(at / width)));
    let output = &system.outputs[at % width].name;
    Err(format!("{output} has no finite value at {place}, so it cannot be interpolated; give it a fallback"))
}
