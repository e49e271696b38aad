//! CPLEX's LP format, as PuLP, Pyomo, Gurobi and HiGHS write it.

use super::limits::Limits;
use super::model::{Constraint, Model, Term};
use super::number::Number;
use super::tokens::{Section, Token, TokenKind, section};
use crate::format::text::{InputError, Whole};

pub fn parse(whole: &Whole) -> Result<Model<'_>, InputError> {
    let mut parser = LpParser { token: Token::first(&whole.text), model: Model::new(whole) };
    parser.objective()?;
    let mut current = None;
    loop {
        while let Some((next, after)) = parser.heading() {
            match next {
                Section::End if after.text.is_empty() => return Ok(parser.model),
                Section::End => {
                    return Err(parser.model.expected("nothing after `End`", after.text));
                }
                Section::Objective(_) => return Err(parser.expected("only one objective")),
                _ => (current, parser.token) = (Some(next), after),
            }
        }
        match current {
            _ if parser.token.text.is_empty() => Err(parser.expected("`End`")),
            Some(Section::Constraints) => parser.constraint(),
            Some(Section::Bounds) => parser.bound(),
            Some(kind @ (Section::Integers | Section::Binaries)) => parser.declare(kind),
            Some(_) => Err(parser.expected("no semi-continuous variable and no SOS")),
            None => Err(parser.expected("a linear term, or `Subject To`")),
        }?;
    }
}

struct LpParser<'a> {
    token: Token<'a>,
    model: Model<'a>,
}

impl<'a> LpParser<'a> {
    fn expected(&self, what: &str) -> InputError {
        self.model.expected(what, self.token.text)
    }

