//! Cuts an expression's text into tokens.

use unicode_ident::{is_xid_continue, is_xid_start};
use winnow::combinator::{alt, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take, take_while};

use super::{MAX_LENGTH, SyntaxError};

type Lexed<T> = Result<T, EmptyError>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    Number(f64),
    Text(String),
    /// An operator, a bracket or any stray character.
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Its spelling, with the quotes of a text.
    pub source: &'a str,
    /// In bytes.
    pub offset: usize,
}

/// The tokens of `text`, the last of which is [`Kind::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, SyntaxError> {
    if text.len() > MAX_LENGTH {
        let message = format!("it is longer than the limit of {MAX_LENGTH} bytes. Split it up");
        return Err(SyntaxError::at(text, 0, message));
    }
    let mut tokens = Vec::with_capacity(8);
    let mut rest = text;
    loop {
        let end_of_last = text.len() - rest.len();
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if rest.is_empty() {
            tokens.push(Token { kind: Kind::End, source: "", offset: end_of_last });
            return Ok(tokens);
        }
        let offset = text.len() - rest.len();
        let kind = token(&mut rest).map_err(|message| SyntaxError::at(text, offset, message))?;
        tokens.push(Token { kind, source: &text[offset..text.len() - rest.len()], offset });
    }
}

fn token(input: &mut &str) -> Result<Kind, String> {
    if let Ok(Some(_)) = opt(word).parse_next(input) {
        Ok(Kind::Word)
    } else if let Ok(Some(digits)) = opt(numeral).parse_next(input) {
        number(digits).map(Kind::Number)
    } else if let Ok(Some(quote)) = opt(opening_quote).parse_next(input) {
        quoted(input, quote).map(Kind::Text)
    } else {
        symbol(input).map(|()| Kind::Symbol).map_err(|_| "something is missing here".into())
    }
}

fn word(input: &mut &str) -> Lexed<()> {
    (one_of(|c| c == '_' || is_xid_start(c)), take_while(0.., is_xid_continue))
        .void()
        .parse_next(input)
}

/// Takes trailing letters too, so that `3x` is refused whole.
fn numeral<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    let exponent = (one_of(['e', 'E']), one_of(['+', '-'])).void();
    let part = alt((exponent, one_of(|c| c == '.' || is_xid_continue(c)).void()));
    (opt('.'), one_of('0'..='9'), repeat::<_, _, (), _, _>(0.., part)).take().parse_next(input)
}

fn number(source: &str) -> Result<f64, String> {
    match source.replace('_', "").parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err("this number is too large. The largest is about 1e308".into()),
        Err(_) => Err(format!(
            "`{}` is not a number, and a name cannot start with a digit. Write numbers as 3, 0.5 \
             or 1e6",
            super::advice::shorten(source)
        )),
    }
}

/// Allows the `&` of GDScript's `&"name"`.
fn opening_quote(input: &mut &str) -> Lexed<char> {
    preceded(opt('&'), one_of(['"', '\''])).parse_next(input)
}

fn quoted(input: &mut &str, quote: char) -> Result<String, String> {
    let character = alt((none_of([quote, '\\']), preceded('\\', escape)));
    let text: String = repeat(0.., character).parse_next(input).unwrap_or_default();
    match input.strip_prefix(quote) {
        Some(rest) => {
            *input = rest;
            Ok(text)
        }
        None if input.len() > 1 => {
            Err(r"this text has an unknown escape. Write `\\` for a backslash".into())
        }
        None => Err(format!("this quote is never closed. Add {quote} at the end of the text")),
    }
}

fn escape(input: &mut &str) -> Lexed<char> {
    let code = take(4usize).verify_map(|hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?));
    let plain = one_of(['\\', '"', '\'']);
    alt((plain, 'n'.value('\n'), 't'.value('\t'), 'r'.value('\r'), preceded('u', code)))
        .parse_next(input)
}

/// Also knows some operators that the language lacks, so that the advice can name them.
fn symbol(input: &mut &str) -> Lexed<()> {
    let comparison = alt(("===", "!==", "=>", "=<", "<>"));
    let with_equals = (one_of(['=', '!', '<', '>', '+', '-', '*', '/', '%', ':']), '=');
    alt((comparison.void(), with_equals.void(), alt(("&&", "||", "**")).void(), any.void()))
        .parse_next(input)
}
