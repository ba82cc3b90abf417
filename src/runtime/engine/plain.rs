//! The commonest kind of rule, packed into half a cache line.
//!
//! The rules that the index picks from a large base are seldom in the cache, and a rule's entry,
//! steps and conclusions are three fetches that each wait for the last. A rule that joins a few
//! sets by minimum or product, and concludes one thing, needs only one.

use super::aggregate::Firing;
use super::rule_base::{Node, Rule};
use crate::runtime::model::{TNorm, lesser};

const MAX_CLAUSES: usize = 8;

#[derive(Debug)]
#[repr(align(32))]
pub struct Plain {
    weight: f64,
    slots: [u16; MAX_CLAUSES],
    clauses: u8,
    and: TNorm,
    output: u16,
    term: u16,
}

impl Plain {
    pub fn of(rule: &Rule) -> Option<Self> {
        let (and, parts) = match &rule.condition {
            Node::All(and @ (TNorm::Minimum | TNorm::Product), parts) => (*and, &parts[..]),
            single => (TNorm::Minimum, std::slice::from_ref(single)),
        };
        let mut slots = [0; MAX_CLAUSES];
        for (index, part) in parts.iter().enumerate() {
            let Node::Is(slot) = part else { return None };
            *slots.get_mut(index)? = u16::try_from(*slot).ok()?;
        }
        let [conclusion] = &rule.conclusions[..] else { return None };
        let (output, term) = (conclusion.output.try_into().ok()?, conclusion.term.try_into().ok()?);
        let plain = Self { weight: rule.weight, slots, clauses: parts.len() as u8, and, output, term };
        conclusion.strength_hedges.is_empty().then_some(plain)
    }

    /// The output that the rule concludes on and its firing, if the rule fires.
    #[inline(always)]
    pub fn fire(&self, degrees: &[f64]) -> Option<(usize, Firing)> {
        let each = self.slots[..usize::from(self.clauses)].iter().map(|&slot| degrees[usize::from(slot)]);
        let degree: f64 = if self.and == TNorm::Product { each.product() } else { each.fold(f64::INFINITY, lesser) };
        let firing = Firing { term: self.term.into(), strength: degree * self.weight };
        (firing.strength > 0.0).then_some((self.output.into(), firing))
    }
}
