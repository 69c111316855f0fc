//! Cuts the `[[balls]]` tables out of a scene file, so that they can be parsed a few at a time.
//! Parsed whole, a file takes about thirty times its size in memory.

use std::ops::Range;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

const BALLS_PER_RUN: usize = 100;

/// Consecutive `[[balls]]` tables.
pub struct Run {
    pub bytes: Range<usize>,
    /// The index of its first ball in the file, and the number of them.
    pub first: usize,
    pub count: usize,
}

pub fn ball_runs(text: &str) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let (mut depth, mut starts_line, mut open, mut balls) = (0_usize, true, false, 0);
    for token in Source::new(text).lex() {
        let start = token.span().start();
        if token.kind() == TokenKind::LeftSquareBracket && depth == 0 && starts_line {
            let header = text[start..].chars().filter(|c| !matches!(c, ' ' | '\t' | '"' | '\''));
            let is_ball = header.take(9).eq("[[balls]]".chars());
            if let Some(run) = runs.last_mut().filter(|run| open && (!is_ball || run.count == BALLS_PER_RUN)) {
                run.bytes.end = start;
                open = false;
            }
            if is_ball {
                if !open {
                    runs.push(Run { bytes: start..text.len(), first: balls, count: 0 });
                }
                runs.last_mut().into_iter().for_each(|run| run.count += 1);
                open = true;
                balls += 1;
            }
        }
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        starts_line = token.kind() == TokenKind::Newline || starts_line && token.kind() == TokenKind::Whitespace;
    }
    runs
}

/// The text with the runs reduced to their line breaks, so that its lines keep their numbers.
pub fn without(text: &str, runs: &[Run]) -> String {
    let (mut rest, mut from) = (String::new(), 0);
    for run in runs {
        rest += &text[from..run.bytes.start];
        rest.extend(text[run.bytes.clone()].matches('\n'));
        from = run.bytes.end;
    }
    rest + &text[from..]
}
