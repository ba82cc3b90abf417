//! A beam search for the conditions that take in the rows where a rule would gain, and leave out those where it would lose.

use multiversion::multiversion;

use super::cut::Cut;
use super::model::{Model, Test};
use super::sample::Sample;

/// So many conjunctions are extended at each depth for their score, and as many again for their promise.
const WIDTH: usize = 3;

/// A test that may be on a cut that the model does not have yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Side { cut: Cut, is_above: bool },
    Choice(Test),
}

/// A part with its degree in each row.
pub struct Atom {
    pub part: Part,
    pub input: usize,
    degrees: Vec<f32>,
}

/// Parts joined by AND.
#[derive(Clone)]
pub struct Conjunction {
    pub parts: Vec<Part>,
    /// The gains of the rows that it takes in, less their losses and its price.
    pub score: f64,
}

#[derive(Clone)]
struct Node {
    /// The indices of the atoms, in rising order.
    atoms: Vec<usize>,
    score: f64,
    /// A score for what further parts could make of the node, which is high where it keeps many gains and few losses.
    promise: f64,
    price: f64,
}

impl Part {
    /// The test in a model, which gets the cut if it lacks it.
    pub fn add_to(self, model: &mut Model) -> Test {
        match self {
            Self::Side { cut, is_above } => Test::Side { cut: model.index_of(cut), is_above },
            Self::Choice(test) => test,
        }
    }
}

impl Atom {
    /// The two sides of a cut.
    pub fn sides(cut: Cut, sample: &Sample) -> [Self; 2] {
        // Tiny degrees would make subnormal products, which processors are very slow at.
        let kept = |degree: f64| if degree < 1e-4 { 0.0 } else { degree as f32 };
        let degrees = cut.degrees(&sample.inputs[cut.input].values);
        [false, true].map(|is_above| Self {
            part: Part::Side { cut, is_above },
            input: cut.input,
            degrees: degrees[usize::from(is_above)].iter().copied().map(kept).collect(),
        })
    }

    /// The tests of each value of a category or a yes/no input.
    pub fn choices(input: usize, sample: &Sample) -> impl Iterator<Item = Self> {
        let axis = &sample.inputs[input];
        let tests = (0..axis.choices).flat_map(|value| [(value, false), (value, true)]);
        tests.filter(|&(_, is_negated)| !is_negated || axis.choices > 2).map(move |(value, is_negated)| Self {
            part: Part::Choice(Test::Choice { input, value, is_negated }),
            input,
            degrees: axis.values.iter().map(|&x| f32::from((x == value as f64) != is_negated)).collect(),
        })
    }

    pub fn is_negated(&self) -> bool {
        matches!(self.part, Part::Choice(Test::Choice { is_negated: true, .. }))
    }

    /// The mean of the rows' values, each weighted by its degree.
    pub fn mean(&self, values: &[f64]) -> f64 {
        self.degrees.iter().zip(values).map(|(&degree, value)| f64::from(degree) * value).sum::<f64>() / self.rows()
    }

    /// How much of the values' sum of squares is explained by that mean.
    pub fn explained(&self, values: &[f64]) -> f64 {
        self.mean(values).powi(2) * self.rows()
    }

    fn rows(&self) -> f64 {
        f64::from(self.degrees.iter().sum::<f32>()).max(f64::MIN_POSITIVE)
    }

    /// Whether the two atoms are the borders of one inner set, and so read as one condition.
    fn closes(&self, other: &Self) -> bool {
        matches!((self.part, other.part), (Part::Side { cut: a, is_above: a_is_above }, Part::Side { cut: b, is_above })
            if a.input == b.input && a != b && a_is_above != is_above && (a.position < b.position) == a_is_above)
    }
}

