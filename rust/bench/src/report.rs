//! Prints tables in Markdown, and gathers the verdicts and the chart's points.

/// One planner's result on one case.
pub struct Point {
    pub planner: &'static str,
    pub case: String,
    /// `None` if it gave no answer within its caps.
    pub seconds: Option<f64>,
}

#[derive(Default)]
pub struct Report {
    pub points: Vec<Point>,
    verdicts: Vec<[String; 3]>,
    any_missed: bool,
}

impl Report {
    pub fn point(&mut self, planner: &'static str, case: &str, seconds: Option<f64>) {
        self.points.push(Point { planner, case: case.into(), seconds });
    }

    pub fn verdict(&mut self, target: impl Into<String>, measured: String, is_met: bool) {
        self.verdicts.push([target.into(), measured, if is_met { "met" } else { "MISSED" }.into()]);
        self.any_missed |= !is_met;
    }

    /// Returns whether every target is met.
    pub fn print_verdicts(&self) -> bool {
        table("Targets", ["Target", "Measured", "Verdict"], &self.verdicts);
        !self.any_missed
    }
}

pub fn table<const N: usize>(title: &str, header: [&str; N], rows: &[[String; N]]) {
    if rows.is_empty() {
        return;
    }
    let header = header.map(String::from);
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().chain([&header]).map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    println!("\n## {title}\n");
    for row in [&header, &widths.map(|width| "-".repeat(width))].into_iter().chain(rows) {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        println!("| {} |", cells.join(" | "));
    }
}

/// A number to three figures, or whole if it has more.
fn figures(number: f64) -> String {
    let decimals = [99.95, 9.995].iter().take_while(|&&bound| number < bound).count();
    format!("{number:.decimals$}")
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", figures(seconds * 1e6)),
        ..1.0 => format!("{} ms", figures(seconds * 1e3)),
        _ => format!("{} s", figures(seconds)),
    }
}

pub fn times(ratio: f64) -> String {
    format!("{}×", figures(ratio))
}

/// One ratio for each case that has one.
#[derive(Default)]
pub struct Ratios<'a>(pub Vec<(f64, &'a str)>);

impl<'a> Ratios<'a> {
    pub fn geometric_mean(&self) -> Option<f64> {
        let logarithms: f64 = self.0.iter().map(|(ratio, _)| ratio.ln()).sum();
        (!self.0.is_empty()).then(|| (logarithms / self.0.len() as f64).exp())
    }

    pub fn least(&self) -> Option<(f64, &'a str)> {
        self.0.iter().copied().min_by(|a, b| a.0.total_cmp(&b.0))
    }

    pub fn greatest(&self) -> Option<(f64, &'a str)> {
        self.0.iter().copied().max_by(|a, b| a.0.total_cmp(&b.0))
    }
}