    /// Moves past the token, if it is of this kind.
    fn take(&mut self, kind: TokenKind) -> Option<&'a str> {
        let token = Some(self.token).filter(|token| token.kind == kind)?;
        self.token = token.next();
        Some(token.text)
    }

    /// The section that starts here, and its first token. A variable may be named as a heading is.
    fn heading(&self) -> Option<(Section, Token<'a>)> {
        let Token { kind: TokenKind::Name, starts_line: true, text, .. } = self.token else {
            return None;
        };
        let second = self.token.next();
        if second.kind == TokenKind::Name
            && let Some(found) = section(&format!("{text} {}", second.text))
        {
            let third = second.next();
            return Some((
                found,
                if third.kind == TokenKind::Colon { third.next() } else { third },
            ));
        }
        let is_name = second.kind == TokenKind::Colon || self.model.positions.contains_key(text);
        Some((section(text).filter(|_| !is_name)?, second))
    }

    fn is_at_label(&self) -> bool {
        matches!(self.token.kind, TokenKind::Name | TokenKind::Number)
            && self.token.next().kind == TokenKind::Colon
    }

    fn label(&mut self) -> Option<&'a str> {
        let label = Some(self.token).filter(|_| self.is_at_label())?;
        self.token = label.next().next();
        Some(label.text)
    }

    fn objective(&mut self) -> Result<(), InputError> {
        let Some((Section::Objective(sense), after)) = self.heading() else {
            let dialect = "the format is CPLEX's, so save a model of lp_solve's as MPS";
            return Err(self.expected("`Minimize` or `Maximize`").and(dialect));
        };
        self.model.sense = sense;
        self.token = after;
        self.label();
        let (terms, constant) = self.sum()?;
        self.model.constant = constant;
        for term in terms {
            let variable = &mut self.model.variables[term.variable];
            variable.cost = variable.cost + term.coefficient;
        }
        Ok(())
    }

    /// Whether the signs here make a minus; `None` if there are none.
    fn signs(&mut self) -> Option<bool> {
        std::iter::from_fn(|| self.take(TokenKind::Sign).map(|sign| sign == "-"))
            .reduce(|a, b| a != b)
    }

    /// Some terms, which may be none, and the sum of the constants among them.
    fn sum(&mut self) -> Result<(Vec<Term>, Number), InputError> {
        let mut terms = Vec::new();
        let mut constant = Number::ZERO;
        let mut signs = self.signs();
        loop {
            let word = self.take(TokenKind::Number);
            let size = word.map_or(Ok(Number::ONE), |word| self.model.coefficient(word))?;
            let value = if signs == Some(true) { -size } else { size };
            let is_variable = !self.is_at_label() && self.heading().is_none();
            match (is_variable.then(|| self.take(TokenKind::Name)).flatten(), word) {
                (Some(name), _) => {
                    terms.push(Term { variable: self.model.variable(name), coefficient: value })
                }
                (None, Some(_)) => constant = constant + value,
                (None, None) if signs.is_some() => return Err(self.expected("a linear term")),
                (None, None) => {}
            }
            signs = self.signs();
            if signs.is_none() {
                return Ok((terms, constant));
            }
        }
    }

    /// A number with its sign, which may be infinite.
    fn limit(&mut self) -> Result<Number, InputError> {
        let is_negative = self.signs() == Some(true);
        let size = self.model.limit(self.token.text)?;
        self.token = self.token.next();
        Ok(if is_negative { -size } else { size })
    }

    /// `x + y <= 1`, `1 >= x + y` or `0 <= x + y <= 1`, with the limits that it gives.
    fn relation(&mut self) -> Result<(Vec<Term>, [Option<Number>; 2]), InputError> {
        let start = self.token;
        let mut sides = Vec::new();
        self.signs();
        let is_number =
            self.token.kind == TokenKind::Number || self.token.text.parse::<f64>().is_ok();
        let starts_with_limit = is_number && self.token.next().kind == TokenKind::Relation;
        self.token = start;
        if starts_with_limit {
            let limit = self.limit()?;
            sides.extend(self.take(TokenKind::Relation).map(|sign| (sign, ['>', '<'], limit)));
        }
        let (terms, constant) = self.sum()?;
        match self.take(TokenKind::Relation) {
            Some(sign) => sides.push((sign, ['<', '>'], self.limit()?)),
            None if sides.is_empty() => {
                return Err(self.expected("a linear term, `<=`, `>=` or `=`"));
            }
            None => {}
        }
        // Otherwise `x <= 2 y` would be read as the start of two constraints.
        if !self.token.starts_line && !self.is_at_label() {
            return Err(self.expected("the line to end after its number"));
        }
        let mut limits = [None; 2];
        for (sign, open_sides, limit) in sides {
            let limit = limit - constant;
            for (side, _) in limits.iter_mut().zip(open_sides).filter(|it| !sign.contains(it.1)) {
                if side.replace(limit).is_some() {
                    return Err(self.model.expected("one limit on each side", sign));
                }
            }
        }
        Ok((terms, limits))
    }

    fn constraint(&mut self) -> Result<(), InputError> {
        let place = self.token.text;
        let name = self.label();
        let (terms, [least, most]) = self.relation()?;
        let limits = Limits {
            least: least.unwrap_or(-Number::INFINITY),
            most: most.unwrap_or(Number::INFINITY),
        };
        self.model.constraints.push(Constraint::new(name, place, terms, limits));
        Ok(())
    }

    fn bound(&mut self) -> Result<(), InputError> {
        let (first, second) = (self.token, self.token.next());
        let (terms, [least, most]) =
            if first.kind == TokenKind::Name && second.text.eq_ignore_ascii_case("free") {
                self.token = second.next();
                let variable = self.model.variable(first.text);
                (
                    vec![Term { variable, coefficient: Number::ONE }],
                    [Some(-Number::INFINITY), Some(Number::INFINITY)],
                )
            } else {
                self.relation()?
            };
        let at = match terms[..] {
            [term] if term.coefficient == Number::ONE => term.variable,
            _ => return Err(self.model.expected("a bound on one variable", first.text)),
        };
        let own = &mut self.model.variables[at].limits;
        own.least = least.unwrap_or(own.least);
        own.most = most.unwrap_or(own.most);
        Ok(())
    }

    fn declare(&mut self, kind: Section) -> Result<(), InputError> {
        let name = self.take(TokenKind::Name).ok_or_else(|| self.expected("a variable's name"))?;
        let at = self.model.variable(name);
        self.model.variables[at].is_integer = true;
        self.model.variables[at].is_binary |= kind == Section::Binaries;
        Ok(())
    }
}
