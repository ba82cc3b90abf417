use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::runtime::model::{Choice, Side, System};
use crate::runtime::project::Source;
use crate::runtime::testing;
use crate::tools::progress::Progress;
use crate::tools::sim::tests::{Runs, kind, on_threads, with_system};
use crate::tools::sim::{Constants, Scenario, Timeline, Until, load};

fn setup(words: &str) -> Setup {
    crate::tools::sim::tests::setup("arena", words)
}

/// The soldier, after a change to its JSON.
fn soldier(change: impl FnOnce(&mut Value)) -> System {
    let mut json: Value = serde_json::from_str(presets::SOLDIER.json).unwrap();
    change(&mut json);
    System::from_bytes(json.to_string().as_bytes()).unwrap()
}

/// An enemy with these inputs, which always chooses its one action.
fn always(action: &str, inputs: Value) -> System {
    let mut all = vec![
        json!({ "Name": "Clock", "Range": { "Min": 0, "Max": 1 }, "Sets": [{ "Name": "Any", "Function": { "Type": "Constant", "Level": 1 } }] }),
    ];
    all.extend(inputs.as_array().cloned().unwrap_or_default());
    soldier(|json| {
        json["Inputs"] = all.into();
        json["Outputs"] = json!([{ "Name": action, "Range": { "Min": 0, "Max": 1 }, "Sets": [{ "Name": "Yes", "Function": { "Type": "Singleton", "Value": 1, "Tolerance": 0 } }] }]);
        json["Rules"] = json!([format!("IF Clock IS Any THEN {action} IS Yes")]);
        json["Editor"] = json!({ "Decisions": [{ "Name": "Action", "Outputs": [action] }] });
    })
}

fn number_input(name: &str, min: f64, max: f64) -> Value {
    json!({ "Name": name, "Range": { "Min": min, "Max": max }, "DefaultValue": min, "Sets": [] })
}

fn after(steps: usize, setup: &Setup, seed: u64) -> Fight {
    let mut fight = Fight::new(setup, seed);
    while fight.steps < steps && !fight.is_over() {
        fight.step(setup);
    }
    fight
}

fn with_bindings(mut setup: Setup, bindings: Value) -> Setup {
    let scenario = json!({ "World": "arena", "Bindings": bindings }).to_string();
    let own = Scenario::read(scenario.as_bytes()).unwrap().constants;
    setup.constants = Bindings::of(own.world()).clone().into_constants(&setup.constants);
    setup
}

#[test]
fn only_a_squad_that_attacks_deals_damage() {
    for behaviour in Behaviour::ALL {
        let runs = Runs::of(&with_system(setup("skirmish time_limit=20"), always(behaviour.key(), Value::Null)), 4);
        assert!(
            runs.each("damage_dealt").all(|damage| (damage > 0.0) == (*behaviour == Behaviour::Attack)),
            "{behaviour:?}"
        );
        assert!(runs.each("switches_per_minute").all(|switches| switches == 0.0));
    }
}

#[test]
fn each_behaviour_does_what_it_says() {
    // The squad starts hurt and with one round, in the middle, against a player who only stands there.
    let ended = |behaviour: Behaviour, signal: Signal, seed: u64| {
        let setup =
            with_system(setup("skirmish player=dummy agents=3 health_kits=12"), always(behaviour.key(), Value::Null));
        let mut fight = Fight::new(&setup, seed);
        for (agent, y) in fight.agents.iter_mut().zip([2.0, 12.0, 22.0]) {
            (agent.body.health, agent.body.ammo, agent.body.position) =
                (30.0, 1, fight.terrain.free(Point::new(14.0, y)));
            *agent = Agent::new(agent.body);
        }
        let before = fight.sense(0, signal);
        (0..900).for_each(|_| fight.step(&setup));
        (before, fight.sense(0, signal))
    };
    for seed in 1..=6 {
        assert!(ended(Behaviour::Chase, Signal::Distance, seed).1 < 2.5, "{seed}");
        assert!(ended(Behaviour::Flee, Signal::Distance, seed).1 > 24.0, "{seed}");
        assert_eq!(ended(Behaviour::TakeCover, Signal::InCover, seed).1, 1.0, "{seed}");
        assert_eq!(ended(Behaviour::Reload, Signal::Ammo, seed), (1.0, 8.0));
        assert!(ended(Behaviour::Heal, Signal::Health, seed).1 >= 90.0, "{seed}");
        assert_eq!(ended(Behaviour::Regroup, Signal::Allies, seed), (0.0, 2.0));
        let [(before, idle), (_, patrolled)] =
            [Behaviour::Idle, Behaviour::Patrol].map(|it| ended(it, Signal::Distance, seed));
        assert!(idle == before && patrolled != before);
        assert_eq!(ended(Behaviour::Patrol, Signal::Health, seed), (30.0, 30.0), "a kit is only for one who heals");
    }
}

