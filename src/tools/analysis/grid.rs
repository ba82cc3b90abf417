//! The rules as a table: two inputs' sets along the sides, and a conclusion in each cell.
//!
//! The grid holds nothing of its own. It is read from the rules and changed by editing them.

use std::collections::HashMap;

use crate::runtime::engine::{CompiledRule, Node, RuleBase};
use crate::runtime::model::{Hedge, Set, Side, System, Variable, number};

/// Which part of the rule base to show.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The output whose conclusions are in the cells.
    pub output: usize,
    /// The input whose sets are the columns.
    pub across: usize,
    /// The input whose sets are the rows. With none there is one row.
    pub down: Option<usize>,
    /// For each other input, the set that a rule must name, or `None` if it must name none.
    pub fixed: Vec<Option<usize>>,
}

/// The most pairs of a cell and a rule that are tried as covers, so that a huge grid stays quick.
const COVER_TRIALS: usize = 50_000;

/// A column and a row.
pub type Cell = (usize, usize);

/// A rule's index, and the index of the set that it concludes.
pub type Entry = (usize, usize);

/// The name of a set that is made for a number.
pub fn constant_name(value: f64) -> String {
    format!("C{}", number::exact(value + 0.0).replace('-', "Minus").replace('.', "_"))
}

/// The value of a set that was made for a number, and so is best shown as that number.
pub fn constant_of(set: &Set) -> Option<f64> {
    set.function.as_constant().filter(|&value| set.name == constant_name(value))
}

#[derive(Debug, Default)]
pub struct Grid {
    /// How many cells there are across.
    pub columns: usize,
    /// How many cells there are down.
    pub rows: usize,
    cells: HashMap<Cell, Vec<Entry>>,
    covers: HashMap<Cell, usize>,
    /// Rules that lie in a cell for another choice of the fixed inputs, with that choice.
    pub elsewhere: Vec<(usize, Slice)>,
    /// The rules that conclude the grid's output, but that no cell can express.
    pub beside: Vec<usize>,
}

/// A choice of sets for the fixed inputs. It lists only the inputs that have one, since each rule may have its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    inputs: usize,
    /// Each such input's index, and its set's.
    sets: Vec<(usize, usize)>,
}

impl Slice {
    pub fn of(fixed: &[Option<usize>]) -> Self {
        let sets = fixed.iter().enumerate().filter_map(|(input, set)| Some((input, (*set)?))).collect();
        Self { inputs: fixed.len(), sets }
    }

    /// The choice as [`Layout::fixed`] has it.
    pub fn fixed(&self) -> Vec<Option<usize>> {
        let mut fixed = vec![None; self.inputs];
        self.sets.iter().for_each(|&(input, set)| fixed[input] = Some(set));
        fixed
    }
}

impl Grid {
    pub fn of(system: &System, rules: &RuleBase, layout: &Layout) -> Self {
        let count = |input: usize| system.inputs[input].sets.len();
        let mut grid = Self { columns: count(layout.across), rows: layout.down.map_or(1, count), ..Self::default() };
        // What is fixed for an input counts for nothing while it is an axis.
        let mut fixed = layout.fixed.clone();
        layout.down.into_iter().chain([layout.across]).for_each(|axis| fixed[axis] = None);
        for (index, rule) in system.rules.iter().enumerate() {
            let compiled = rules.get(index);
            let is_about = match compiled {
                Some(compiled) => compiled.conclusions.iter().any(|conclusion| conclusion.output == layout.output),
                None => {
                    let named = &rule.syntax().conclusions;
                    let mut outputs = named.iter().map(|each| system.find_on(Side::Output, &each.clause.variable.text));
                    named.is_empty() || outputs.any(|output| output.is_none_or(|output| output == layout.output))
                }
            };
            let placed = compiled.and_then(|compiled| plain(system, rules, compiled, layout.output)).and_then(
                |(mut sets, concluded)| {
                    let cell = (sets[layout.across].take()?, layout.down.map_or(Some(0), |down| sets[down].take())?);
                    Some((cell, sets, concluded))
                },
            );
            match placed {
                _ if !is_about => {}
                Some((cell, sets, concluded)) if sets == fixed => {
                    grid.cells.entry(cell).or_default().push((index, concluded))
                }
                Some((_, sets, _)) => grid.elsewhere.push((index, Slice::of(&sets))),
                None => grid.beside.push(index),
            }
        }
        grid.covers = grid.find_covers(rules, layout);
        grid
    }

    fn find_covers(&self, rules: &RuleBase, layout: &Layout) -> HashMap<Cell, usize> {
        let others = self.beside.iter().chain(self.elsewhere.iter().map(|(rule, _)| rule));
        let others = others.filter_map(|&index| rules.get(index)).filter(|rule| rule.weight > 0.0);
        let others: Vec<&CompiledRule> = others.take(COVER_TRIALS / self.empty_count().max(1)).collect();
        let cover = |cell| {
            let sets = layout.sets(cell);
            let truth = |slot: usize| {
                let set = Some(rules.slots[slot]).filter(|set| set.variable.side == Side::Input)?;
                Some(sets[set.variable.index]? == set.index)
            };
            Some((cell, others.iter().find(|rule| holds(&rule.condition, &truth) == Some(true))?.index))
        };
        self.empty_cells().take_while(|_| !others.is_empty()).filter_map(cover).collect()
    }

