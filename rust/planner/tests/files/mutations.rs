//! Damaged files and jumbled expressions are read or refused, and never panic.

use fastrand::Rng;
use goap_planner::embed::*;

use crate::round_trip::{exported, played};

const PIECES: &str = r#"a é 蛋 it target world actor here speed distance null true not and or if else
    count( initial( min( clamp( f( ( ) , . = == += ++ - + * / % < ! && 0 1.5 1e308 -1 1e-320 'x' ' " \
    \u { } [ ] : [] {} [0,0] {"object":"Gem"} "name": 4294967296"#;

fn piece(rng: &mut Rng) -> &'static str {
    rng.choice(PIECES.split_whitespace().collect::<Vec<_>>()).unwrap()
}

fn damaged(file: &str, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = file.as_bytes().to_vec();
    for _ in 0..rng.usize(1..3) {
        let start = rng.usize(..=bytes.len());
        let word = bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let (length, new) = match rng.u8(..8) {
            0 => (rng.usize(..40), Vec::new()),
            1 => (1, vec![rng.u8(..)]),
            2 => (0, bytes[start..].iter().copied().take(rng.usize(..80)).collect()),
            _ => (word, piece(rng).into()),
        };
        bytes.splice(start..(start + length).min(bytes.len()), new);
    }
    bytes
}

#[test]
fn a_damaged_file_is_refused_in_one_line_or_else_plans_and_exports() {
    let files: Vec<_> = (0..40).map(|seed| exported(&played(seed).0)).collect();
    let files: Vec<_> = files.iter().filter(|file| file.len() < 6_000).collect();
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    for file in files.iter().cycle().take(2_000) {
        let bytes = damaged(file, &mut rng);
        let shown = String::from_utf8_lossy(&bytes);
        match Decision::read(&bytes).map_err(|error| error.to_string()) {
            Err(error) => assert!(error.len() < 500 && !error.contains('\n'), "{error}\n{shown}"),
            Ok(mut decision) => {
                accepted += 1;
                lint(&decision);
                decision.options.max_expansions = 20;
                crate::search(&decision, &mut Replay::new(&decision));
                let again = Decision::read(exported(&decision).as_bytes());
                assert!(again.is_ok(), "{again:?}\n{shown}");
            }
        }
    }
    assert!((50..1_950).contains(&accepted), "{accepted}");
}

#[test]
fn a_jumbled_expression_is_refused_at_one_of_its_columns_or_else_parses_from_its_own_text() {
    let (mut rng, mut accepted) = (Rng::with_seed(2), 0);
    let scope = Scope::TargetedAction;
    for _ in 0..20_000 {
        let pieces: Vec<_> = (0..rng.usize(..7)).map(|_| piece(&mut rng)).collect();
        let text = pieces.join(if rng.bool() { " " } else { "" });
        let results = [
            Expr::parse(&text, scope).map(|it| Expr::parse(&it.text, scope) == Ok(it)),
            Effect::parse(&text, scope).map(|it| Effect::parse(&it.text, scope) == Ok(it)),
        ];
        for result in results {
            accepted += usize::from(result.is_ok());
            let is_within = |error: SyntaxError| error.column <= text.chars().count() + 1;
            assert!(result.unwrap_or_else(is_within), "{text}");
        }
    }
    assert!(accepted > 500, "{accepted}");
}