#[test]
fn a_veto_is_never_broken() {
    let shots_by_the_hurt = |veto: &str| {
        let system = soldier(|json| {
            json["Editor"]["Decisions"][0] =
                json!({ "Name": "Action", "Outputs": ["Attack", "Chase"], "MinTime": 5, "Vetoes": { "Attack": veto } });
        });
        let (setup, mut shots) = (with_system(setup("skirmish think_interval=0"), system), 0);
        for seed in 1..=5 {
            let mut fight = Fight::new(&setup, seed);
            while !fight.is_over() {
                // Health is Low to a degree of 0.5 at 40.
                let hurt: Vec<bool> = fight.agents.iter().map(|agent| agent.body.health <= 40.0).collect();
                fight.step(&setup);
                shots += fight
                    .shots
                    .iter()
                    .filter(|shot| shot.time == fight.time() && shot.by.is_some_and(|by| hurt[by]))
                    .count();
            }
        }
        shots
    };
    assert_eq!(shots_by_the_hurt("Health IS Low"), 0);
    assert!(shots_by_the_hurt("Ammo IS Empty") > 10);
}

#[test]
fn a_margin_lowers_the_switches() {
    let switches = |margin: f64| {
        let system = soldier(|json| {
            json["Editor"]["Decisions"][0] =
                json!({ "Name": "Action", "Outputs": ["Attack", "Chase", "Heal"], "Margin": margin });
        });
        // An agent that runs in from afar and away from near by lives on the edge between the two.
        let setup = with_bindings(
            with_system(setup("skirmish time_limit=20"), system),
            json!({ "Actions": { "Attack": "Flee" } }),
        );
        Runs::of(&setup, 8).mean("switches_per_minute")
    };
    let [none, some, wide] = [0.0, 0.1, 0.4].map(switches);
    assert!(some < 0.8 * none && wide < some, "{none}, {some}, {wide}");
}

