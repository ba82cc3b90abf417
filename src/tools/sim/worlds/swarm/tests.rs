use proptest::prelude::*;

use super::*;
use crate::runtime::model::System;
use crate::runtime::testing;
use crate::tools::progress::Progress;
use crate::tools::sim::tests::{Runs, kind, on_threads, with_system};
use crate::tools::sim::worlds::swarm::presets::DWEEB;
use crate::tools::sim::{Scenario, Until, built_in};

fn setup(words: &str) -> Setup {
    crate::tools::sim::tests::setup("swarm", words)
}

fn runs(words: &str, seeds: usize) -> Runs {
    Runs::of(&setup(words), seeds)
}

fn finish(mut swarm: Swarm, setup: &Setup) -> Swarm {
    while !swarm.is_over() {
        swarm.step(setup);
    }
    swarm
}

#[test]
fn without_twiddle_deaths_come_in_a_few_spots_and_steps() {
    let (massacre, control) = (runs("massacre", 6), runs("massacre dweeb_twiddle=0.2", 2));
    assert!(massacre.each("caught").all(|caught| caught == 5000.0));
    assert!(massacre.each("death_spots").all(|spots| spots <= 12.0));
    assert!(massacre.each("worst_ten_share").all(|share| share >= 0.95));
    assert!(control.mean("death_spots") > 12.0 && control.mean("worst_ten_share") < 0.95);
}

#[test]
fn twiddle_saves_most_dweebs_until_the_bullies_twiddle_too() {
    let (twiddle, mob) = (runs("twiddle", 10), runs("mob", 10));
    assert!(twiddle.each("caught").all(|caught| caught < 1000.0));
    assert!(runs("twiddle dweeb_twiddle=0", 4).mean("caught") > 1200.0);
    assert!(mob.mean("caught") >= 2.0 * twiddle.mean("caught"));
    assert!(mob.each("bully_positions").all(|positions| positions >= 22.0));
    assert!(twiddle.mean("bully_positions") <= 17.0);
}

#[test]
fn one_bully_kills_singly_with_a_massacre_now_and_then() {
    let one = runs("one-bully", 4);
    assert!(one.mean("single_kill_share") >= 0.3 && one.mean("massacres") >= 2.0);
    assert!(runs("one-bully dweeb_twiddle=0", 4).mean("single_kill_share") < 0.3);
}

#[test]
fn twiddling_bullies_stagger() {
    assert!(runs("drunk", 4).each("straightness").all(|straightness| straightness < 0.6));
    assert!(runs("drunk bully_twiddle=0", 4).mean("straightness") > 0.65);
}

#[test]
fn dweebs_retreat_to_the_partition_of_still_bullies() {
    assert!(runs("paralyzed", 4).each("on_voronoi").all(|share| share >= 0.95));
    assert!(runs("paralyzed dweeb_twiddle=1", 4).each("on_voronoi").all(|share| share < 0.3));
}

#[test]
fn only_the_designed_dweebs_run_the_diagonal_or_decoy() {
    let is_diagonal_run = |runs: &Runs| {
        runs.mean("corner_watch") >= 0.15 && runs.mean("on_diagonal") >= 0.8 && runs.mean("crossings") >= 1.0
    };
    let (decoy, fleeing) = (runs("self-sacrifice", 20), runs("diagonal-run brain=flee", 20));
    let unevolved = Runs::of(&with_system(setup("diagonal-run"), DWEEB.system()), 20);
    assert_eq!(setup("diagonal-run").constants, setup("self-sacrifice").constants, "they share their controls");
    assert!(is_diagonal_run(&runs("diagonal-run", 20)));
    assert!(![&decoy, &fleeing, &unevolved].into_iter().any(is_diagonal_run));
    assert!(decoy.mean("decoy") >= 0.25);
    assert!(unevolved.mean("decoy") < 0.25 && fleeing.mean("decoy") < 0.25);
}

#[test]
fn freezing_beats_anticipating_bullies_and_no_others() {
    let life = |words: &str| runs(&format!("possum {words}"), 10).mean("median_life");
    for freezing in ["brain=fuzzy", "brain=flee freeze_within=2.5"] {
        assert!(life(freezing) >= 5.0 * life("brain=flee"), "{freezing}");
        let fooled = life(&format!("{freezing} anticipate=false"));
        assert!(life("brain=flee anticipate=false") >= 5.0 * fooled, "{freezing}");
    }
}

#[test]
fn dweebs_flock_only_if_they_see_their_neighbours() {
    assert!(runs("flock steps=300", 4).each("alignment").all(|alignment| alignment > 0.85));
    assert!(runs("flock steps=300 sight=0", 4).each("alignment").all(|alignment| alignment < 0.5));
}

