//! Evaluates the values of one template. What cannot be worked out is hidden, and hides only what depends on it.

use foldhash::HashMap;

use super::expression::{self, Expression};
use super::functions::{self, member, text_of};
use crate::facts::{Entry, Tree, Value};
use crate::source::{Span, StrExt};

/// ARM's own limit on a loop.
pub(super) const MOST_COPIES: usize = 800;
const DEEPEST: usize = 200;

/// What is left of the values that one template may make, with all its modules.
pub(super) struct Budget {
    pub values: usize,
    depth: usize,
    /// The parameters that were needed, and have no value.
    pub missing: Vec<(String, Span)>,
}

pub(super) struct Scope<'s> {
    template: &'s Tree,
    /// The caller's values, each under its name as `{"value": …}`.
    given: Tree,
    /// The user gives it its values, and no other template does.
    is_outermost: bool,
    /// The parameters and the variables that were asked for. One that asks for itself finds it hidden.
    known: HashMap<String, Tree>,
    /// The loops and the lambdas that are open, innermost last.
    bound: Vec<(String, Tree)>,
    pub budget: &'s mut Budget,
}

impl Budget {
    pub fn new(values: usize) -> Self {
        Self { values, depth: 0, missing: Vec::new() }
    }
}

pub(super) fn hidden(span: Span) -> Tree {
    Tree::new(Value::Hidden, span)
}

fn weight(tree: &Tree, depth: usize) -> usize {
    let inner = tree.items().iter().chain(tree.entries().iter().map(|entry| &entry.value));
    let own = if depth > DEEPEST { u32::MAX as usize } else { 1 + tree.as_str().map_or(0, |text| text.len() / 32) };
    inner.fold(own, |sum, inner| sum.saturating_add(weight(inner, depth + 1)))
}

impl<'s> Scope<'s> {
    pub fn new(template: &'s Tree, given: Tree, is_outermost: bool, budget: &'s mut Budget) -> Self {
        let (known, bound) = Default::default();
        Self { template, given, is_outermost, known, bound, budget }
    }

    /// Runs `work` unless the budget is spent, and pays for what it makes.
    fn within_budget(&mut self, span: Span, work: &mut dyn FnMut(&mut Self) -> Option<Tree>) -> Tree {
        if self.budget.depth == DEEPEST {
            self.budget.values = 0;
        }
        if self.budget.values == 0 {
            return hidden(span);
        }
        self.budget.depth += 1;
        let tree = work(self).unwrap_or(hidden(span));
        self.budget.depth -= 1;
        self.budget.values = self.budget.values.saturating_sub(weight(&tree, 0));
        if self.budget.values == 0 { hidden(span) } else { tree }
    }

    pub fn value(&mut self, written: &Tree) -> Tree {
        let span = written.span;
        self.within_budget(span, &mut |scope| {
            let value = match &written.value {
                Value::Text(text) => match expression::inside(text) {
                    Some(inner) => {
                        scope.budget.values = scope.budget.values.saturating_sub(inner.len() / 32);
                        return Some(scope.evaluate(&expression::parse(inner)?, span));
                    }
                    None => {
                        Value::Text(text.strip_prefix('[').filter(|it| it.starts_with('[')).unwrap_or(text).to_owned())
                    }
                },
                Value::List(items) => {
                    let items: Vec<Tree> = items.iter().map(|item| scope.value(item)).collect();
                    return Some(functions::list(items, span));
                }
                Value::Map(entries) => return Some(scope.object(entries, written)),
                other => other.clone(),
            };
            Some(Tree::new(value, span))
        })
    }

    fn object(&mut self, entries: &[Entry], written: &Tree) -> Tree {
        let (mut made, mut complete) = (Vec::new(), written.complete);
        for Entry { key, key_span, value } in entries {
            if key.eq_ignore_ascii_case("copy") && value.items().iter().any(|copy| copy.entry("input").is_some()) {
                for copy in value.items() {
                    made.push(Entry { key: name_of(copy).into(), key_span: copy.anchor(), value: self.copied(copy) });
                }
                continue;
            }
            let (name, own) = (self.value(&Tree::text(key, *key_span)), self.value(value));
            complete &= name.as_str().is_some();
            // The proof of a value is the place where it is written, which may be a parameter file.
            let is_elsewhere = own.span != value.span && !matches!(own.value, Value::List(_) | Value::Map(_));
            let (key_span, own) =
                if is_elsewhere { (own.span, own) } else { (*key_span, Tree { span: value.span, ..own }) };
            made.extend(name.as_str().map(|name| Entry { key: name.into(), key_span, value: own }));
        }
        Tree { span: written.span, value: Value::Map(made), complete }
    }