#[test]
fn a_wider_low_makes_the_squad_timid() {
    let healing = |foot: f64, shoulder: f64| {
        let system = soldier(|json| {
            json["Inputs"][0]["Sets"][0]["Function"] = json!({ "Type": "Ramp", "Foot": foot, "Shoulder": shoulder })
        });
        let runs = with_system(setup("skirmish"), system).run_seeds(1, 12, Until::Over, &Progress::default()).unwrap();
        assert!(runs.iter().all(|run| (run.shares.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9));
        runs.iter().map(|run| run.share("Heal").unwrap()).sum::<f64>()
    };
    assert!(healing(100.0, 90.0) > 1.5 * healing(60.0, 20.0));
}

#[test]
fn nobody_stands_in_an_obstacle_or_shoots_through_one() {
    let odd = [
        "agents=60 obstacles=12",
        "blades=0.5 player=rusher speed=20",
        "player=sniper spread=45",
        "obstacles=0 health_kits=0 ammo_boxes=0",
        "agents=1 speed=0 reload_time=0",
    ];
    for (words, seed) in odd.into_iter().zip(1..) {
        let setup = setup(&format!("skirmish time_limit=12 {words}"));
        let mut fight = Fight::new(&setup, seed);
        while !fight.is_over() {
            fight.step(&setup);
            for body in fight.agents.iter().map(|agent| &agent.body).chain([&fight.player.body]) {
                assert!(body.position.distance(fight.terrain.free(body.position)) < 1e-9, "{words}");
                assert!((body.facing.length() - 1.0).abs() < 1e-9, "{words}");
            }
            assert!(
                fight.shots.iter().all(|shot| fight.terrain.is_clear(shot.from, shot.from.lerp(shot.to, 0.999))),
                "{words}"
            );
        }
        assert!(fight.measures().into_iter().all(|value| value.unwrap().is_finite()), "{words}");
    }
}

#[test]
fn a_seed_gives_one_fight_on_any_number_of_threads_and_after_winding_back() {
    let setup = Arc::new(setup("skirmish"));
    let [one, four] =
        [1, 4].map(|threads| on_threads(threads, || setup.run_seeds(1, 6, Until::Over, &Progress::default())));
    assert_eq!(one, four);
    let mut timeline = Timeline::new(setup.clone(), 3);
    (0..500).for_each(|_| timeline.step(&setup));
    timeline.seek(333);
    assert_eq!(timeline.latest().steps(), 500);
    while !timeline.state().is_over() {
        timeline.step(&setup);
    }
    assert_eq!(*timeline.summary(), one.unwrap()[2]);
}

#[test]
fn the_probe_is_given_the_update_that_chose_the_action() {
    let setup = setup("skirmish");
    for steps in (1..900).step_by(53) {
        let fight = after(steps, &setup, 2);
        for agent in 0..fight.agents.len() {
            let moment = fight.observe(Some(agent as u32), &setup).unwrap().moments.remove(0).unwrap();
            let trace = moment.design.trace(&moment.before, moment.dt, &moment.inputs).unwrap();
            assert_eq!(trace.verdicts[0].winner, fight.record.action_of(agent).unwrap().place);
        }
    }
}

#[test]
fn a_signal_is_scaled_to_its_input_and_the_rest_stay_put() {
    let inputs = [
        ("HitPoints", 0.0, 2500.0),
        ("Wounds", 1.0, 5.0),
        ("DistToTarget", 100.0, 700.0),
        ("Mood", 3.0, 9.0),
        ("Rage", 0.0, 10.0),
    ];
    let system = always("Wait", inputs.map(|(name, min, max)| number_input(name, min, max)).into());
    let setup = with_bindings(with_system(setup("skirmish"), system), json!({ "Inputs": { "Clock": 0, "rage": 7.5 } }));
    let mut fight = Fight::new(&setup, 1);
    (fight.agents[0].body.health, fight.agents[0].body.position) =
        (25.0, fight.player.body.position + Point::new(15.0, 0.0));
    fight.step(&setup);
    assert_eq!(fight.agents[0].asked.as_ref().unwrap().1.inputs, [0.0, 625.0, 4.0, 400.0, 3.0, 7.5]);
    assert_eq!(setup.departures(), ["Mood is unbound, so it stays at its default value; see the arena's Bindings"]);
}

#[test]
fn a_length_that_suits_the_arena_is_given_in_its_own_unit() {
    let given = |max: f64, unit: &str| {
        let mut system = always("Wait", json!([number_input("Distance", 0.0, max)]));
        system.inputs[1].unit = unit.into();
        let setup = with_system(setup("skirmish"), system);
        let mut fight = Fight::new(&setup, 1);
        fight.agents[0].body.position = fight.player.body.position + Point::new(12.0, 0.0);
        fight.step(&setup);
        fight.agents[0].asked.as_ref().unwrap().1.inputs[1].round()
    };
    assert_eq!([given(2400.0, "cm"), given(50.0, "m"), given(100.0, "ft")], [1200.0, 12.0, 39.0]);
    assert_eq!([given(2400.0, "px"), given(500.0, "m")], [960.0, 200.0]);
}

#[test]
fn names_bind_by_their_words() {
    use Signal::*;
    for (names, meant) in [
        ("HP my_health HitPoints OwnHP", Some(Feed::Signal(Health))),
        ("PlayerHP TargetHealth", Some(Feed::Signal(PlayerHealth))),
        ("EnemyDistance DistanceToPlayer range", Some(Feed::Signal(Distance))),
        ("Proximity", Some(Feed::Reversed(Distance))),
        ("AlliesNearby FriendsClose PackSize", Some(Feed::Signal(Allies))),
        ("DistanceToCover", Some(Feed::Signal(CoverDistance))),
        ("MedkitDistance DistToHealthPack", Some(Feed::Signal(HealthDistance))),
        ("CanSeePlayer LOS PlayerVisible", Some(Feed::Signal(CanSee))),
        ("Arrows Mana AmmoLeft", Some(Feed::Signal(Ammo))),
        ("CoverNearby HasCover", Some(Feed::Signal(HasCover))),
        ("Mood TimeSinceSeen DistanceToHome AllyHealth PlayerWeapon Shipment", None),
    ] {
        names.split(' ').for_each(|name| assert_eq!(guess::feed(name), meant, "{name}"));
    }
    let enemy_health = |others: &[&str]| guess::feed_among("EnemyHealth", others.iter().copied()).unwrap().signal();
    assert_eq!([enemy_health(&["PlayerHealth"]), enemy_health(&["Health"])], [Some(Health), Some(PlayerHealth)]);
    for (name, meant) in [
        ("RunAway", Behaviour::Flee),
        ("RunToCover", Behaviour::TakeCover),
        ("melee_attack", Behaviour::Attack),
        ("FallBack", Behaviour::Flee),
        ("CallForHelp", Behaviour::Regroup),
    ] {
        assert_eq!(guess::behaviour(name), Some(meant), "{name}");
    }
    assert_eq!(guess::behaviour("Taunt"), None);
}

#[test]
fn a_category_hands_out_its_own_weapons() {
    let value = |(name, at): (&str, f64)| json!({ "Name": name, "Function": { "Type": "Triangle", "Left": at - 1.0, "Peak": at, "Right": at + 1.0 } });
    let input = json!({ "Name": "Weapon", "Range": { "Min": 0, "Max": 2 }, "Sets": ([("Bow", 0.0), ("GreatAxe", 1.0), ("Gaff", 2.0)].map(value)) });
    let mut system = always("Attack", json!([input]));
    system.inputs[1].kind = crate::runtime::model::InputKind::Category;
    let setup = with_bindings(with_system(setup("skirmish agents=4"), system), json!({ "Inputs": { "Clock": 0 } }));
    assert_eq!(setup.departures(), ["Gaff is unbound, so it counts as a gun; see the arena's Bindings"]);
    let fight = after(1, &with_bindings(setup, json!({ "Weapons": { "gaff": "Blade" } })), 1);
    let armed = |agent: usize| {
        (fight.agents[agent].asked.as_ref().unwrap().1.inputs[1], fight.wiring.weapon(agent, &fight.params))
    };
    assert_eq!(
        [0, 1, 2, 3].map(armed),
        [(0.0, Weapon::Gun), (1.0, Weapon::Blade), (2.0, Weapon::Blade), (0.0, Weapon::Gun)]
    );
}

#[test]
fn numeric_outputs_set_speed_and_aim() {
    let damage = |output: &str, level: f64| {
        let system = soldier(|json| {
            let sets =
                json!([{ "Name": "Fixed", "Function": { "Type": "Singleton", "Value": level, "Tolerance": 0 } }]);
            json["Outputs"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "Name": output, "Range": { "Min": 10, "Max": 20 }, "Sets": sets }));
            json["Rules"].as_array_mut().unwrap().push(format!("IF Health IS ANY Low THEN {output} IS Fixed").into());
        });
        Runs::of(&with_system(setup("skirmish player=dummy player_health=9000 time_limit=20"), system), 3)
            .mean("damage_dealt")
    };
    assert!(damage("Accuracy", 20.0) > 2.0 * damage("Accuracy", 10.0));
    let [half, full] = [10.0, 20.0].map(|level| damage("MoveSpeed", level));
    assert!(0.0 < half && half < 0.9 * full, "{half}, {full}");
}

