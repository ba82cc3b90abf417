//! How the swarm's step scales.

pub mod support;

use support::crowd::Crowd;
use support::{Target, by_turns, figure, heading, seconds, time_ratio};

const STEPS: usize = 10;
const RUNS: usize = 5;
const FRAME: f64 = 1.0 / 60.0;
/// The search for the largest swarm counts in these, up to the world's limit.
const THOUSAND: usize = 1000;
const MAX_THOUSANDS: usize = 1000;

fn main() {
    heading("A step for each agent: 100,000 fuzzy dweebs and 1,000 bullies against 10,000 and 100");
    for (caption, crowd) in [("Scattered", Crowd::scattered as fn(_) -> _), ("Clumped", Crowd::clumped)] {
        let (large, small) = (crowd(100_000), crowd(10_000));
        time_ratio(caption, by_turns(RUNS, || each_agent(&large), || each_agent(&small)), Target::AtMost(2.0));
    }

    let holds = |thousands: &usize| {
        let crowd = Crowd::scattered(thousands * THOUSAND);
        let agents = crowd.clone().step() as f64;
        (0..RUNS).map(|_| each_agent(&crowd) * agents).take_while(|&step| step < 3.0 * FRAME).any(|step| step <= FRAME)
    };
    let largest = Vec::from_iter(1..=MAX_THOUSANDS).partition_point(holds);
    figure("The most dweebs at 60 steps a second, on all cores", format!("{largest},000"));
}

/// The seconds for each agent in the first few steps.
fn each_agent(crowd: &Crowd) -> f64 {
    let (mut crowd, mut agents) = (crowd.clone(), 0);
    seconds(|| (0..STEPS).for_each(|_| agents += crowd.step())) / agents as f64
}
