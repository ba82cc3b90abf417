//! The session, driven with no window.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fuzzyforge::internal::model::{Edit, Kind, Shape};
use fuzzyforge::internal::progress::Progress;
use fuzzyforge::internal::project::Source;
use fuzzyforge::internal::sim::{Until, WorldKind, load};
use fuzzyforge::internal::tune::Budget;

use crate::editor::session::document::{Change, DocumentId, ScenarioEdit};
use crate::editor::session::preview::PreviewAction;
use crate::editor::session::storage::{Payload, Purpose, SavePlan, Then};
use crate::editor::session::tuning::{Phase, TuningAction};
use crate::editor::session::*;
use crate::editor::tests::fixtures::project;

impl Session {
    fn with_files(files: &[PathBuf]) -> Self {
        let mut session = Self::new(None, files, Jobs::new(|| {}));
        session.update(0.0);
        session
    }

    fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        for _ in 0..200_000 {
            self.update(0.1);
            if is_so(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("it never happened");
    }

    fn edit(&mut self, document: DocumentId, change: impl Into<Change>) {
        self.act(Action::Edit { document, name: "Edit".into(), change: change.into(), gesture: None });
    }

    fn id_of(&self, name: &str) -> DocumentId {
        self.workspace().documents().iter().find(|document| document.name() == name).unwrap().id
    }

    /// The figures of a whole run.
    fn run(&mut self) -> Vec<Option<f64>> {
        for action in [PreviewAction::Restart, PreviewAction::Speed(64.0), PreviewAction::Run] {
            self.act(Action::Preview(self.settings.world, action));
        }
        self.until(|session| !session.preview().running);
        self.preview().runs.edited.state().unwrap().measures()
    }
}

/// The figures that the `sim` command gives for a scenario file.
fn figures_of(path: &Path) -> Vec<Option<f64>> {
    let scenario = load::scenario(path).unwrap();
    load::setup(&scenario).unwrap().run(scenario.seed, Until::Over, &Progress::default()).unwrap().values
}

#[test]
fn an_edit_a_run_and_an_undo_give_the_figures_of_the_saved_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut session) = (folder.path().join("duel.json"), Session::with_files(&[]));
    let (scenario, system) = (session.preview().scenario, session.id_of("FireControl"));
    session.edit(scenario, ScenarioEdit::Constant("drones".into(), "15".into()));
    session.edit(scenario, ScenarioEdit::Seed(7));
    session.act(Action::Save(SavePlan::one(scenario).at(&path)));
    let stock = figures_of(&path);

    let locked = session.workspace().get(system).unwrap().system().find_set("AimError", "Locked").unwrap();
    session.edit(system, Edit::Reshape(locked, Shape::new(Kind::Trapezoid, &[0.0, 0.0, 6.0, 18.0]).into()));
    let edited = session.run();
    session.act(Action::Save(SavePlan::one(scenario).with_systems()));
    assert!(edited == figures_of(&path) && edited != stock);

    session.act(Action::Undo);
    assert_eq!(session.run(), stock);
}

#[test]
fn the_session_and_the_loader_refuse_a_second_holder_of_a_role_in_the_same_words() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("twice.json");
    fs::write(&path, r#"{ "World": "swarm", "Systems": ["built-in:Dweeb", "built-in:PossumDweeb"] }"#).unwrap();
    let refusal = load::setup(&load::scenario(&path).unwrap()).unwrap_err().to_string();
    let session = Session::with_files(&[path]);
    assert_eq!(session.preview_of(WorldKind::find("swarm").unwrap()).unused_systems(), [refusal]);
}

#[test]
fn a_saved_scenario_moves_with_its_folder() {
    let temporary = tempfile::tempdir().unwrap();
    let (old, new) = (temporary.path().join("old"), temporary.path().join("new"));
    fs::create_dir_all(old.join("scenarios")).unwrap();
    fs::write(old.join("Mine.json"), fuzzyforge::internal::sim::worlds::turret::presets::FIRE_CONTROL.json).unwrap();
    let mut session = Session::with_files(&[old.join("Mine.json")]);
    let files = [("scenarios/one.json", "\"../Mine.json\""), ("two.json", "\"Mine.json\"")];
    for (file, _) in files {
        session.act(Action::Save(SavePlan::one(session.preview().scenario).at(&old.join(file))));
    }
    fs::rename(old, &new).unwrap();
    for (file, written) in files {
        assert!(fs::read_to_string(new.join(file)).unwrap().contains(written));
        load::setup(&load::scenario(&new.join(file)).unwrap()).unwrap();
    }
}

