//! Exporting a whole project, to the targets that can hold several systems.

use super::reading::Reading;
use super::unreal::{self, for_unreal};
use super::{Change, Export, ExportReport, Format, Target, code, export, measure, refusal, refuse, tools, unreadable};
use crate::runtime::model::{Choice, Code, Diagnostic, Edit, Place, Side, System, name};
use crate::runtime::project::{Chain, Member, Port};
use crate::runtime::{files, formats};

/// A system or a project as `format` can hold it, or every reason why it cannot. `name` is the file's
/// stem. A project's diagnostics say which system they are about.
pub fn export_chain(chain: &Chain, name: &str, format: Format) -> Result<Export, Vec<Diagnostic>> {
    let export = unsealed(chain, name, format)?;
    Ok(match format.target.comment_marks() {
        Some([open, close]) => Export { text: files::sealed(&export.text, open, close), ..export },
        None => export,
    })
}

/// The export without its last line, which is a comment that holds its checksum.
fn unsealed(chain: &Chain, name: &str, format: Format) -> Result<Export, Vec<Diagnostic>> {
    let target = format.target;
    refuse(chain.diagnostics())?;
    if let Some(language) = target.language() {
        return code::export(chain, name, language, format);
    }
    if chain.is_one_system() {
        return export(chain.interface(), name, target);
    }
    let export = match chain.members().len() {
        0 => Err(refusal("the project has no systems".into())),
        1 => export_member(chain, 0, &chain.members()[0].system, name, target),
        _ if target == Target::Fcl => function_blocks(chain),
        count => Err(refusal(format!(
            "{} holds one system, and this project has {count}; export each system's own file, \
             or write the project as .json, as .fcl for jFuzzyLogic or as code",
            target.caption()
        ))),
    }?;
    let report = export.report.without_controller(chain.interface().controller.as_deref());
    Ok(Export { report: report.without_preview(chain.interface()), ..export })
}

/// Exports `system` in the place of a member, and reports in the project's terms.
fn export_member(
    chain: &Chain,
    index: usize,
    system: &System,
    name: &str,
    target: Target,
) -> Result<Export, Vec<Diagnostic>> {
    match export(system, name, target) {
        Ok(export) => Ok(Export { report: export.report.of_member(chain, index), ..export }),
        Err(reasons) => Err(reasons.iter().map(|reason| chain.members()[index].attribute(index, reason)).collect()),
    }
}

/// A function block for each system, in the order of the list.
fn function_blocks(chain: &Chain) -> Result<Export, Vec<Diagnostic>> {
    let (mut blocks, mut report) = (Vec::new(), ExportReport::default());
    for (index, member) in chain.members().iter().enumerate() {
        let system = with_inputs_named_after_their_sources(chain, index, &mut report);
        let block = export_member(chain, index, &system, &member.name, Target::Fcl)?;
        blocks.push(block.text);
        report.extend(block.report);
    }
    let text = blocks.join("\n");
    let back = read_blocks(chain, &text)?;
    let changes =
        |read: fn(System) -> Reading| measure::changes(chain, &back.iter().cloned().map(read).collect::<Vec<_>>());
    report.changes = measure::larger(chain.interface(), changes(tools::jfuzzylogic::reading), changes(Reading::from));
    if chain.links().next().is_some() {
        let order = name::list(chain.order().iter().map(|&member| &chain.members()[member].name), "and then");
        let message = format!(
            "jFuzzyLogic does not join function blocks, so your program must evaluate {order}, and copy each output \
             to the inputs of its name"
        );
        report.losses.insert(0, Diagnostic::warning(Code::NotKept, Place::System, message));
    }
    Ok(Export { text, report, usage: None })
}

/// A member's system with each wired input named after its source, since FCL has no wires.
fn with_inputs_named_after_their_sources(chain: &Chain, index: usize, report: &mut ExportReport) -> System {
    let member = &chain.members()[index];
    let mut system = System::clone(&member.system);
    for (from, to) in chain.links().filter(|(_, to)| to.member == index) {
        let (source, input) = (&chain.output(from).name, Side::Input.at(to.index));
        if system.find(source).is_none() {
            Edit::RenameVariable(input, source.clone()).apply(&mut system);
            let message = format!("the name is written as {}, after the output that feeds it", name::quoted(source));
            let note = Diagnostic::note(Code::Rewritten, Place::Variable(input), message);
            report.losses.push(member.attribute(index, &note));
        }
    }
    system
}