#[test]
fn bindings_survive_saving_and_follow_a_new_name() {
    let text = include_str!("../../../../../tests/samples/scenario-3-arena.json");
    let scenario = Scenario::read(text.as_bytes()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&scenario.write()).unwrap(), serde_json::from_str::<Value>(text).unwrap());
    assert!(scenario.constants.iter().all(|(constant, value)| value != constant.default));

    let renamed =
        |old: &str, new: &str| Bindings::of(scenario.constants.world()).clone().renamed(Side::Input, old, new).inputs;
    assert_eq!(bindings::find(&renamed("Nerve", "Ammo"), "Ammo"), Some(&Feed::Reversed(Signal::UnderFire)));
    assert_eq!(bindings::find(&renamed("Health", "Zest"), "Zest"), Some(&Feed::Signal(Signal::Health)));
    assert_eq!(bindings::find(&renamed("Health", "Ammo"), "Ammo"), None, "the new name says what it is");
}

#[test]
fn a_faulty_binding_names_its_place_and_the_fix() {
    for (bindings, words) in [
        (json!({ "Inputs": { "Mood": "Helth" } }), ["Bindings.Inputs.Mood", "Health"]),
        (json!({ "Inputs": { "Mood": [] } }), ["Bindings.Inputs.Mood", "or a number"]),
        (json!({ "Actions": { "Taunt": "Fle" } }), ["Bindings.Actions.Taunt", "Flee"]),
        (json!({ "Action": {} }), ["Bindings.Action", "Actions"]),
    ] {
        let error = Scenario::read(json!({ "World": "arena", "Bindings": bindings }).to_string().as_bytes())
            .unwrap_err()
            .to_string();
        assert!(words.iter().all(|word| error.contains(word)), "{error}");
    }
    let stray = with_bindings(setup("skirmish"), json!({ "Inputs": { "Helth": "Ammo" } })).departures();
    assert!(stray[0].contains("\"Helth\"") && stray[0].contains("did you mean Health"), "{stray:?}");
}