#[test]
fn fuzzy_bullies_catch_dweebs_that_plain_ones_cannot_and_their_rules_decide() {
    assert!(runs("fuzzy-bullies steps=800", 4).each("caught").all(|caught| caught >= 12.0));
    assert!(runs("fuzzy-bullies steps=800 bully_brain=chase", 4).each("caught").all(|caught| caught < 5.0));
    let unled = presets::BULLY.json.replace("Lead IS OneStep", "Lead IS FarAhead");
    let unled = with_system(setup("fuzzy-bullies steps=800"), System::from_bytes(unled.as_bytes()).unwrap());
    assert!(Runs::of(&unled, 4).mean("caught") < 12.0);
}

#[test]
fn a_part_is_marked_within_seconds_and_only_where_it_is_played() {
    // The steps at which some dweeb is marked, in the first so many seconds of a scenario as it is shown.
    let marked = |name: &str, change: &str, part: Part, seconds: f64| {
        let scenario = Scenario::built_in(kind("swarm").scenario(name).unwrap());
        let setup = setup(format!("{name} {change}").trim_end());
        let mut swarm = Swarm::new(&setup.constants, scenario.seed);
        let steps = seconds * setup.spec().clock.steps_per_second() * scenario.speed.unwrap_or(1.0);
        let is_marked = |_: &usize| {
            swarm.step(&setup);
            swarm.marks().iter().any(|mark| mark.part == part && mark.is_steady())
        };
        (0..steps as usize).filter(is_marked).count()
    };
    for (name, part) in [("diagonal-run", Part::Runner), ("self-sacrifice", Part::Decoy), ("possum", Part::PlayingDead)]
    {
        assert!(marked(name, "", part, 5.0) > 0, "{name}");
        assert!(marked(name, "", part, 10.0) > 3 * marked(name, "brain=flee", part, 10.0), "{name}");
    }
    assert_eq!(marked("massacre", "", Part::PlayingDead, 10.0), 0, "a dweeb in a corner is stuck, and not playing");
    assert_eq!((runs("possum", 2).mean("playing_dead"), runs("fuzzy", 2).mean("playing_dead")), (1.0, 0.0));
}

#[test]
fn the_killing_scenarios_kill_within_seconds() {
    for (name, measure, least) in
        [("massacre", "massacres", 2.0), ("one-bully", "killing_steps", 5.0), ("one-bully", "massacres", 1.0)]
    {
        let scenario = Scenario::built_in(kind("swarm").scenario(name).unwrap());
        let setup = setup(&format!("{name} steps={}", 6.0 * 30.0 * scenario.speed.unwrap_or(1.0)));
        let run = setup.run(scenario.seed, Until::Over, &Progress::default()).unwrap();
        assert!(run.get(setup.spec(), measure).unwrap() >= least, "{name}: {run:?}");
    }
}

#[test]
fn a_misspelt_optional_output_is_pointed_out() {
    let json = built_in::find("FlockingDweeb").unwrap().json.replace("Cohere", "Cohear");
    let remarks = with_system(setup("flock"), System::from_bytes(json.as_bytes()).unwrap()).departures();
    assert_eq!(remarks, ["the swarm reads no output named Cohear; did you mean Cohere?"]);
}