/// The systems in `text`, unless they would be joined in another way than the project's are.
fn read_blocks(chain: &Chain, text: &str) -> Result<Vec<System>, Vec<Diagnostic>> {
    let blocks = formats::read_all(text.as_bytes()).map_err(unreadable)?;
    let members = chain.members().iter().zip(blocks).map(|(was, block)| Member::new(&was.name, block.loaded.system));
    let back = Chain::of_members(members.collect(), Vec::new());
    let is_ambiguous = |port: Port| back.diagnostics().iter().any(|it| it.is_error() && it.place == port.as_input());
    match chain.feeds().find(|&(port, feed)| back.feed(port) != feed || is_ambiguous(port)) {
        None => Ok(back.members().iter().map(|member| System::clone(&member.system)).collect()),
        Some((port, _)) => Err(refusal(format!(
            "FCL has no wires, and names alone would not feed {} as the project does; \
             give it and its source a name that nothing else has",
            chain.address(Side::Input, port)
        ))),
    }
}

/// A system or a project with each system as [`for_unreal`] gives it, or the faults that must be fixed first.
pub fn chain_for_unreal(chain: &Chain) -> Result<(Chain, ExportReport), Vec<Diagnostic>> {
    if chain.is_one_system() {
        let (system, report) = for_unreal(chain.interface())?;
        return Ok((chain.with_members(vec![chain.members()[0].with_system(system)]), report));
    }
    refuse(chain.diagnostics())?;
    let (mut members, mut report) = (Vec::new(), ExportReport::default());
    for (index, member) in chain.members().iter().enumerate() {
        let attribute = |reasons: Vec<Diagnostic>| Vec::from_iter(reasons.iter().map(|it| member.attribute(index, it)));
        let (system, own) = for_unreal(&member.system).map_err(attribute)?;
        report.extend(own.of_member(chain, index));
        members.push(member.with_system(system));
    }
    let changes = |read: fn(&System) -> System| {
        measure::changes(chain, &Vec::from_iter(members.iter().map(|member| read(&member.system).into())))
    };
    report.changes = changes(System::clone);
    let report = report.with_other_tools(vec![(unreal::PLUGIN, changes(unreal::as_the_plugin_runs_it))]);
    let report = report.without_controller(chain.interface().controller.as_deref()).without_preview(chain.interface());
    Ok((chain.with_members(members).with_controller(None, None), report))
}

impl ExportReport {
    /// A report on one member, as part of the report on its project.
    pub fn of_member(self, chain: &Chain, index: usize) -> Self {
        let member = &chain.members()[index];
        let in_project = |output: String| match member.system.find_on(Side::Output, &output) {
            Some(at) => chain.outputs_of(index)[at].name.clone(),
            None => output,
        };
        // The member's inputs are not the project's, so the place of a change is left out.
        let changes = |changes: Vec<Change>| -> Vec<Change> {
            changes.into_iter().map(|it| Change { output: in_project(it.output), at: Vec::new(), ..it }).collect()
        };
        Self {
            losses: self.losses.iter().map(|loss| member.attribute(index, loss)).collect(),
            changes: changes(self.changes),
            other_tools: self.other_tools.into_iter().map(|(tool, found)| (tool, changes(found))).collect(),
            outputs_without_rules: self.outputs_without_rules.into_iter().map(in_project).collect(),
            ..self
        }
    }

    /// Adds the report on another member of the same project.
    pub fn extend(&mut self, other: Self) {
        self.losses.extend(other.losses);
        self.losses.sort_by_key(|loss| loss.severity);
        self.changes.extend(other.changes);
        self.other_tools.extend(other.other_tools);
        self.outputs_without_rules.extend(other.outputs_without_rules);
        self.is_fuzzy_part_only |= other.is_fuzzy_part_only;
        self.is_partly_measured |= other.is_partly_measured;
        self.has_unreal_cautions |= other.has_unreal_cautions;
    }
}