    /// The list that a `copy` of a property or of a variable makes.
    fn copied(&mut self, copy: &Tree) -> Tree {
        let (mut items, input) = (Vec::new(), copy.get("input"));
        let is_counted = self.repeat(copy, &mut |scope| items.extend(input.map(|input| scope.value(input))));
        if is_counted { functions::list(items, copy.span) } else { hidden(copy.span) }
    }

    /// Runs `work` for each round of a `copy`. Where their number is not known, it runs once and says so.
    pub fn repeat(&mut self, copy: &Tree, work: &mut dyn FnMut(&mut Self)) -> bool {
        let count = copy.get("count").and_then(|count| self.value(count).as_number());
        for round in 0..count.map_or(1, |count| (count as usize).min(MOST_COPIES)) {
            if self.budget.values == 0 {
                break;
            }
            let index = count.map_or(Value::Hidden, |_| Value::Number(round as f64));
            self.bound.push((format!("[{}", name_of(copy).to_ascii_lowercase()), Tree::new(index, copy.span)));
            work(self);
            self.bound.pop();
        }
        count.is_some()
    }

    fn evaluate(&mut self, expression: &Expression, span: Span) -> Tree {
        self.within_budget(span, &mut |scope| match expression {
            Expression::Text(text) => Some(Tree::text(text, span)),
            Expression::Number(number) => Some(Tree::new(Value::Number(*number as f64), span)),
            Expression::Access(first, steps) => {
                let first = scope.evaluate(first, span);
                steps.iter().try_fold(&first, |tree, step| member(tree, &scope.evaluate(step, span))).cloned()
            }
            Expression::Call(name, arguments) => scope.call(name, arguments, span),
        })
    }

    fn call(&mut self, name: &str, arguments: &[Expression], span: Span) -> Option<Tree> {
        match (name, arguments) {
            ("if", [condition, yes, no]) => match self.evaluate(condition, span).as_bool() {
                Some(holds) => Some(self.evaluate(if holds { yes } else { no }, span)),
                None => Some(functions::either(self.evaluate(yes, span), &self.evaluate(no, span))),
            },
            ("and" | "or", _) => {
                let (decisive, mut is_known) = (name == "or", true);
                for argument in arguments {
                    match self.evaluate(argument, span).as_bool() {
                        Some(value) if value == decisive => return Some(Tree::new(Value::Bool(decisive), span)),
                        value => is_known &= value.is_some(),
                    }
                }
                is_known.then(|| Tree::new(Value::Bool(!decisive), span))
            }
            ("coalesce", _) => {
                let mut values = arguments.iter().map(|argument| self.evaluate(argument, span));
                Some(values.find(|value| value.value != Value::Null).unwrap_or(Tree::new(Value::Null, span)))
            }
            ("map" | "filter" | "reduce" | "toobject", [list, rest @ ..]) => {
                let list = self.evaluate(list, span);
                self.over(name, functions::whole_items(&list)?, rest, span)
            }
            // Their arguments are not worth the work, since only Azure knows the answer.
            ("reference" | "references" | "uniquestring" | "guid" | "newguid", _) => None,
            _ => {
                let values: Vec<Tree> = arguments.iter().map(|argument| self.evaluate(argument, span)).collect();
                self.call_with(name, values, span)
            }
        }
    }

    fn call_with(&mut self, name: &str, values: Vec<Tree>, span: Span) -> Option<Tree> {
        let first = values.first().and_then(Tree::as_str).map(str::to_ascii_lowercase);
        let bound =
            |is_it: &dyn Fn(&str) -> bool| self.bound.iter().rfind(|(own, _)| is_it(own)).map(|(_, it)| it.clone());
        match name {
            "parameters" | "variables" => {
                let key = format!("{name} {}", first.as_ref()?);
                if !self.known.contains_key(&key) {
                    self.known.insert(key.clone(), hidden(span));
                    let value = if name == "parameters" { self.parameter(&first?) } else { self.variable(&first?) };
                    self.known.insert(key.clone(), value?);
                }
                self.known.get(&key).cloned()
            }
            "lambdavariables" => bound(&|own| Some(own) == first.as_deref()),
            "copyindex" => {
                let index =
                    bound(&|own| own.strip_prefix('[').is_some_and(|own| first.as_ref().is_none_or(|it| it == own)));
                let offset =
                    values.iter().find_map(|it| if let Value::Number(offset) = it.value { Some(offset) } else { None });
                Some(Tree::new(Value::Number(index?.as_number()? + offset.unwrap_or(0.0)), span))
            }
            _ if name.contains('.') => self.call_own(name, values),
            _ => functions::call(name, &values, span),
        }
    }

