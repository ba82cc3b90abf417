//! A search by evolution, for an objective whose limits may be dear to check or beyond reach.

use rayon::prelude::*;

use super::evolution::Strategy;
use super::limit::Temptations;
use super::race::Race;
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
    // The objective as the search has eased it or made it stricter, if it has.
    let (mut adapted, mut is_eased) = (None, false);
    if !is_fit(space, objective, &mut adapted, &best, progress) {
        best = adapted.as_deref().and_then(|it| try_fully(space, it, &best.position, progress)).unwrap_or(best);
    }
    let mut note = |standing: &mut Standing, best: &Tried| {
        standing.best = space.candidate(&best.position);
        standing.history.push(objective.figure(best.assessment.fitness));
        observe(standing);
    };
    note(&mut standing, &best);

    let mut race = Race::new(space, &best.position, budget.iterations, seed);
    let (mut earlier, mut temptations) = (Vec::new(), Temptations::default());
    let patience = (PATIENCE * budget.iterations as f64).ceil() as usize;
    for iteration in 0..budget.iterations {
        if !is_eased && iteration >= patience {
            let mut broken = best.assessment.broken.clone();
            // Vetting can pass a loop that has no margin at all, such as one that rests in a dead zone.
            if iteration == patience && objective.confirms(&standing.best, progress) == Some(false) {
                let lapses = objective.audit(&standing.best, progress).unwrap_or_default().lapses;
                broken.extend(lapses.into_iter().map(|(limit, _)| limit));
            }
            let eased =
                adapted.as_deref().unwrap_or(objective).eased(space.original(), &standing.best, &broken, progress);
            let again = |position: &Vec<f64>| try_fully(space, eased.as_deref()?, position, progress);
            let starts = [again(&best.position), again(&space.start())].into_iter().flatten();
            if let Some(start) = starts.max_by(|a, b| a.assessment.fitness.total_cmp(&b.assessment.fitness)) {
                (best, earlier, temptations) = (start, Vec::new(), Temptations::default());
                race = Race::new(space, &best.position, budget.iterations - iteration, seed);
            }
            (is_eased, adapted) = (eased.is_some(), eased.or(adapted));
        }
        let positions = race.ask(budget.particles, &best.position);
        let loss = |assessment: &Assessment| assessment.loss_beside(&best.assessment, race.price());
        let ranked = rank(space, adapted.as_deref().unwrap_or(objective), positions, loss, progress);
        let tried = ranked.iter().map(|(_, it)| it);
        let mut better: Vec<_> =
            tried.filter(|it| it.is_vetted && it.assessment.fitness > best.assessment.fitness).collect();
        better.sort_by(|a, b| b.assessment.fitness.total_cmp(&a.assessment.fitness));
        let leader = better.into_iter().take(LEADERS).find(|it| is_fit(space, objective, &mut adapted, it, progress));
        earlier.extend(leader.map(|leader| std::mem::replace(&mut best, leader.clone())));
        note(&mut standing, &best);
        if progress.is_cancelled() {
            break;
        }
        temptations.note(ranked.iter().map(|(_, it)| (&it.position[..], &it.assessment)), &best.assessment);
        let order: Vec<_> = ranked.iter().map(|(index, it)| (*index, &it.assessment)).collect();
        race.tell(&order, &best.position, leader.is_some());
    }

    // A search that was stopped has no time for these checks. The verdict still tells the truth about its best.
    let objective = adapted.as_deref().unwrap_or(objective);
    let sound = std::iter::once(&best).chain(earlier.iter().rev()).take_while(|it| it.assessment.broken.is_empty());
    let is_confirmed = |tried: &&Tried| objective.confirms(&space.candidate(&tried.position), progress) == Some(true);
    // Confirming is dear, so the way back through the earlier bests takes ever longer strides.
    let mut strides = (1usize..).zip(sound).filter(|(place, _)| place.is_power_of_two()).map(|(_, tried)| tried);
    let best = strides.find(is_confirmed).unwrap_or(&best);
    let assess = |position: &[f64]| Some(try_fully(space, objective, position, progress)?.assessment);
    let held_back_by = temptations.held_back_by(&best.assessment, assess);
    Standing { best: space.candidate(&best.position), held_back_by, ..standing }
}

/// Whether a candidate does no worse on further seeds than it seems to, so that it is fit to be the best. If it is not,
/// `adapted` becomes an objective that shows why.
fn is_fit(
    space: &Space,
    objective: &dyn Objective,
    adapted: &mut Option<Box<dyn Objective>>,
    tried: &Tried,
    progress: &Progress,
) -> bool {
    if !tried.assessment.broken.is_empty() {
        return true;
    }
    match adapted.as_deref().unwrap_or(objective).stricter_for(&space.candidate(&tried.position), progress) {
        Some(Some(stricter)) => *adapted = Some(stricter),
        Some(None) => return true,
        None => {}
    }
    false
}

fn try_fully(space: &Space, objective: &dyn Objective, position: &[f64], progress: &Progress) -> Option<Tried> {
    let candidate = space.candidate(position);
    let assessment = objective.vet(&candidate, objective.assess(&candidate, progress)?, progress)?;
    Some(Tried { position: position.to_vec(), assessment, is_vetted: true })
}

/// The candidates, each with its index, from the least `loss` up and then by their fitness. The strategy learns only from
/// the better half, and vetting can only lower a rank, so a candidate is vetted only once it is in that half.
fn rank(
    space: &Space,
    objective: &dyn Objective,
    positions: Vec<Vec<f64>>,
    loss: impl Fn(&Assessment) -> Option<f64>,
    progress: &Progress,
) -> Vec<(usize, Tried)> {
    let elite = Strategy::elite(positions.len());
    let assess = |(index, position): (usize, Vec<f64>)| {
        let assessment = objective.assess(&space.candidate(&position), progress).inspect(|_| progress.advance())?;
        Some((index, Tried { position, assessment, is_vetted: false }))
    };
    let mut ranked: Vec<_> = positions.into_par_iter().enumerate().with_max_len(1).filter_map(assess).collect();
    loop {
        ranked.sort_by(|(_, Tried { assessment: a, .. }), (_, Tried { assessment: b, .. })| {
            let [first, second] = [a, b].map(|it| loss(it).unwrap_or(f64::INFINITY));
            first.total_cmp(&second).then(b.fitness.total_cmp(&a.fitness))
        });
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
