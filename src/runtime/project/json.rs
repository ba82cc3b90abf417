//! The project file.

use serde_json::Value;

use super::{Address, MAX_SYSTEMS, MAX_WIRES, Project, Source, Wire};
use crate::runtime::formats::json::comments::{self, Comment};
use crate::runtime::formats::json::fields::{Node, Read};
use crate::runtime::formats::json::layout::{self, Object};
use crate::runtime::formats::json::{
    controller, preview, read_exports, read_pin, requirement, syntax, write_export, write_pin,
};
use crate::runtime::formats::{self, ReadError};
use crate::runtime::model::{Diagnostic, Extras, name};

/// The version of a project that has nothing newer.
const FIRST: usize = 1;
/// The first version with a controller.
const WITH_CONTROLLER: usize = 2;

impl Project {
    /// Whether a file is meant as a project, rather than a system or a scenario.
    pub fn is_one(bytes: &[u8]) -> bool {
        let keys = syntax::top_level_keys(bytes);
        let has = |wanted: &str| keys.iter().any(|key| name::same_key(key, wanted));
        let is_other = ["Inputs", "World", "ScenarioVersion"].into_iter().any(has);
        !is_other && ["ProjectVersion", "Systems", "Wires"].into_iter().any(has)
    }

    /// Reads a project, with remarks on the file. Its paths are left as they are written.
    pub fn read(bytes: &[u8]) -> Result<(Self, Vec<Diagnostic>), ReadError> {
        let text = formats::decode(bytes)?;
        let (mut fields, mut remarks) = (Node::root(syntax::parse(&text)?).fields()?, Vec::new());
        let version = fields.optional("ProjectVersion", |node| {
            let newer =
                node.error(format!("this version is not known; this fuzzyforge reads {FIRST} and {WITH_CONTROLLER}"));
            node.whole(FIRST..=WITH_CONTROLLER).map_err(|_| newer)
        })?;
        let systems = fields.required("Systems", |node| node.at_most(MAX_SYSTEMS, "systems")?.each(Source::read))?;
        let wires = fields
            .or_default("Wires", |node| node.at_most(MAX_WIRES, "wires")?.each(|it| read_wire(it, &mut remarks)))?;
        // The first version did not know the key, so there it may be another tool's.
        let has_controller = version.is_some_and(|version| version >= WITH_CONTROLLER);
        let controller = if has_controller { fields.optional(controller::KEY, controller::read)? } else { None };
        let ((pins, requirements), exports, preview, mut notes, editor_extras) =
            fields.or_default("Editor", |node| {
                let mut editor = node.fields()?;
                let pins = editor.or_default("Pins", |node| node.each(|pin| read_pin(pin.fields()?, &mut remarks)))?;
                let exports = editor.or_default("Exports", |node| read_exports(node, &mut remarks))?;
                let notes = editor.or_default("Notes", |node| node.each(Node::text))?;
                let tests = (pins, requirement::take(&mut editor)?);
                Ok((tests, exports, preview::take(&mut editor), notes, editor.finish(&mut remarks)))
            })?;
        let extras: Extras = fields.into_extras();
        notes.extend(comments::find(&text).iter().map(Comment::to_note));
        Ok((
            Self { systems, wires, controller, pins, requirements, exports, preview, notes, extras, editor_extras },
            remarks,
        ))
    }

    /// The project as the text of its file.
    pub fn write(&self) -> String {
        let wire = |wire: &Wire| {
            Object::default().put("From", wire.from.to_string()).put("To", wire.to.to_string()).extras(&wire.extras)
        };
        let editor = Object::default().list("Pins", self.pins.iter().map(write_pin).collect());
        let editor = editor.list(requirement::KEY, self.requirements.iter().map(requirement::write).collect());
        let editor = editor.list("Exports", self.exports.iter().map(write_export).collect());
        let editor = editor.list("Notes", self.notes.iter().map(|note| note.as_str().into()).collect());
        let editor = editor.maybe(preview::KEY, self.preview.as_deref().cloned());
        let object = Object::default()
            .put("ProjectVersion", if self.controller.is_some() { WITH_CONTROLLER } else { FIRST })
            .put("Systems", self.systems.iter().map(Source::to_string).collect::<Value>())
            .put("Wires", self.wires.iter().map(wire).collect::<Value>())
            .maybe(controller::KEY, self.controller.as_deref().map(controller::write))
            .maybe("Editor", editor.extras(&self.editor_extras).non_empty());
        layout::print(&object.extras(&self.extras).into())
    }
}

fn read_wire(node: Node, remarks: &mut Vec<Diagnostic>) -> Read<Wire> {
    let mut fields = node.fields()?;
    let (from, to) = (fields.required("From", read_address)?, fields.required("To", read_address)?);
    Ok(Wire { from, to, extras: fields.finish(remarks) })
}

fn read_address(node: Node) -> Read<Address> {
    let text = node.clone().text()?;
    Address::parse(&text).ok_or_else(|| {
        node.error(format!("{} does not say which system; write it as \"System.Variable\"", name::quoted(&text)))
    })
}
