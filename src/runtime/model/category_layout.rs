//! Keeps a yes/no or category input laid out: a set at each of 0, 1, 2 and so on, a range that holds those, and a
//! default that is one of them. So laid out, it is an ordinary input to any other tool.

use super::{
    Choice, Code, Diagnostic, Edit, Extent, Function, InputKind, Kind, Place, Range, Set, Shape, Side, System,
    Variable, VariableId, name,
};

/// The values of a yes/no input, in order.
const NO_AND_YES: [&str; 2] = ["No", "Yes"];

/// What a pin holds once its value has been removed. It is no index, so the pin is broken and tests no other value.
const REMOVED: f64 = -1.0;

/// A degree within this of 0 or 1 counts as that.
const TOLERANCE: f64 = 1e-6;

impl Variable {
    /// A category input with these values, whose names must be legal.
    #[doc(hidden)]
    pub fn category(name: impl Into<String>, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let sets = values.into_iter().enumerate().map(|(index, value)| Set::new(value, function_at(index))).collect();
        let mut input = Self { kind: InputKind::Category, sets, ..Self::new(Side::Input, name, Range::UNIT) };
        input.range = input.range_of_choices();
        input
    }

    /// A yes/no input, which is No by default.
    #[doc(hidden)]
    pub fn yes_no(name: impl Into<String>) -> Self {
        Self { kind: InputKind::YesNo, ..Self::category(name, NO_AND_YES) }
    }

    fn range_of_choices(&self) -> Range {
        Range::new(0.0, (self.sets.len().max(2) - 1) as f64)
    }

    fn has_no_and_yes(&self) -> bool {
        self.sets.len() == 2 && self.sets.iter().zip(NO_AND_YES).all(|(set, word)| name::same(&set.name, word))
    }

    /// Whether the set at `index` holds fully at its own index, and not at all at the others.
    fn is_crisp_at_its_index(&self, index: usize) -> bool {
        let function = &self.sets[index].function;
        let is_right = |at: usize| (function.degree(at as f64) - f64::from(at == index)).abs() <= TOLERANCE;
        *function == function_at(index)
            || (function.is_drawable() && function.lower.is_none() && (0..self.sets.len()).all(is_right))
    }

    /// The index of the set that holds most at `value`, the first on a tie, unless none holds there.
    fn strongest_set(&self, value: f64) -> Option<usize> {
        let sound = self.sets.iter().enumerate().filter(|(_, set)| set.function.is_drawable());
        let holding = sound.map(|(index, set)| (index, set.function.degree(value))).filter(|(_, degree)| *degree > 0.0);
        holding.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// The value that stands for the same set as `value` did in `old`, which is this input before an edit.
    #[doc(hidden)]
    pub fn carried_choice(&self, old: &Self, value: f64) -> Option<f64> {
        let was_removed = old.is_discrete() && value == REMOVED;
        let used = if old.clamp { old.range.or_drawable().clamp(value) } else { value };
        let set = old.strongest_set(used).filter(|_| !was_removed)?;
        self.find_set(&old.sets[set].name).map(|index| index as f64)
    }

    /// The extent with the same values as `extent` had in `old`. If it had none that this input has, it names none, so
    /// that the requirement is reported and does not come to mean something else.
    fn carried_extent(&self, old: &Self, extent: &Extent) -> Extent {
        let has_same_values = old.sets.iter().map(|set| &set.name).eq(self.sets.iter().map(|set| &set.name));
        match extent {
            _ if old.is_discrete() && has_same_values => extent.clone(),
            _ if old.is_discrete() => extent.by_name(old),
            _ if let Some(value) = extent.number() => {
                Extent::of_choices(self, self.carried_choice(old, value).map(|index| index as usize))
            }
            Extent::Between(_) => Extent::Named(Vec::new()),
            Extent::Named(_) | Extent::Value(_) => extent.clone(),
        }
    }
}

/// The set of the value at `index`. Every format and tool has triangles.
fn function_at(index: usize) -> Function {
    let peak = index as f64;
    Shape::new(Kind::Triangle, &[peak - 1.0, peak, peak + 1.0]).into()
}

impl System {
    /// Gives a variable another kind, and lays it out if that is discrete.
    pub(super) fn set_kind(&mut self, id: VariableId, kind: InputKind) -> Option<()> {
        let kind = if id.side == Side::Input { kind } else { InputKind::Number };
        let is_new_to_choices = !self.variable(id)?.is_discrete() && kind != InputKind::Number;
        if kind == InputKind::YesNo {
            self.name_no_and_yes(id)?;
        }
        let old = self.variable(id)?.clone();
        let variable = self.variable_mut(id)?;
        variable.kind = kind;
        variable.about.extras.retain(|(key, _)| !name::same_key(key, "Kind"));
        if is_new_to_choices {
            variable.unit.clear();
        }
        if kind == InputKind::YesNo {
            let kept = |word: &str| old.find_set(word).map(|index| old.sets[index].clone());
            variable.sets = NO_AND_YES.map(|word| kept(word).unwrap_or_else(|| Set::new(word, function_at(0)))).into();
        }
        self.lay_out_choices(id, &old)
    }

