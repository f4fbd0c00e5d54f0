//! Expressions: constants, composites and conversions. Operators and built-ins have their own files.

use naga::{Expression, Handle, Literal, RelationalFunction, ScalarKind, TypeInner};

use super::state::{Evaluated, Lowering};
use super::words::Words;
use crate::compute::cpu::op::Op;
use crate::compute::cpu::ssa::Value;

impl<'a> Lowering<'a> {
    pub(super) fn type_of(&mut self, expression: Handle<Expression>) -> &'a TypeInner {
        let info = self.current_call().info;
        info[expression].ty.inner_with(&self.module.types)
    }

    pub(super) fn kind_of(&mut self, expression: Handle<Expression>) -> ScalarKind {
        self.type_of(expression).scalar_kind().expect("naga checks operand types")
    }

    /// Evaluates an expression where naga's `Emit` statement puts it, and keeps the result for its uses.
    pub(super) fn emit(&mut self, handle: Handle<Expression>) {
        let evaluated = self.evaluate(handle);
        self.current_call().expressions[handle.index()] = Some(evaluated);
    }

    /// An expression's result. naga never emits constants, arguments or pointers to variables, so those are
    /// evaluated at each use.
    pub(super) fn evaluated(&mut self, handle: Handle<Expression>) -> Evaluated {
        self.current_call().expressions[handle.index()].clone().unwrap_or_else(|| self.evaluate(handle))
    }

    pub(super) fn words(&mut self, handle: Handle<Expression>) -> Words {
        match self.evaluated(handle) {
            Evaluated::Words(words) => words,
            Evaluated::Pointer(_) => unreachable!("naga checks that pointers are loaded"),
        }
    }

    /// Evaluates one of the module's global expressions, which are all constant.
    pub(super) fn constant(&mut self, handle: Handle<Expression>) -> Words {
        if let Some(words) = &self.constants[handle.index()] {
            return words.clone();
        }
        let words = self.construct(&self.module.global_expressions[handle], Self::constant);
        self.constants[handle.index()].insert(words).clone()
    }

    /// Evaluates the kinds of expression that occur both globally and in functions. `operand` evaluates their parts.
    fn construct(
        &mut self,
        expression: &Expression,
        operand: fn(&mut Self, Handle<Expression>) -> Words,
    ) -> Words {
        match expression {
            Expression::Literal(literal) => [match *literal {
                Literal::F32(value) => self.b.float(value),
                Literal::U32(value) => self.b.word(value),
                Literal::I32(value) => self.b.word(value as u32),
                Literal::Bool(value) => self.b.boolean(value),
                other => unreachable!("{other:?} is outside the checked subset"),
            }]
            .into(),
            Expression::Constant(constant) => self.constant(self.module.constants[*constant].init),
            Expression::ZeroValue(ty) => self.zeros(*ty),
            Expression::Splat { size, value } => {
                std::iter::repeat_n(operand(self, *value)[0], *size as usize).collect()
            }
            Expression::Compose { components, .. } => {
                let parts = components.iter().map(|&component| operand(self, component));
                parts.flat_map(|part| (0..part.len()).map(move |at| part[at])).collect()
            }
            other => unreachable!("{other:?} is outside the checked subset"),
        }
    }

    fn evaluate(&mut self, handle: Handle<Expression>) -> Evaluated {
        let function = self.current_call().function;
        Evaluated::Words(match function.expressions[handle] {
            Expression::FunctionArgument(position) => {
                return self.current_call().arguments[position as usize].clone();
            }
            Expression::LocalVariable(local) => {
                return Evaluated::Pointer(self.current_call().locals[local.index()].clone());
            }
            Expression::GlobalVariable(global) => {
                return Evaluated::Pointer(
                    self.globals[global.index()].clone().expect("a used global is declared"),
                );
            }
            Expression::Access { base, index } => {
                let index = self.words(index)[0];
                return self.access(base, index);
            }
            Expression::AccessIndex { base, index } => {
                let index = self.b.word(index);
                return self.access(base, index);
            }
            Expression::Load { pointer } => self.load(pointer),
            Expression::ArrayLength(array) => [self.array_length(array)].into(),
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.words(vector);
                pattern[..size as usize].iter().map(|&component| vector[component as usize]).collect()
            }
            Expression::Unary { op, expr } => self.unary(op, expr),
            Expression::Binary { op, left, right } => self.binary(op, left, right),
            Expression::Select { condition, accept, reject } => {
                let operands = [condition, accept, reject].map(|operand| self.words(operand));
                self.each(&operands, |b, [condition, yes, no, _]| b.select(condition, yes, no))
            }
            Expression::Relational {
                fun: fun @ (RelationalFunction::All | RelationalFunction::Any),
                argument,
            } => {
                let op = if fun == RelationalFunction::All { Op::And } else { Op::Or };
                self.words(argument)
                    .iter()
                    .copied()
                    .reduce(|a, b| self.b.op(op, &[a, b]))
                    .into_iter()
                    .collect()
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let arguments: Vec<_> = [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect();
                self.builtin(fun, &arguments)
            }
            Expression::As { expr, target } => {
                let from = self.kind_of(expr);
                self.words(expr).iter().map(|&word| self.convert(word, from, target.kind)).collect()
            }
            Expression::Bitcast { expr, .. } => self.words(expr),
            ref other => self.construct(other, Self::words),
        })
    }

    fn convert(&mut self, x: Value, from: ScalarKind, to: ScalarKind) -> Value {
        use ScalarKind::{Bool, Float, Sint, Uint};
        let b = &mut self.b;
        match (from, to) {
            (Float, Sint) => b.float_to_i32(x),
            (Float, Uint) => b.float_to_u32(x),
            (Sint, Float) => b.unary(Op::ToFloat, x),
            (Uint, Float) => b.u32_to_float(x),
            (Bool, Float) => b.select(x, 1.0, 0.0),
            (Bool, Sint | Uint) => b.select(x, 1, 0),
            (Float | Sint | Uint, Bool) => {
                let zero = if from == Float { b.feq(x, 0.0) } else { b.ieq(x, 0) };
                b.not(zero)
            }
            _ => x,
        }
    }
}
