//! Raised and lowered digits, for powers and indices in plain text.

/// A whole number in raised digits.
pub fn superscript(number: i32) -> String {
    let raised = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    number.to_string().chars().map(raised).collect()
}

/// A text in lowered digits, if it is all digits.
pub fn subscript(text: &str) -> Option<String> {
    text.chars().map(|c| char::from_u32(u32::from('₀') + c.to_digit(10)?)).collect()
}