/// The best conjunctions of up to so many conditions, in no order. `atoms` each have their price, and `gains` has what
/// each row would gain if the rule fired fully there.
pub fn search(atoms: &[(&Atom, f64)], gains: &[f64], conditions: usize) -> Vec<Conjunction> {
    let signed = |sign: f64| {
        Vec::from_iter(gains.iter().map(|gain| Some(sign * gain).filter(|&it| it > 1e-6).unwrap_or(0.0) as f32))
    };
    let (ups, downs) = (signed(1.0), signed(-1.0));
    let (mut beam, mut found) =
        (vec![Node { atoms: Vec::new(), score: f64::MIN, promise: 0.0, price: 0.0 }], Vec::new());
    while !beam.is_empty() {
        let mut children: Vec<Node> =
            beam.iter().flat_map(|node| node.children(atoms, [&ups, &downs], conditions)).collect();
        children.sort_by(|a, b| a.atoms.cmp(&b.atoms));
        children.dedup_by(|a, b| a.atoms == b.atoms);
        children.sort_by(|a, b| b.score.total_cmp(&a.score));
        let conjunction = |node: &Node| Conjunction {
            parts: node.atoms.iter().map(|&atom| atoms[atom].0.part).collect(),
            score: node.score,
        };
        found.extend(children.iter().take(4 * WIDTH).map(conjunction));
        let others = WIDTH.min(children.len());
        children[others..].sort_by(|a, b| b.promise.total_cmp(&a.promise));
        children.truncate(2 * WIDTH);
        beam = children;
    }
    found
}

impl Node {
    /// The node with one more atom, for the best atom of each input by score and by promise, if it is a step forward.
    fn children(&self, atoms: &[(&Atom, f64)], gains: [&[f32]; 2], conditions: usize) -> Vec<Self> {
        let own = || self.atoms.iter().map(|&atom| atoms[atom].0);
        let [ups, downs] = gains.map(|gains| {
            let mut gains = gains.to_vec();
            own().for_each(|atom| gains.iter_mut().zip(&atom.degrees).for_each(|(gain, degree)| *gain *= degree));
            gains
        });
        let closed = own().enumerate().filter(|&(at, a)| own().take(at).any(|b| a.closes(b))).count();
        let has_room = self.atoms.len() - closed < conditions;
        let fits = |atom: &Atom| match Vec::from_iter(own().filter(|other| other.input == atom.input))[..] {
            [] => has_room,
            [other] if other.closes(atom) => true,
            ref others => {
                has_room && atom.is_negated() && others.iter().all(|it| it.is_negated() && it.part != atom.part)
            }
        };
        let (indices, mut children) = (Vec::from_iter((0..atoms.len()).filter(|&at| fits(atoms[at].0))), Vec::new());
        for of_input in indices.chunk_by(|&a, &b| atoms[a].0.input == atoms[b].0.input) {
            let rated = of_input.iter().map(|&index| {
                let ([up, down], price) = (sums(&atoms[index].0.degrees, &ups, &downs), self.price + atoms[index].1);
                (index, up - down - price, up * up / (up + down + 1e-9) - price, price)
            });
            let rated: Vec<(usize, f64, f64, f64)> = rated.filter(|it| it.1 > self.score).collect();
            let best =
                [rated.iter().max_by(|a, b| a.1.total_cmp(&b.1)), rated.iter().max_by(|a, b| a.2.total_cmp(&b.2))];
            children.extend(best.into_iter().flatten().map(|&(index, score, promise, price)| {
                let mut atoms = [&self.atoms[..], &[index]].concat();
                atoms.sort_unstable();
                Self { atoms, score, promise, price }
            }));
        }
        children
    }
}

/// The sums of `ups` and of `downs`, each weighted by `degrees`.
#[multiversion(targets = "simd")]
fn sums(degrees: &[f32], ups: &[f32], downs: &[f32]) -> [f64; 2] {
    const LANES: usize = 16;
    [ups, downs].map(|gains| {
        let ((degrees, last_degrees), (gains, last_gains)) = (degrees.as_chunks::<LANES>(), gains.as_chunks::<LANES>());
        let mut lanes = [0.0; LANES];
        for (degrees, gains) in degrees.iter().zip(gains) {
            (0..LANES).for_each(|lane| lanes[lane] += degrees[lane] * gains[lane]);
        }
        f64::from(lanes.iter().sum::<f32>() + last_degrees.iter().zip(last_gains).map(|(a, b)| a * b).sum::<f32>())
    })
}
