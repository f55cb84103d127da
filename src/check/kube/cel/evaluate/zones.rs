//! Supports the time zone argument of CEL's `t.getHours(zone)` and similar methods, using jiff.

use cel::common::ast::CallExpr;
use cel::{ExecutionError, Value};
use jiff::Timestamp;
use jiff::fmt::temporal::DateTimeParser;

use super::meter::GIVE_UP;
use super::syntax::call_of;
use crate::check::kube::cel::library::{CLOCK_PARTS, DATE_PARTS};

pub const WALL_CLOCK: &str = "wallClock";

/// Rewrites a call such as `t.getHours(zone)` as `wallClock(t, zone).getHours()`.
pub fn move_zone_out(call: &mut CallExpr) {
    let name = call.func_name.as_str();
    if !CLOCK_PARTS.contains(&name) && !DATE_PARTS.contains(&name) {
        return;
    }
    if let Some(time) = call.target.as_deref_mut()
        && let [zone] = call.args.as_mut_slice()
    {
        let operands = vec![std::mem::take(time), std::mem::take(zone)];
        *time = call_of(WALL_CLOCK, operands);
        call.args.clear();
    }
}

/// Shifts a timestamp by a time zone's offset, so that reading it as UTC gives the local time.
pub fn wall_clock(args: &[Value]) -> Result<Value, ExecutionError> {
    let [Value::Timestamp(time), Value::String(zone)] = args else {
        return Err(GIVE_UP);
    };
    let in_utc = time.to_utc().fixed_offset();
    if zone.is_empty() {
        return Ok(Value::Timestamp(in_utc));
    }

    let zone = DateTimeParser::new().parse_time_zone(zone.as_str());
    let zone = zone.map_err(|_| GIVE_UP)?;
    let instant = Timestamp::from_second(time.timestamp()).map_err(|_| GIVE_UP)?;
    let offset = zone
        .to_offset(instant)
        .duration_since(jiff::tz::Offset::UTC);
    let shifted = if offset.is_negative() {
        in_utc - offset.unsigned_abs()
    } else {
        in_utc + offset.unsigned_abs()
    };
    Ok(Value::Timestamp(shifted))
}