#[test]
fn saving_a_project_that_fails_part_way_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (mut whole, systems) = project(&["A: x > a", "B: y > b"], &["A.a > B.y"]);
    whole.systems[1] = Source::File("away/B.json".into());
    fs::create_dir(folder.path().join("away")).unwrap();
    for (source, system) in whole.systems.iter().zip(systems) {
        fs::write(folder.path().join(source.to_string()), system.to_json()).unwrap();
    }
    let path = folder.path().join("Whole.json");
    fs::write(&path, whole.write()).unwrap();
    let mut session = Session::with_files(std::slice::from_ref(&path));
    let ids = ["A", "B", "Whole"].map(|name| session.id_of(name));
    session.edit(ids[0], Edit::SetNote("Changed".into()));
    session.edit(ids[1], Edit::RenameVariable(fuzzyforge::internal::model::Side::Input.at(0), "z".into()));
    fs::remove_dir_all(folder.path().join("away")).unwrap();

    session.act(Action::Save(SavePlan::all(session.workspace(), &ids, None)));
    let Some(Event::Ask(Question::SaveFailed { plan, .. })) = session.take_events().pop() else { panic!() };
    assert_eq!(session.workspace().modified().map(|it| it.name()).collect::<Vec<_>>(), ["Whole", "B"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), whole.write());

    session.act(Action::UseFile(Purpose::SaveAs(plan), folder.path().join("B.json")));
    let chain = fuzzyforge::internal::project::Chain::load(&path).unwrap();
    assert!(!session.has_unsaved_work() && !chain.is_partial() && chain.input_names().eq(["x"]));
}

#[test]
fn stop_ends_the_search_and_then_the_judging() {
    let mut session = Session::with_files(&[]);
    let id = session.id_of("FireControl");
    session.edit(session.preview().scenario, ScenarioEdit::Constant("drones".into(), "10000".into()));
    session.act(Action::Tuning(TuningAction::Budget(Budget { particles: 1000, iterations: 1000 })));
    session.act(Action::Tuning(TuningAction::Start));
    session.act(Action::Tuning(TuningAction::Stop(id)));
    session.until(|session| matches!(session.tuning().search(id).unwrap().phase, Phase::Judging(_)));
    session.act(Action::Tuning(TuningAction::Stop(id)));
    assert!(matches!(session.tuning().search(id).unwrap().phase, Phase::Done(Ok(None))));
}

#[test]
fn an_export_runs_in_the_background_and_writes_nothing_once_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut session) = (folder.path().join("out.csv"), Session::with_files(&[]));
    let payload = Payload::new("out".into(), "csv", |_, progress| {
        while !progress.is_cancelled() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(b"half".into())
    });
    session.act(Action::UseFile(Purpose::Export(payload.clone()), path.clone()));
    session.update(0.0);
    assert!(session.storage().export.is_some());
    session.act(Action::StopExport);
    session.until(|_| std::sync::Arc::strong_count(&payload) == 1);
    assert!(!path.exists());
}

#[test]
fn quitting_waits_for_an_export_before_it_asks_about_unsaved_work() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::with_files(&[]));
    session.edit(session.id_of("FireControl"), Edit::SetNote("Unsaved".into()));
    let (path, payload) =
        (folder.path().join("out.csv"), Payload::new("out".into(), "csv", |_, _| Ok(b"whole".into())));
    session.act(Action::UseFile(Purpose::Export(payload), path.clone()));
    session.act(Action::Proceed(Then::Quit));
    let asks = |session: &mut Session| session.take_events().into_iter().any(|it| matches!(it, Event::Ask(_)));
    assert!(!asks(&mut session));
    session.until(|session| session.storage().export.is_none());
    assert!(path.exists() && asks(&mut session) && !session.is_quitting());
}

#[test]
fn a_panic_in_background_work_is_reported_and_outlived() {
    let job = Jobs::new(|| {}).spawn(|_| rayon::scope(|scope| scope.spawn(|_| panic!("a bug"))));
    let outcome = std::iter::repeat_with(|| job.poll()).flatten().next().unwrap();
    assert!(outcome.unwrap_err().to_string().contains("(a bug); your systems are untouched"));
}