    /// Calls the lowest of an input's sets No and the highest Yes, in the rules too, unless others are called so.
    fn name_no_and_yes(&mut self, id: VariableId) -> Option<()> {
        for (word, truth) in NO_AND_YES.into_iter().zip(["False", "True"]) {
            let input = self.variable(id)?;
            let is_free = |index: &usize| {
                !["No", "Yes", "False", "True"].iter().any(|taken| name::same(taken, &input.sets[*index].name))
            };
            let place = |index: &usize| input.sets[*index].function.outline().map_or(0.0, |outline| outline.centre());
            let mut free: Vec<usize> = (0..input.sets.len()).filter(is_free).collect();
            free.sort_by(|a, b| place(a).total_cmp(&place(b)));
            // A lone set, such as Present, says that something holds.
            let outermost = if word == "Yes" { free.last() } else { free.first().filter(|_| input.sets.len() > 1) };
            if let Some(index) = input.find_set(truth).or(outermost.copied()).filter(|_| input.find_set(word).is_none())
            {
                self.set_mut(id.set(index))?.about.label.clear();
                self.rename_set_at(id.set(index), word);
            }
        }
        Some(())
    }

    /// Lays out a yes/no or category input after an edit. Its default, pins and requirements keep to the values that they
    /// named in `old`, and a yes/no input whose values are no longer No and Yes becomes a category.
    pub(super) fn lay_out_choices(&mut self, id: VariableId, old: &Variable) -> Option<()> {
        let is_meant = self.find(&old.name) == Some(id);
        let input = self.inputs.get_mut(id.index).filter(|input| id.side == Side::Input && input.is_discrete())?;
        if !input.has_no_and_yes() {
            input.kind = InputKind::Category;
        }
        for index in 0..input.sets.len() {
            if !input.is_crisp_at_its_index(index) {
                let function = &mut input.sets[index].function;
                *function = Function { extras: std::mem::take(&mut function.extras), ..function_at(index) };
            }
        }
        input.range = input.range_of_choices();
        input.default = match input.default == old.default {
            true => input.carried_choice(old, old.default).unwrap_or(0.0),
            false => input.nearest_value(input.default),
        };
        for (named, value) in self.pins.iter_mut().flat_map(|pin| &mut pin.inputs) {
            if is_meant && name::same(named, &input.name) {
                *value = input.carried_choice(old, *value).unwrap_or(REMOVED);
            }
        }
        for extent in self.requirements.iter_mut().flat_map(|it| it.extents_mut(&input.name)).filter(|_| is_meant) {
            *extent = input.carried_extent(old, extent);
        }
        Some(())
    }
}

/// What is wrong with a variable that is said to be yes/no or a category, as in a file that was written by hand.
pub(super) fn fault(id: VariableId, variable: &Variable) -> Option<Diagnostic> {
    if !variable.is_discrete() {
        let is_kind = |(key, value): &(String, serde_json::Value)| name::same_key(key, "Kind") && !value.is_null();
        return (id.side == Side::Input && variable.about.extras.iter().any(is_kind)).then(|| {
            let message = format!("its Kind is ignored; use {}", name::list(InputKind::keys(), "or"));
            Diagnostic::warning(Code::BadChoices, Place::Variable(id), message)
        });
    }
    let error = |message: String| Diagnostic::error(Code::BadChoices, Place::Variable(id), message);
    if id.side == Side::Output {
        let message =
            format!("only an input can have the Kind {}; use a decision to choose among names", variable.kind.key());
        return Some(error(message).with_fix("Make it a number", Edit::SetKind(id, InputKind::Number)));
    }
    let indices = || 0..variable.sets.len();
    let set_name = |index: usize| name::excerpt(&variable.sets[index].name);
    let blurred: Vec<usize> = indices().filter(|&index| !variable.is_crisp_at_its_index(index)).collect();
    let is_misplaced = |index: &usize| !blurred.is_empty() && variable.strongest_set(*index as f64) != Some(*index);
    let (fault, fix) = if variable.kind == InputKind::YesNo && !variable.has_no_and_yes() {
        (error("a yes/no input has the two sets No and Yes, in that order".into()), "Give it No and Yes")
    } else if variable.sets.is_empty() {
        return Some(error("a category needs a value; add one, or make it a number".into()));
    } else if let Some(index) = indices().find(is_misplaced) {
        let message =
            format!("its sets must stand at 0, 1, 2 and so on, in order, but {} is not at {index}", set_name(index));
        (error(message), "Put each value at its index")
    } else if !variable.range.is_sound() || indices().any(|index| !variable.range.contains(index as f64)) {
        (
            error(format!("its range must hold its values, which are {}", variable.range_of_choices())),
            "Fit the range to the values",
        )
    } else if variable.choice_index(variable.default).is_none() {
        let message = format!("its default must be the index of a value, from 0 to {}", variable.sets.len() - 1);
        (error(message), "Make it one of the values")
    } else {
        let message =
            format!("{} should hold fully at its own index, and not at all at the others", set_name(*blurred.first()?));
        (Diagnostic::warning(Code::BadChoices, Place::Variable(id), message), "Put each value at its index")
    };
    Some(fault.with_fix(fix, Edit::SetKind(id, variable.kind)))
}
