//! A description as a preset.

use serde_json::{Value, json};

use super::{Activation, Clause, Condition, Description, Function, Method, Rule, Variable};

impl Description {
    pub fn to_json(&self, version: u32) -> Value {
        let mut settings = json!({ "AndOperator": self.and, "OrOperator": self.or });
        put_method(&mut settings, self.method);
        if self.activation.method != "General" {
            settings["Activation"] = activation(self.activation);
        }
        let side = |letter, variables: &[Variable]| -> Value {
            variables.iter().enumerate().map(|(index, each)| variable(letter, index, each)).collect()
        };
        if version == 2 {
            // Schema 2 has no way to insist on a grid.
            settings.as_object_mut().unwrap().shift_remove("Sampling");
        }
        json!({
            "SchemaVersion": version, "Settings": settings,
            "Inputs": side('X', &self.inputs), "Outputs": side('Y', &self.outputs),
            "Rules": self.rules.iter().map(rule).collect::<Value>()
        })
    }
}

fn activation(Activation { method, count, comparison, threshold }: Activation) -> Value {
    match method {
        "Highest" | "Lowest" => json!({ "Method": method, "Count": count }),
        "First" | "Last" => json!({ "Method": method, "Count": count, "Threshold": threshold }),
        "Threshold" => json!({ "Method": method, "Comparison": comparison, "Threshold": threshold }),
        _ => json!({ "Method": method }),
    }
}

fn put_method(object: &mut Value, method: Method) {
    object["Implication"] = method.implication.into();
    object["Aggregation"] = method.aggregation.into();
    object["DefuzzificationMethod"] = method.defuzzifier.into();
    object["SampleCount"] = method.samples.into();
    object["Sampling"] = method.sampling.into();
}

fn variable(letter: char, index: usize, variable: &Variable) -> Value {
    let set = |(at, set)| json!({ "Name": format!("S{at}"), "Function": function(set, index) });
    let mut object = json!({
        "Name": format!("{letter}{index}"), "Range": { "Min": variable.min, "Max": variable.max },
        "Sets": variable.sets.iter().enumerate().map(set).collect::<Value>()
    });
    if let Some(clamp) = variable.clamp {
        object["Clamp"] = clamp.into();
    }
    if let Some(method) = variable.method {
        put_method(&mut object, method);
    }
    if let Some(value) = variable.fallback {
        object["Fallback"] = if value.is_nan() { "Undefined".into() } else { value.into() };
    }
    object
}

fn function(function: &Function, variable: usize) -> Value {
    let (mut object, numbers) = (json!({ "Type": function.shape }), &function.numbers);
    match function.shape {
        "Points" => object["Points"] = numbers.chunks(2).collect(),
        "Linear" => {
            object["Constant"] = numbers[0].into();
            object["Coefficients"] = numbers[1..].iter().enumerate().map(|(at, n)| (format!("X{at}"), *n)).collect();
        }
        "Formula" => {
            let last = variable.checked_sub(1).map_or("pi".into(), |previous| format!("Y{previous}"));
            object["Expression"] = format!("{} * sin(X0) - X0^2 / {} + {last}", numbers[0], numbers[1]).into();
        }
        shape => keys(shape).split(' ').zip(numbers).for_each(|(key, &number)| object[key] = number.into()),
    }
    if function.inverted {
        object["Inverted"] = true.into();
    }
    if function.height != 1.0 {
        object["Height"] = function.height.into();
    }
    object
}

fn keys(shape: &str) -> &'static str {
    match shape {
        "Triangle" => "Left Peak Right",
        "Trapezoid" | "PiShape" => "LeftFoot LeftShoulder RightShoulder RightFoot",
        "Ramp" | "SShape" | "Arc" => "Foot Shoulder",
        "Gaussian" => "Center Sigma",
        "Bell" => "Center Width Slope",
        "Sigmoid" => "Center Slope",
        "JShape" => "Threshold Steepness",
        "Singleton" => "Value Tolerance",
        "Constant" => "Level",
        "ZShape" => "Shoulder Foot",
        "Rectangle" | "SemiEllipse" => "Left Right",
        "StepUp" | "StepDown" => "Edge",
        "Cosine" | "Spike" => "Center Width",
        "Concave" => "Inflection End",
        "GaussianProduct" => "LeftCenter LeftSigma RightCenter RightSigma",
        "SigmoidDifference" | "FlooredSigmoidDifference" | "SigmoidProduct" => {
            "LeftCenter LeftSlope RightCenter RightSlope"
        }
        other => panic!("no shape {other}"),
    }
}

fn rule(rule: &Rule) -> Value {
    let conclusions: Vec<String> = rule.conclusions.iter().map(|each| clause('Y', each)).collect();
    let weight = if rule.weight == 1.0 { String::new() } else { format!(" WITH {:?}", rule.weight) };
    let text = format!("IF {} THEN {}{weight}", condition(&rule.condition, false), conclusions.join(" AND "));
    let mut entry = match rule.operators {
        Some([and, or, then]) => json!({ "Text": text, "AndOperator": and, "OrOperator": or, "Implication": then }),
        None if rule.group.is_some() => json!({ "Text": text }),
        None => text.into(),
    };
    if let Some((number, own)) = rule.group {
        entry["Activation"] = activation(own);
        entry["Activation"]["Group"] = format!("G{number}").into();
    }
    entry
}

fn condition(whole: &Condition, nested: bool) -> String {
    let joined = |parts: &[Condition], word| {
        let text = parts.iter().map(|part| condition(part, true)).collect::<Vec<_>>().join(word);
        if nested { format!("({text})") } else { text }
    };
    match whole {
        Condition::Input(each) => clause('X', each),
        Condition::Output(each) => clause('Y', each),
        Condition::Not(inner) => format!("NOT ({})", condition(inner, false)),
        Condition::And(parts) => joined(parts, " AND "),
        Condition::Or(parts) => joined(parts, " OR "),
    }
}

fn clause(letter: char, clause: &Clause) -> String {
    let hedges: String = clause.hedges.iter().map(|hedge| format!("{hedge} ")).collect();
    format!("{letter}{} IS {hedges}S{}", clause.variable, clause.set)
}
