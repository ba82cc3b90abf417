//! The centroid under clip and maximum, without visiting the samples.
//!
//! Where two clipped sets overlap, max(a, b) = a + b − min(a, b). With more, the maximum is the sum
//! of the minima of all groups, those of an even size subtracted. The minimum of some clipped sets
//! is the minimum of the sets, which is a fixed curve, clipped at the least of their strengths. So
//! each group costs one look-up in a [`Clipped`], and only groups that share a sample count.
//!
//! No group's area is larger than the whole, so the subtractions lose almost nothing to rounding,
//! however tiny the strengths.

use multiversion::multiversion;

use super::Moments;
use super::clipped::Clipped;
use super::tables::{Table, Tables};
use crate::runtime::engine::columns::{self, Column};
use crate::runtime::engine::output::Quotients;
use crate::runtime::engine::program::Joint;
use crate::runtime::engine::quotient::Quotient;
use crate::runtime::model::{TNorm, lesser};

/// The most groups for each term before tables are quicker. Each set that overlaps all others doubles them.
const GROUPS_PER_TERM: usize = 4;

#[derive(Debug)]
pub struct Overlaps {
    groups: Vec<Group>,
}

#[derive(Debug)]
struct Group {
    terms: Vec<usize>,
    /// The minimum of the group's terms, with the group's sign.
    common: Clipped,
}

impl Overlaps {
    /// Finds the groups and takes their cells from `room`, unless they are too many or do not fit.
    pub fn new(tables: &Tables, room: &mut usize) -> Option<Self> {
        let (count, mut left) = (tables.terms.len(), *room);
        let mut groups: Vec<(Vec<usize>, Table)> = Vec::new();
        let mut admit = |groups: &mut Vec<_>, terms, table: Table| {
            left = left.checked_sub(table.degrees.len()).filter(|_| groups.len() < GROUPS_PER_TERM * count)?;
            groups.push((terms, table));
            Some(())
        };
        for (term, table) in tables.terms.iter().enumerate() {
            admit(&mut groups, vec![term], table.clone())?;
        }
        // Each group grows by later terms only, so that it is made once.
        let mut next = 0;
        while let Some(last) = groups.get(next).and_then(|(terms, _)| terms.last().copied()) {
            for term in last + 1..count {
                let (terms, table) = &groups[next];
                if let Some(common) = table.common(&tables.terms[term]) {
                    let terms = [terms, &[term][..]].concat();
                    admit(&mut groups, terms, common)?;
                }
            }
            next += 1;
        }
        *room = left;
        let group = |(terms, table): (Vec<usize>, Table)| {
            let sign = if terms.len() % 2 == 1 { 1.0 } else { -1.0 };
            Group { terms, common: Clipped::new(tables.points(&table), sign) }
        };
        Some(Self { groups: groups.into_iter().map(group).collect() })
    }

    /// The centroid, given each term's strength in `levels`.
    #[inline]
    pub fn centroid(&self, levels: &[f64]) -> Quotient {
        let mut sums = Moments::default();
        for Group { terms, common } in &self.groups {
            let strength = terms[1..].iter().fold(levels[terms[0]], |least, &term| lesser(least, levels[term]));
            if strength > 0.0 {
                sums += common.at(strength);
            }
        }
        sums.centroid()
    }

    /// The terms of each group.
    pub fn groups(&self) -> impl Iterator<Item = &[usize]> {
        self.groups.iter().map(|group| group.terms.as_slice())
    }

    /// Adds the moments and areas of each row of a block.
    pub fn add_columns(&self, rows: usize, levels: &[Column], quotients: &mut Quotients) {
        let Quotients { sums, weights, spare, .. } = quotients;
        let strengths = &mut spare[..rows];
        for Group { terms, common } in &self.groups {
            strengths.copy_from_slice(&levels[terms[0]][..rows]);
            terms[1..].iter().for_each(|&term| columns::join(strengths, Joint::And(TNorm::Minimum), &levels[term]));
            add_clipped(sums, weights, strengths, common);
        }
    }
}

#[multiversion(targets = "simd")]
fn add_clipped(moments: &mut Column, areas: &mut Column, strengths: &[f64], common: &Clipped) {
    columns::each_above_zero(strengths, |row, strength| {
        let Moments { area, moment } = common.at(strength);
        areas[row] += area;
        moments[row] += moment;
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::engine::aggregate::TermCurve;
    use crate::runtime::model::{Implication, Kind, Range, Sampling, Shape};

    /// How many groups triangles of this half-width make, with their peaks a tenth apart.
    fn groups(count: u32, half_width: f64, mut room: usize) -> Option<usize> {
        let term = |index| {
            let corners = [-half_width, 0.0, half_width].map(|offset| f64::from(index) / 10.0 + offset);
            TermCurve {
                function: Shape::new(Kind::Triangle, &corners).into(),
                ceiling: None,
                hedges: Vec::new(),
                implication: Implication::Clip,
            }
        };
        let tables = Tables::new(
            &Vec::from_iter((0..count).map(term)),
            Range::UNIT,
            Sampling::default(),
            None,
            crate::runtime::model::SNorm::Maximum,
        );
        Overlaps::new(&tables, &mut room).map(|overlaps| overlaps.groups.len())
    }

    #[test]
    fn only_sets_that_share_a_sample_make_a_group() {
        assert_eq!(groups(10, 0.04, usize::MAX), Some(10));
        assert_eq!(groups(10, 0.09, usize::MAX), Some(10 + 9));
        assert_eq!(groups(10, 0.14, usize::MAX), Some(10 + 9 + 2 * 8));
        assert_eq!(groups(4, 1.0, usize::MAX), Some(15));
    }

    #[test]
    fn too_many_groups_or_samples_are_left_to_the_tables() {
        assert_eq!(groups(200, 100.0, usize::MAX), None);
        assert_eq!(groups(4, 1.0, 1000), None);
    }
}
