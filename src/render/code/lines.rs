//! Comments and lists, as every language lays them out.

/// A signature wider than this has an argument on each line.
const WIDTH: usize = 100;

/// Each line after the mark.
pub fn marked(mark: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("{mark}{}", line.as_ref()).trim_end().to_owned() + "\n").collect()
}

/// The items with commas between them, on one line if they fit.
pub fn listed(before: &str, items: &[String], after: &str) -> String {
    let flat = format!("{before}{}{after}", items.join(", "));
    if flat.len() <= WIDTH || items.len() < 2 {
        return flat;
    }
    let indent = &before[..before.len() - before.trim_start().len()];
    format!("{before}\n{indent}    {}\n{indent}{after}", items.join(&format!(",\n{indent}    ")))
}
