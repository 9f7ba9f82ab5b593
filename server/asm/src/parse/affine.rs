//! Affine expressions, maps and sets.

use ir::{AffineConstraint, AffineExpr, AffineMap, AffineOp, Attr, AttrKind, Code, Failure, IntegerSet};
use rustc_hash::FxHashMap;

use super::{Delimiter, Parse, Parser};

/// How an SSA value enters an affine expression: bare, or in `symbol(…)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum AffineInput {
    Dim,
    Symbol,
}

/// The identifiers that expressions may use.
#[derive(Default)]
struct Scope<'a> {
    names: FxHashMap<&'a str, AffineExpr>,
    dims: usize,
    symbols: usize,
    /// Where each SSA value is first named. `None` if expressions may not name any.
    values: Option<Vec<(AffineInput, usize)>>,
}

impl Scope<'_> {
    fn next(&mut self, input: AffineInput) -> AffineExpr {
        let (count, make): (_, fn(usize) -> AffineExpr) = match input {
            AffineInput::Dim => (&mut self.dims, AffineExpr::dim),
            AffineInput::Symbol => (&mut self.symbols, AffineExpr::symbol),
        };
        *count += 1;
        make(*count - 1)
    }
}

impl<'a> Parser<'a> {
    /// Reads `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self) -> Parse<AffineMap> {
        let start = self.position;
        let attr = self.map_or_set()?;
        let not_map = || Failure::syntax(self.span_from(start), "expected AffineMap, but got IntegerSet");
        attr.as_affine_map().cloned().ok_or_else(not_map)
    }

    /// Reads `(d0) : (d0 >= 0)`.
    pub fn integer_set(&mut self) -> Parse<IntegerSet> {
        let start = self.position;
        let attr = self.map_or_set()?;
        let not_set = || Failure::syntax(self.span_from(start), "expected IntegerSet, but got AffineMap");
        attr.as_integer_set().cloned().ok_or_else(not_set)
    }

    /// Reads an expression over the given identifiers.
    pub fn affine_expr(&mut self, names: &[(&'a str, AffineExpr)]) -> Parse<AffineExpr> {
        self.sum(&mut Scope { names: names.iter().cloned().collect(), ..Scope::default() })
    }

    /// Reads a list of expressions over SSA values, such as `[%i + 1, symbol(%n)]`.
    ///
    /// Beside the map it returns the offset at which each of its inputs is first named, dimensions first.
    pub fn affine_map_of_values(&mut self, delimiter: Delimiter) -> Parse<(AffineMap, Vec<usize>)> {
        self.over_values(|parser, scope| parser.map_results(scope, delimiter, " in affine map"))
    }

    /// Reads one expression over SSA values, as a map with one result. See [`Parser::affine_map_of_values`].
    pub fn affine_expr_of_values(&mut self) -> Parse<(AffineMap, Vec<usize>)> {
        self.over_values(|parser, scope| {
            parser.sum(scope).map(|expr| AffineMap::new(scope.dims, scope.symbols, [expr]))
        })
    }

    pub(super) fn affine_attr(&mut self) -> Parse<Attr> {
        let is_map = self.keyword()? == "affine_map";
        let what = if is_map { "affine map" } else { "integer set" };
        self.expect_or("<", format_args!("expected '<' in {what}"))?;
        let kind =
            if is_map { AttrKind::AffineMap(self.affine_map()?) } else { AttrKind::IntegerSet(self.integer_set()?) };
        self.expect_or(">", format_args!("expected '>' in {what}"))?;
        Ok(Attr::new(kind))
    }

    fn over_values(
        &mut self,
        read: impl FnOnce(&mut Self, &mut Scope<'a>) -> Parse<AffineMap>,
    ) -> Parse<(AffineMap, Vec<usize>)> {
        let mut scope = Scope { values: Some(Vec::new()), ..Scope::default() };
        let map = read(self, &mut scope)?;
        let mut values = scope.values.unwrap_or_default();
        values.sort_by_key(|&(input, _)| input == AffineInput::Symbol);
        Ok((map, values.into_iter().map(|(_, offset)| offset).collect()))
    }

    fn map_or_set(&mut self) -> Parse<Attr> {
        let scope = &mut Scope::default();
        Delimiter::Paren
            .each(self, " in dimensional identifier list", |parser| parser.declare(scope, AffineInput::Dim))?;
        Delimiter::OptionalSquare.each(self, " in symbol list", |parser| parser.declare(scope, AffineInput::Symbol))?;
        if self.eat("->") {
            return self.map_results(scope, Delimiter::Paren, " in affine map range").map(Attr::affine_map);
        }
        self.expect_or(":", "expected '->' or ':'")?;
        let mut constraints = Vec::new();
        Delimiter::Paren.each(self, " in integer set constraint list", |parser| {
            parser.constraint(scope).map(|constraint| constraints.push(constraint))
        })?;
        if constraints.is_empty() {
            constraints.push(AffineConstraint { expr: AffineExpr::constant(0), is_equality: true });
        }
        Ok(Attr::new(AttrKind::IntegerSet(IntegerSet::new(scope.dims, scope.symbols, constraints))))
    }

    fn declare(&mut self, scope: &mut Scope<'a>, input: AffineInput) -> Parse {
        let name = self.peek_keyword().ok_or_else(|| self.wrong_token("expected bare identifier"))?;
        let expr = scope.next(input);
        if scope.names.insert(name, expr).is_some() {
            return Err(self.unexpected(format_args!("redefinition of identifier '{name}'")));
        }
        self.skip_token();
        Ok(())
    }

    fn map_results(&mut self, scope: &mut Scope<'a>, delimiter: Delimiter, context: &str) -> Parse<AffineMap> {
        let mut results = Vec::new();
        delimiter.each(self, context, |parser| parser.sum(scope).map(|result| results.push(result)))?;
        Ok(AffineMap::new(scope.dims, scope.symbols, results))
    }

    fn constraint(&mut self, scope: &mut Scope<'a>) -> Parse<AffineConstraint> {
        let lhs = self.sum(scope)?;
        let Some(relation) = [">", "<", "="].into_iter().find(|relation| self.eat(relation)).filter(|_| self.eat("="))
        else {
            return Err(self.unexpected("expected '== affine-expr' or '>= affine-expr' at end of affine constraint"));
        };
        let rhs = self.sum(scope)?;
        Ok(AffineConstraint { expr: if relation == "<" { rhs - lhs } else { lhs - rhs }, is_equality: relation == "=" })
    }

    fn sum(&mut self, scope: &mut Scope<'a>) -> Parse<AffineExpr> {
        let mut sum = self.product(scope, "expected affine expression")?;
        while let Some(sign) = ["+", "-"].into_iter().find(|sign| self.eat(sign)) {
            let term = self.product(scope, MISSING_RIGHT)?;
            sum = self.bounded(if sign == "+" { sum + term } else { sum - term })?;
        }
        Ok(sum)
    }

    fn product(&mut self, scope: &mut Scope<'a>, missing: &str) -> Parse<AffineExpr> {
        let mut product = self.factor(scope, missing)?;
        loop {
            let start = self.position;
            let operators = [AffineOp::Mul, AffineOp::FloorDiv, AffineOp::CeilDiv, AffineOp::Mod];
            let Some(op) = operators.into_iter().find(|op| self.eat_literal(op.spelling())) else { return Ok(product) };
            let factor = self.factor(scope, MISSING_RIGHT)?;
            let is_affine =
                factor.is_symbolic_or_constant() || (op == AffineOp::Mul && product.is_symbolic_or_constant());
            if !is_affine {
                let operand = match op {
                    AffineOp::Mul => "at least one of the multiply operands".into(),
                    _ => format!("right operand of {}", op.spelling()),
                };
                let message = format_args!("non-affine expression: {operand} has to be either a constant or symbolic");
                return Err(Failure::syntax(self.span_from(start), message));
            }
            product = self.bounded(AffineExpr::binary(op, product, factor))?;
        }
    }

    fn bounded(&self, expr: AffineExpr) -> Parse<AffineExpr> {
        if expr.size() > AffineExpr::MAX_SIZE {
            let message =
                format_args!("affine expression has more than the limit of {} operators", AffineExpr::MAX_SIZE);
            return Err(self.wrong_token(message).code(Code::Limit));
        }
        Ok(expr)
    }

    fn factor(&mut self, scope: &mut Scope<'a>, missing: &str) -> Parse<AffineExpr> {
        if self.at_keyword("symbol") && (scope.values.is_some() || !scope.names.contains_key("symbol")) {
            self.skip_token();
            self.expect_or("(", "expected '(' at start of SSA symbol")?;
            let symbol = self.affine_value(scope, AffineInput::Symbol)?;
            return self.expect_or(")", "expected ')' at end of SSA symbol").map(|()| symbol);
        }
        if let Some(name) = self.peek_keyword() {
            let expr =
                scope.names.get(name).cloned().ok_or_else(|| self.wrong_token("use of undeclared identifier"))?;
            self.skip_token();
            return Ok(expr);
        }
        if self.at_integer() {
            let value = self.optional_unsigned().ok_or_else(|| self.unexpected("constant too large for index"))?;
            return Ok(AffineExpr::constant(value));
        }
        if self.eat("-") {
            return self.nested(|parser| parser.factor(scope, missing)).map(|operand| -operand);
        }
        if self.eat("(") {
            if self.at(")") {
                return Err(self.unexpected("no expression inside parentheses"));
            }
            let inner = self.nested(|parser| parser.sum(scope))?;
            return self.expect(")").map(|()| inner);
        }
        match self.peek() {
            b'%' => self.affine_value(scope, AffineInput::Dim),
            b'+' | b'*' if missing != MISSING_RIGHT => Err(self.unexpected("missing left operand of binary operator")),
            _ => Err(self.unexpected(missing)),
        }
    }

    fn affine_value(&mut self, scope: &mut Scope<'a>, input: AffineInput) -> Parse<AffineExpr> {
        if scope.values.is_none() {
            return Err(self.wrong_token("unexpected ssa identifier"));
        }
        let start = self.position;
        self.optional_prefixed(b'%').ok_or_else(|| self.wrong_token("expected ssa identifier"))?;
        self.optional_prefixed(b'#');
        let name = &self.text[self.span_from(start)];
        if let Some(known) = scope.names.get(name) {
            return Ok(known.clone());
        }
        let expr = scope.next(input);
        scope.names.insert(name, expr.clone());
        scope.values.get_or_insert_default().push((input, start));
        Ok(expr)
    }
}

const MISSING_RIGHT: &str = "missing right operand of binary operator";
