//! The command line. The comments here are the text of `--help`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, value_parser};
use goap_planner::Algorithm;
use goap_planner::embed::ALGORITHMS;

const PLAN_EXITS: &str =
    "Exit codes: 0 a plan, even a partial one; 1 no plan; 2 bad input; 3 a limit was hit.";
const CHECK_EXITS: &str = "Exit codes: 0 all is well, warnings aside; 1 a result differs from \
                           `expect`; 2 bad input; 3 a limit was hit.";

/// Plans and checks GOAP problem files
#[derive(Parser)]
#[command(name = "goap", version)]
pub enum Command {
    /// Find a plan for a problem file
    #[command(after_help = PLAN_EXITS)]
    Plan(Plan),
    /// Lint problem files, and hold each one's plan against its `expect`
    #[command(after_help = CHECK_EXITS)]
    Check {
        /// The problem files; - reads standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

#[derive(Args)]
#[command(allow_negative_numbers = true, args_override_self = true)]
pub struct Plan {
    /// The problem file; - reads standard input
    pub file: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// How to search [default: the file's, or else auto]
    #[arg(long, value_parser = algorithm())]
    pub algorithm: Option<Algorithm>,
    /// With `weighted`, accept up to W times the least cost [default: the file's, or else 2]
    #[arg(long, value_name = "W", value_parser = weight)]
    pub weight: Option<f64>,
    /// Give up after expanding N states [default: the file's, or else 50000000]
    #[arg(long, value_name = "N", value_parser = whole)]
    pub max_expansions: Option<u64>,
    /// When no plan is found, give the one that comes closest to the goal
    #[arg(long)]
    pub partial: bool,
    /// Search N times, and report the median time
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000_000))]
    pub repeat: u32,
}

fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    PossibleValuesParser::new(ALGORITHMS.map(|(name, _)| name)).try_map(|wanted| {
        let found = ALGORITHMS.iter().find(|(name, _)| *name == wanted);
        found.map(|&(_, algorithm)| algorithm).ok_or("there is no such algorithm")
    })
}

fn whole(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "it must be a whole number, such as 10000")
}

fn weight(text: &str) -> Result<f64, &'static str> {
    let weight = text.parse().ok().filter(|weight| (1.0..f64::INFINITY).contains(weight));
    weight.ok_or("the weight must be a number, 1 or more, such as 1.5")
}