    /// Every cell, row by row.
    pub fn all_cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(|row| (0..self.columns).map(move |column| (column, row)))
    }

    /// The cells that have neither a rule nor a cover.
    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.all_cells().filter(|cell| !self.cells.contains_key(cell) && !self.covers.contains_key(cell))
    }

    /// The rules in a cell.
    pub fn entries(&self, cell: Cell) -> &[Entry] {
        self.cells.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// Whether a cell's rules conclude different sets.
    pub fn conflicts(&self, cell: Cell) -> bool {
        self.entries(cell).windows(2).any(|pair| pair[0].1 != pair[1].1)
    }

    /// A rule from outside the cells that holds in full wherever this cell's sets do, whatever
    /// the inputs that the cell does not test. A cell that has one is not empty.
    pub fn cover(&self, cell: Cell) -> Option<usize> {
        self.covers.get(&cell).copied()
    }

    /// The grid as rows of text, with the sets' names along the top and the left.
    pub fn table(&self, system: &System, layout: &Layout) -> Vec<Vec<String>> {
        let (across, down) = (&system.inputs[layout.across], layout.down.map(|down| &system.inputs[down]));
        let corner = down.map_or(across.name.clone(), |down| format!("{} \\ {}", down.name, across.name));
        let head = [corner].into_iter().chain(across.sets.iter().map(|set| set.name.clone())).collect();
        let output = &system.outputs[layout.output];
        let text = |cell| match self.entries(cell).first().map(|&(_, set)| &output.sets[set]) {
            Some(set) if set.is_numbered_formula() => set.wording().into(),
            Some(set) => constant_of(set).map_or(set.name.clone(), number::exact),
            None => String::new(),
        };
        let row = |row: usize| {
            let side = down.map_or(&output.name, |down| &down.sets[row].name).clone();
            [side].into_iter().chain((0..self.columns).map(|column| text((column, row)))).collect()
        };
        [head].into_iter().chain((0..self.rows).map(row)).collect()
    }

    /// How many cells have neither a rule nor a cover.
    pub fn empty_count(&self) -> usize {
        self.columns * self.rows - self.cells.len() - self.covers.len()
    }
}

impl Layout {
    /// The layout that shows most of an output's rules, unless the system has nothing to lay out.
    pub fn best(system: &System, rules: &RuleBase, output: usize) -> Option<Self> {
        system.outputs.get(output)?;
        let mut uses = vec![0_usize; system.inputs.len()];
        for (sets, _) in rules.rules.iter().filter_map(|rule| plain(system, rules, rule, output)) {
            uses.iter_mut().zip(sets).for_each(|(count, set)| *count += usize::from(set.is_some()));
        }
        let is_empty = uses.iter().all(|&count| count == 0);
        let mut inputs: Vec<usize> =
            (0..system.inputs.len()).filter(|&input| !system.inputs[input].sets.is_empty()).collect();
        inputs.sort_by_key(|&input| std::cmp::Reverse(uses[input]));
        let (across, down) = (*inputs.first()?, inputs.get(1).copied().filter(|&input| uses[input] > 0 || is_empty));
        let mut layout = Self { output, across, down, fixed: vec![None; system.inputs.len()] };
        let grid = Grid::of(system, rules, &layout);
        if let Some((_, slice)) = grid.elsewhere.first().filter(|_| grid.cells.is_empty()) {
            layout.fixed = slice.fixed();
        }
        Some(layout)
    }

    /// Whether everything that the layout refers to exists.
    pub fn fits(&self, system: &System) -> bool {
        let has = |(set, input): (&Option<usize>, &Variable)| set.is_none_or(|set| set < input.sets.len());
        self.output < system.outputs.len()
            && self.across < system.inputs.len()
            && self.down.is_none_or(|down| down < system.inputs.len() && down != self.across)
            && self.fixed.len() == system.inputs.len()
            && self.fixed.iter().zip(&system.inputs).all(has)
    }

    /// The set that a cell takes of each input.
    pub fn sets(&self, (column, row): Cell) -> Vec<Option<usize>> {
        let mut sets = self.fixed.clone();
        sets[self.across] = Some(column);
        if let Some(down) = self.down {
            sets[down] = Some(row);
        }
        sets
    }
}

/// A condition in three-valued logic, where `None` is unknown.
fn holds(node: &Node, truth: &impl Fn(usize) -> Option<bool>) -> Option<bool> {
    let decided_by = |parts: &[Node], deciding: bool| {
        let mut values = parts.iter().map(|part| holds(part, truth));
        if values.clone().any(|value| value == Some(deciding)) {
            Some(deciding)
        } else {
            values.all(|value| value.is_some()).then_some(!deciding)
        }
    };
    match node {
        Node::Is(slot) => truth(*slot),
        Node::Hedged(Hedge::Any, _) => Some(true),
        Node::Hedged(hedge, inner) => holds(inner, truth).map(|value| value != (*hedge == Hedge::Not)),
        Node::All(_, parts) => decided_by(parts, false),
        Node::Any(_, parts) => decided_by(parts, true),
    }
}

/// For a rule that joins plain clauses on different inputs by AND, and has one plain conclusion
/// about `output`: the set that it takes of each input, and the set that it concludes.
fn plain(system: &System, rules: &RuleBase, rule: &CompiledRule, output: usize) -> Option<(Vec<Option<usize>>, usize)> {
    let mut own = rule.conclusions.iter().filter(|conclusion| conclusion.output == output);
    let (Some(conclusion), None) = (own.next(), own.next()) else { return None };
    let term = Some(&rules.terms[conclusion.output][conclusion.term])
        .filter(|term| term.hedges.is_empty() && conclusion.strength_hedges.is_empty())?;
    let mut sets = vec![None; system.inputs.len()];
    for part in super::relations::and_parts(&rule.condition) {
        let Node::Is(slot) = part else { return None };
        let set = Some(rules.slots[*slot]).filter(|set| set.variable.side == Side::Input)?;
        if sets[set.variable.index].replace(set.index).is_some() {
            return None;
        }
    }
    Some((sets, term.set))
}