#[test]
fn the_three_enemies_differ_and_each_has_a_fair_fight() {
    let shares = |name: &str| {
        let system = crate::tools::sim::built_in::find(name).unwrap().system();
        let own =
            Scenario { systems: vec![Source::BuiltIn(name.into())], ..Scenario::of_design(&system).unwrap().unwrap() };
        let setup = load::setup(&own).unwrap();
        let won = Runs::of(&setup, 40).mean("won");
        assert!(setup.departures().is_empty() && (0.2..=0.85).contains(&won), "{name} wins {won}");
        Wiring::of(&setup).behaviours.into_iter().flatten().collect::<Vec<_>>()
    };
    let [soldier, berserker, jackal] = ["Soldier", "Berserker", "Jackal"].map(shares);
    assert!(
        soldier.contains(&Behaviour::TakeCover)
            && jackal.contains(&Behaviour::Flee)
            && !berserker.contains(&Behaviour::Flee)
    );
}

proptest! {
    #![proptest_config(testing::seeded(60))]

    #[test]
    fn a_walker_gets_round_any_obstacles(seed in 0..1000u64, count in 0..=12usize) {
        let mut random = stream(seed, 0);
        let terrain = Terrain::new(count, &mut random);
        let [from, goal] = [(); 2].map(|()| terrain.anywhere(&mut random));
        let mut walker = Fighter::new(from, Point::new(1.0, 0.0), 1.0, 1);
        (0..900).for_each(|_| walker.walk(goal, 4.0, None, &terrain));
        prop_assert!(walker.position.distance(goal) < 0.1);
    }

    #[test]
    fn any_constants_give_a_finite_fight(shares in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0], 20)) {
        let mut constants = Constants::defaults(kind("arena").world());
        for (constant, share) in kind("arena").spec().constants.iter().zip(shares).filter(|(it, _)| it.key != "agents") {
            if let crate::tools::sim::Domain::Number(range) | crate::tools::sim::Domain::Whole(range) = constant.domain {
                constants.set_number(&constant.key, range.at(share).round());
            }
        }
        let fight = after(300, &Setup { constants, ..setup("skirmish") }, 1);
        prop_assert!(fight.faults.is_empty() && fight.measures().into_iter().flatten().all(f64::is_finite));
    }
}