#[test]
fn empty_and_crowded_worlds_stay_finite() {
    let odd = ["bullies=0", "dweebs=0", "bullies=0 dweebs=0", "dweebs=1", "arena=0.001", "bullies=40", "dweeb_speed=0"];
    for words in odd {
        for rest in
            ["brain=flee", "brain=fuzzy", "anticipate=true bully_twiddle=0", "capture_radius=0", "bully_brain=fuzzy"]
        {
            let setup = setup(&format!("fuzzy steps=110 {words} {rest}"));
            let mut piled = Swarm::new(&setup.constants, 1);
            piled.bullies.iter_mut().for_each(|bully| bully.position = Point::default());
            piled.dweebs.iter_mut().for_each(|dweeb| dweeb.position = Point::default());
            for swarm in [Swarm::new(&setup.constants, 1), piled].map(|swarm| finish(swarm, &setup)) {
                let bullies = swarm.bullies.iter().map(|bully| bully.position);
                let mut places = bullies.chain(swarm.dweebs.iter().map(|dweeb| dweeb.position));
                assert!(places.all(|at| at == inside(at, &swarm.params)), "{words} {rest}");
                assert!(swarm.measures().into_iter().flatten().all(f64::is_finite), "{words} {rest}");
                assert!(!swarm.bullies.is_empty() || swarm.tally.deaths.is_empty());
            }
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for words in ["mob brain=flee", "mob brain=fuzzy", "flock bully_brain=fuzzy"] {
        // So many that both the steering and the building of the index are split.
        let setup = setup(&format!("{words} dweebs=17000 bullies=40 steps=8"));
        let [one, four] = [1, 4].map(|threads| on_threads(threads, || finish(Swarm::new(&setup.constants, 1), &setup)));
        assert!(one.dweebs == four.dweebs && one.bullies == four.bullies && one.tally.deaths == four.tally.deaths);
    }
}

#[test]
fn no_free_dweeb_is_ever_within_the_capture_radius() {
    let setup = setup("fuzzy dweebs=300 bully_speed=4 dweeb_speed=3 capture_radius=1.5");
    let mut swarm = Swarm::new(&setup.constants, 1);
    for _ in 0..100 {
        swarm.step(&setup);
        let is_clear = |dweeb: &Dweeb| swarm.bullies.iter().all(|bully| bully.position.distance(dweeb.position) > 1.5);
        assert!(swarm.dweebs.iter().all(is_clear));
    }
    assert!(!swarm.tally.deaths.is_empty());
}

#[test]
fn the_steering_that_is_shown_is_the_step_that_is_taken() {
    for setup in ["fuzzy", "fuzzy brain=flee", "flock", "fuzzy-bullies"].map(setup) {
        let mut swarm = Swarm::new(&setup.constants, 1);
        for _ in 0..30 {
            let dweeb = swarm.dweebs[0];
            let expected = inside(dweeb.position + swarm.steering(dweeb.id, &setup).unwrap().step, &swarm.params);
            let bully =
                inside(swarm.bullies[1].position + swarm.steering(bully_id(1), &setup).unwrap().step, &swarm.params);
            swarm.step(&setup);
            assert!(swarm.bullies[1].position.distance(bully) < 1e-9);
            assert_eq!(swarm.dweeb(dweeb.id).map_or_else(|| expected, |dweeb| dweeb.position), expected);
        }
    }
}

/// Points that often share a wall, a line or a spot.
fn points(most: usize) -> impl Strategy<Value = Vec<Point>> {
    let along = || prop_oneof![Just(0.0), Just(150.0), Just(40.0), 0.0..150.0];
    prop::collection::vec((along(), along()).prop_map(|(x, y)| Point::new(x, y)), 0..most)
}

proptest! {
    #![proptest_config(testing::seeded(200))]

    #[test]
    fn the_index_agrees_with_a_scan(points in points(300), queries in points(20), except in 0..300usize) {
        let index = Index::new(points.iter().copied());
        for to in queries.into_iter().chain(points.get(except).copied()) {
            let others = points.iter().enumerate().filter(|(at, _)| *at != except).map(|(_, point)| *point);
            let found = index.nearest(to, Some(except));
            prop_assert_eq!(found.map(|found| found.distance), tree::scan(others, to).map(|found| found.distance));
            prop_assert!(found.is_none_or(|found| found.index != except && points[found.index] == found.position));
        }
    }

    #[test]
    fn the_neighbours_are_the_nearest_in_sight(points in points(300), own in 0..300usize, sight in 0.0..60.0f64) {
        let to = points.get(own).copied().unwrap_or_default();
        let others = points.iter().enumerate().filter(|(at, _)| *at != own).map(|(_, point)| point.distance(to));
        let mut expected: Vec<f64> = others.filter(|&distance| distance < sight).collect();
        expected.sort_by(f64::total_cmp);
        expected.truncate(7);
        let tree = tree::Tree::new(points.iter().copied());
        prop_assert_eq!(Vec::from_iter(tree.around::<7>(to, sight, Some(own)).map(|it| it.distance)), expected);
    }

    #[test]
    fn voronoi_cells_tile_the_arena(mut sites in points(40)) {
        sites.push(Point::new(75.0, 75.0));
        sites.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        sites.dedup();
        let mut area = 0.0;
        for (own, site) in sites.iter().enumerate() {
            let cell = voronoi::cell(&sites, own, 150.0);
            for (corner, next) in cell.iter().zip(cell.iter().cycle().skip(1)) {
                area += corner.sideways().dot(*next) / 2.0;
                prop_assert!(sites.iter().all(|other| corner.distance(*site) <= corner.distance(*other) + 1e-6));
            }
        }
        prop_assert!((area - 150.0 * 150.0).abs() < 1e-6, "{area}");
    }
}
