//! What `via` does to a value. A newtype has the value of what it holds, so only numbers change.

use super::Value;
use super::layout::{Content, Scalar, Slot, Via};

impl Slot {
    /// The value that the other attributes describe, unless the conversion refuses.
    pub fn to_wire(&self, value: &Value) -> Option<Value> {
        let (Some(via), Content::Number(wire, _)) = (self.via, &self.content) else { return Some(value.clone()) };
        convert(via, value.number(), *wire, 1)
    }

    /// The reverse of [`to_wire`](Self::to_wire).
    pub fn to_own(&self, value: Value) -> Option<Value> {
        let (Some(via), Content::Number(wire, _)) = (self.via, &self.content) else { return Some(value) };
        convert(via, value.number(), via.own(*wire), -1)
    }
}

impl Via {
    /// The field's type, given the one on the wire.
    pub fn own(self, wire: Scalar) -> Scalar {
        if let Self::Try(own) | Self::Cast(own) = self { own } else { wire }
    }
}

fn convert(via: Via, number: i128, target: Scalar, shift: i128) -> Option<Value> {
    let number = match via {
        Via::Wrapped | Via::WrappedOption | Via::Try(_) => number,
        Via::Cast(_) => target.natural().signed(number.rem_euclid(1 << target.bits)),
        Via::Shifted => number + shift,
    };
    target.holds(number).then_some(Value::Int(number))
}
