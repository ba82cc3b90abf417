//! The colours that a set can have.

use super::{Choice, Variable, choices};

choices! {
    /// A set's colour, by name, so that each theme and each figure can use the shade that suits its ground.
    Hue {
        Blue: "Blue", "The first set's colour";
        Orange: "Orange", "The second set's colour";
        Green: "Green", "The third set's colour";
        Pink: "Pink", "The fourth set's colour";
        Yellow: "Yellow", "The fifth set's colour";
        Red: "Red", "The sixth set's colour";
        Violet: "Violet", "The seventh set's colour";
        Grey: "Grey", "The eighth set's colour";
    }
}

impl Hue {
    /// The colour of the item at `index` in a series. After the last colour the first comes again.
    pub fn at(index: usize) -> Self {
        Self::ALL[index % Self::ALL.len()]
    }
}

impl Variable {
    /// The colour of the set at `index`: the chosen one, or else the one for its place. A set whose place's colour
    /// was chosen for another takes one that no set has.
    #[doc(hidden)]
    pub fn hue(&self, index: usize) -> Hue {
        let leading = &self.sets[..self.sets.len().min(Hue::ALL.len())];
        let is_chosen = |hue: Hue| leading.iter().any(|set| set.hue == Some(hue));
        match self.sets.get(index).and_then(|set| set.hue) {
            Some(chosen) => chosen,
            None if index < leading.len() && is_chosen(Hue::at(index)) => {
                let is_automatic = |at: usize| leading.get(at).is_some_and(|set| set.hue.is_none());
                let displaced_before = (0..index).filter(|&at| is_automatic(at) && is_chosen(Hue::at(at))).count();
                let mut free = (0..Hue::ALL.len()).filter(|&at| !is_automatic(at) && !is_chosen(Hue::at(at)));
                Hue::at(free.nth(displaced_before).unwrap_or(index))
            }
            None => Hue::at(index),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_tools_colour_is_kept_until_one_of_ours_is_chosen() {
        let json = crate::runtime::testing::fire_control().to_json().replacen("\"Green\"", "\"#00ff00\"", 1);
        let mut system = crate::System::from_bytes(json.as_bytes()).unwrap();
        assert_eq!((system.inputs[0].sets[0].hue, system.to_json()), (None, json));
        system.inputs[0].sets[0].hue = Some(Hue::Pink);
        let again = crate::System::from_bytes(system.to_json().as_bytes()).unwrap();
        assert_eq!(again.inputs[0].hue(0), Hue::Pink);
    }

    #[test]
    fn a_chosen_colour_is_not_given_to_another_set() {
        let mut variable = crate::runtime::testing::fire_control().inputs.remove(0);
        variable.sets.iter_mut().for_each(|set| set.hue = None);
        let hues = |variable: &Variable| [0, 1, 2].map(|index| variable.hue(index));
        assert_eq!(hues(&variable), [Hue::Blue, Hue::Orange, Hue::Green]);
        variable.sets[0].hue = Some(Hue::Green);
        assert_eq!(hues(&variable), [Hue::Green, Hue::Orange, Hue::Blue]);
        variable.sets[2].hue = Some(Hue::Red);
        assert_eq!(hues(&variable), [Hue::Green, Hue::Orange, Hue::Red]);
    }
}