    fn parameter(&mut self, name: &str) -> Option<Tree> {
        let entry = self.template.get("parameters")?.entry(name)?;
        let (declared, given) = (&entry.value, self.given.entry(name).map(|entry| &entry.value));
        if declared.get("type").and_then(Tree::as_str).is_some_and(|kind| kind.find_any_case("secure").is_some()) {
            return Some(hidden(entry.key_span));
        }
        let value = given.and_then(|given| given.entry("value")).map(|entry| &entry.value);
        let is_nullable = declared.get("nullable").is_some();
        match (value, declared.entry("defaultValue")) {
            (Some(value), default) if value.value != Value::Null || default.is_none() => Some(value.clone()),
            // It comes from a key vault, or from an expression that is not known.
            (None, _) if given.is_some() || !self.given.complete => Some(hidden(entry.key_span)),
            (_, Some(default)) => Some(self.value(&default.value)),
            _ if is_nullable => Some(Tree::new(Value::Null, entry.key_span)),
            _ => {
                self.budget.missing.extend(self.is_outermost.then(|| (entry.key.to_string(), entry.key_span)));
                Some(hidden(entry.key_span))
            }
        }
    }

    fn variable(&mut self, name: &str) -> Option<Tree> {
        let variables = self.template.get("variables")?;
        match variables.entry(name) {
            Some(entry) => Some(self.value(&entry.value)),
            None => Some(
                self.copied(variables.get("copy")?.items().iter().find(|it| name_of(it).eq_ignore_ascii_case(name))?),
            ),
        }
    }

    /// A function that the template declares, which sees only its own parameters.
    fn call_own(&mut self, name: &str, values: Vec<Tree>) -> Option<Tree> {
        let (namespace, name) = name.rsplit_once('.')?;
        let is_its = |it: &&Tree| {
            it.get("namespace").and_then(Tree::as_str).is_some_and(|own| own.eq_ignore_ascii_case(namespace))
        };
        let function = self.template.get("functions")?.items().iter().find(is_its)?.get("members")?.get(name)?;
        let names = function.get("parameters").map_or(&[][..], Tree::items).iter().map(name_of);
        let known = names.map(|name| format!("parameters {}", name.to_ascii_lowercase())).zip(values).collect();
        let mut inner = Scope { known, ..Scope::new(self.template, Tree::default(), false, self.budget) };
        Some(inner.value(&function.get("output")?.entry("value")?.value))
    }

    /// The functions that take a list and a lambda.
    fn over(&mut self, name: &str, items: &[Tree], rest: &[Expression], span: Span) -> Option<Tree> {
        let (mut made, mut entries) = (Vec::new(), Vec::new());
        let mut sum = if name == "reduce" { self.evaluate(rest.first()?, span) } else { hidden(span) };
        for (index, item) in items.iter().enumerate().take_while(|_| !rest.is_empty()) {
            let values = [item, &Tree::new(Value::Number(index as f64), span)];
            match (name, rest) {
                ("map", [lambda]) => made.push(self.apply(lambda, &values, span)?),
                ("filter", [lambda]) => {
                    made.extend(self.apply(lambda, &values, span)?.as_bool()?.then(|| item.clone()))
                }
                ("reduce", [_, lambda]) => sum = self.apply(lambda, &[&[&sum], &values[..]].concat(), span)?,
                (_, [key, value @ ..]) => {
                    let key = text_of(&self.apply(key, &values, span)?)?;
                    let value = value.first().map_or(Some(item.clone()), |value| self.apply(value, &values, span))?;
                    entries.push(Entry { key: key.as_str().into(), key_span: value.span, value });
                }
                _ => return None,
            }
        }
        Some(match name {
            "reduce" => sum,
            "toobject" => Tree::new(Value::Map(entries), span),
            _ => functions::list(made, span),
        })
    }

    fn apply(&mut self, lambda: &Expression, values: &[&Tree], span: Span) -> Option<Tree> {
        let Expression::Call(_, parts) = lambda else { return None };
        let ((body, names), open) = (parts.split_last().filter(|_| self.budget.values > 0)?, self.bound.len());
        for (name, value) in names.iter().zip(values) {
            let Expression::Text(name) = name else { continue };
            self.budget.values = self.budget.values.saturating_sub(weight(value, 0));
            self.bound.push((name.to_ascii_lowercase(), (*value).clone()));
        }
        let value = self.evaluate(body, span);
        self.bound.truncate(open);
        Some(value)
    }
}

fn name_of(tree: &Tree) -> &str {
    tree.get("name").and_then(Tree::as_str).unwrap_or("")
}
