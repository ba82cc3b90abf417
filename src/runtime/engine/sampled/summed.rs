//! The centroid under an uncapped sum, without visiting the samples.
//!
//! The area and the moment of a sum of curves are the sums of their own. A scaled set's are the
//! whole set's times the strength, and a clipped set's are one look-up in a [`Clipped`].

use super::Moments;
use super::clipped::Clipped;
use super::tables::Tables;
use crate::runtime::engine::aggregate::{Firing, TermCurve};
use crate::runtime::engine::quotient::Quotient;
use crate::runtime::model::Implication;

#[derive(Debug)]
pub struct Summed {
    terms: Vec<Shaped>,
}

#[derive(Debug)]
enum Shaped {
    Scaled(Moments),
    Clipped(Clipped),
}

impl Summed {
    /// Sums the terms and takes their cells from `room`, if all are scaled or clipped and they fit.
    pub fn new(terms: &[TermCurve], tables: &Tables, room: &mut usize) -> Option<Self> {
        let mut left = *room;
        let shaped = terms.iter().zip(&tables.terms).map(|(term, table)| match term.implication {
            Implication::Scale => {
                let mut whole = Moments::default();
                tables.points(table).for_each(|point| whole += point.moments.times(point.degree));
                Some(Shaped::Scaled(whole))
            }
            Implication::Clip => {
                left = left.checked_sub(table.degrees.len())?;
                Some(Shaped::Clipped(Clipped::new(tables.points(table), 1.0)))
            }
            _ => None,
        });
        let terms = shaped.collect::<Option<_>>()?;
        *room = left;
        Some(Self { terms })
    }

    #[inline]
    pub fn centroid(&self, firings: &[Firing]) -> Quotient {
        let mut sums = Moments::default();
        for firing in firings {
            sums += match &self.terms[firing.term] {
                Shaped::Scaled(whole) => whole.times(firing.strength),
                Shaped::Clipped(clipped) => clipped.at(firing.strength),
            };
        }
        sums.centroid()
    }
}
