//! The engine through the public API: one row, batches, large rule bases, exact results, updates and two cores.

pub mod support;

use std::hint::black_box;

use fuzzyforge::{Engine, System};

use support::systems::{Workload, exact_gaussians, full_grid, preset};
use support::{Target, best_of, by_turns, controller, figure, heading, seconds, time, time_ratio};

const ROWS: usize = 100_000;
const RUNS: usize = 15;

fn main() {
    let fire_control = preset("turret/FireControl.json");
    heading("One evaluation");
    alone_and_in_batch("FireControl", &Workload::fire_control(&fire_control, ROWS));
    alone_and_in_batch("Dweeb", &Workload::new(&System::load(preset("swarm/Dweeb.json")).unwrap(), ROWS));
    let system = System::load(&fire_control).unwrap();
    figure("Compiling FireControl", time(best_of(200, || Engine::new(&system))));

    heading("A full grid of triangles: 10,000 rules against 100, which are 2 inputs of 10 sets");
    let small = Workload::new(&full_grid(2, 10), ROWS);
    for (inputs, sets) in [(4, 10), (2, 100)] {
        let large = Workload::new(&full_grid(inputs, sets), ROWS);
        for (way, measure) in [("alone", Workload::time_alone as fn(&_) -> _), ("in a batch", Workload::time_batch)] {
            let times = by_turns(RUNS, || measure(&large), || measure(&small));
            time_ratio(&format!("{inputs} inputs of {sets} sets, a row {way}"), times, Target::AtMost(10.0));
        }
    }

    heading("Exact results: evenly spaced Gaussian output sets, all of them concluded");
    let [many, few] = [70, 7].map(|sets| Workload::new(&exact_gaussians(sets), 200));
    time_ratio("70 sets against 7", by_turns(RUNS, || many.time_alone(), || few.time_alone()), Target::AtMost(15.0));

    heading("An update of a 49-rule controller, against its fuzzy part alone");
    for defuzzifier in ["Centroid", "WeightedAverage"] {
        update_against_fuzzy_part(defuzzifier);
    }

    heading("Two cores");
    let work = Workload::fire_control(&fire_control, 20 * ROWS);
    let times = by_turns(RUNS, || on_threads(&work, 1), || on_threads(&work, 2));
    time_ratio("A batch of 2,000,000 FireControl rows", times, Target::AtLeast(1.7));
}

fn alone_and_in_batch(name: &str, work: &Workload) {
    let [alone, in_batch] = by_turns(RUNS, || work.time_alone(), || work.time_batch());
    figure(&format!("{name}, a row alone"), time(alone));
    figure(&format!("{name}, a row in a batch"), time(in_batch));
}

/// The fuzzy part alone gets the inputs that the controller gave it.
fn update_against_fuzzy_part(defuzzifier: &str) {
    let design = controller::design(&controller::presets(defuzzifier)[0]);
    let [rows, fuzzy_rows] = controller::rows(&design, ROWS);
    let engine = Engine::fuzzy_part(design.chain().interface());
    let (mut state, mut whole, mut alone) = (design.state(), design.scratch(), engine.scratch());
    let dt = black_box(controller::STEP);
    let mut update = |row: &[f64]| design.update(&mut state, dt, row, black_box(&mut [0.0]), &mut whole).unwrap();
    let mut evaluate = |row: &[f64]| engine.evaluate(row, black_box(&mut [0.0]), &mut alone).unwrap();
    let times = by_turns(
        RUNS,
        || seconds(|| rows.chunks_exact(2).for_each(&mut update)) / ROWS as f64,
        || seconds(|| fuzzy_rows.chunks_exact(2).for_each(&mut evaluate)) / ROWS as f64,
    );
    time_ratio(defuzzifier, times, Target::AtMost(1.25));
}

/// Shares the engine, and gives each thread a part of the rows and a scratch.
fn on_threads(work: &Workload, threads: usize) -> f64 {
    let (mut outputs, engine) = (work.outputs(), &work.engine);
    let share = outputs.len() / threads;
    let parts = work.inputs.chunks(work.inputs.len() / threads).zip(outputs.chunks_mut(share));
    seconds(|| {
        std::thread::scope(|scope| {
            for (inputs, outputs) in parts {
                scope.spawn(move || engine.evaluate_batch(inputs, outputs, &mut engine.scratch()).unwrap());
            }
        });
    })
}
