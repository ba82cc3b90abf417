//! A search by evolution, for an objective whose limits may be dear to check or beyond reach.

use rayon::prelude::*;

use super::evolution::Strategy;
use super::limit::Temptations;
use super::{Assessment, Budget, Objective, Space, Standing};
use crate::tools::progress::Progress;

/// After this share of its iterations, a search that has kept none of the tuner's own limits goes on with easier ones.
const PATIENCE: f64 = 0.4;
/// So many of an iteration's best candidates may be tried on further seeds, to find one that is fit to be the best.
const LEADERS: usize = 3;

/// A place in the space, and how its candidate did.
#[derive(Clone)]
struct Tried {
    position: Vec<f64>,
    assessment: Assessment,
    /// Whether the assessment covers the limits that are dear to check.
    is_vetted: bool,
}

/// Searches until the budget is spent or `progress` is cancelled. Each candidate counts as a unit of `progress`.
pub fn evolve(
    space: &Space,
    objective: &dyn Objective,
    budget: Budget,
    seed: u64,
    progress: &Progress,
    mut observe: impl FnMut(&Standing),
) -> Standing {
    let mut standing = Standing::at(space.original().clone());
    let Some(mut best) = try_fully(space, objective, &space.start(), progress) else { return standing };
    let mut note = |standing: &mut Standing, best: &Tried| {
        standing.best = space.candidate(&best.position);
        standing.history.push(objective.figure(best.assessment.fitness));
        observe(standing);
    };
    note(&mut standing, &best);

    let mut strategy = Strategy::new(space.dimensions(), &best.position, seed);
    let mut eased: Option<Box<dyn Objective>> = None;
    let (mut earlier, mut temptations) = (Vec::new(), Temptations::default());
    let patience = (PATIENCE * budget.iterations as f64).ceil() as usize;
    for iteration in 0..budget.iterations {
        if eased.is_none() && iteration >= patience {
            let mut broken = best.assessment.broken.clone();
            // Vetting can pass a loop that has no margin at all, such as one that rests in a dead zone.
            if iteration == patience && objective.confirms(&standing.best, progress) == Some(false) {
                let lapses = objective.audit(&standing.best, progress).unwrap_or_default().lapses;
                broken.extend(lapses.into_iter().map(|(limit, _)| limit));
            }
            eased = objective.eased(space.original(), &standing.best, &broken, progress);
            let again = |position: &Vec<f64>| try_fully(space, eased.as_deref()?, position, progress);
            let starts = [again(&best.position), again(&space.start())].into_iter().flatten();
            if let Some(start) = starts.max_by(|a, b| a.assessment.fitness.total_cmp(&b.assessment.fitness)) {
                (best, earlier, temptations) = (start, Vec::new(), Temptations::default());
                strategy = Strategy::new(space.dimensions(), &best.position, seed);
            }
        }
        let positions = strategy.ask(budget.particles);
        let ranked = rank(space, eased.as_deref().unwrap_or(objective), positions, progress);
        let better = ranked
            .iter()
            .map(|(_, it)| it)
            .filter(|it| it.is_vetted && it.assessment.fitness > best.assessment.fitness);
        let is_fit = |tried: &&Tried| {
            !tried.assessment.broken.is_empty()
                || objective.keeps_limits_widely(&space.candidate(&tried.position), progress) == Some(true)
        };
        if let Some(leader) = better.take(LEADERS).find(is_fit) {
            earlier.push(std::mem::replace(&mut best, leader.clone()));
        }
        note(&mut standing, &best);
        if progress.is_cancelled() {
            break;
        }
        temptations.note(ranked.iter().map(|(_, it)| (&it.position[..], &it.assessment)), &best.assessment);
        strategy.tell(ranked.iter().map(|(index, _)| *index), &best.position);
    }

    // A search that was stopped has no time for these checks. The verdict still tells the truth about its best.
    let objective = eased.as_deref().unwrap_or(objective);
    let sound = std::iter::once(&best).chain(earlier.iter().rev()).take_while(|it| it.assessment.broken.is_empty());
    // A best that breaks a limit on one unseen seed would be given up whole, so an earlier one takes its place.
    let sound = sound.skip_while(|tried| {
        let trials = objective.held_out(&space.candidate(&tried.position), &progress.part());
        trials.into_iter().flatten().any(|trial| trial.shortfall.is_some())
    });
    let is_confirmed = |tried: &&Tried| objective.confirms(&space.candidate(&tried.position), progress) == Some(true);
    // Confirming is dear, so the way back through the earlier bests takes ever longer strides.
    let mut strides = (1usize..).zip(sound).filter(|(place, _)| place.is_power_of_two()).map(|(_, tried)| tried);
    let best = strides.find(is_confirmed).unwrap_or(&best);
    let assess = |position: &[f64]| Some(try_fully(space, objective, position, progress)?.assessment);
    let held_back_by = temptations.held_back_by(&best.assessment, assess);
    Standing { best: space.candidate(&best.position), held_back_by, ..standing }
}

fn try_fully(space: &Space, objective: &dyn Objective, position: &[f64], progress: &Progress) -> Option<Tried> {
    let candidate = space.candidate(position);
    let assessment = objective.vet(&candidate, objective.assess(&candidate, progress)?, progress)?;
    Some(Tried { position: position.to_vec(), assessment, is_vetted: true })
}

/// The candidates, each with its index, from the best down. The strategy learns only from the better half, and vetting
/// can only lower a rank, so a candidate is vetted only once it is in that half.
fn rank(
    space: &Space,
    objective: &dyn Objective,
    positions: Vec<Vec<f64>>,
    progress: &Progress,
) -> Vec<(usize, Tried)> {
    let elite = Strategy::elite(positions.len());
    let assess = |(index, position): (usize, Vec<f64>)| {
        let assessment = objective.assess(&space.candidate(&position), progress).inspect(|_| progress.advance())?;
        Some((index, Tried { position, assessment, is_vetted: false }))
    };
    let mut ranked: Vec<_> = positions.into_par_iter().enumerate().with_max_len(1).filter_map(assess).collect();
    loop {
        ranked.sort_by(|(_, a), (_, b)| b.assessment.fitness.total_cmp(&a.assessment.fitness));
        let open: Vec<_> = ranked.iter_mut().take(elite).map(|(_, it)| it).filter(|it| !it.is_vetted).collect();
        if open.is_empty() || progress.is_cancelled() {
            return ranked;
        }
        open.into_par_iter().with_max_len(1).for_each(|tried| {
            if let Some(vetted) = objective.vet(&space.candidate(&tried.position), tried.assessment.clone(), progress) {
                (tried.assessment, tried.is_vetted) = (vetted, true);
            }
        });
    }
}
