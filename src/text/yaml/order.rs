//! Sorts map keys as Go's YAML writer does: `a2` before `a10`, and punctuation before letters.

use super::map::Entry;

/// Sorts map entries into Go's key order. Returns `None` if they are already in that order.
pub fn natural(entries: &[Entry]) -> Option<Vec<&Entry>> {
    if entries.is_sorted_by(|(a, _), (b, _)| are_in_order(a, b)) {
        return None;
    }
    Some(merge_sort(entries.iter().collect()))
}

/// Whether two keys that are in byte order are also in the order that Go's YAML writer uses.
fn are_in_order(a: &str, b: &str) -> bool {
    let initial = |key: &str| key.bytes().next().filter(u8::is_ascii_alphabetic);
    let is_plainly_before = initial(a).is_some() && initial(a) < initial(b);
    is_plainly_before || !precedes(b, a)
}

/// Sorts entries into Go's key order. That order is not transitive, so `slice::sort` could panic.
fn merge_sort(mut left: Vec<&Entry>) -> Vec<&Entry> {
    if left.len() < 2 {
        return left;
    }
    let right = left.split_off(left.len() / 2);
    let mut right = merge_sort(right).into_iter().peekable();
    let mut sorted = Vec::new();
    for entry in merge_sort(left) {
        while let Some(earlier) = right.next_if(|next| precedes(&next.0, &entry.0)) {
            sorted.push(earlier);
        }
        sorted.push(entry);
    }
    sorted.extend(right);
    sorted
}

fn precedes(a: &str, b: &str) -> bool {
    for ((at, in_a), in_b) in a.char_indices().zip(b.chars()) {
        if in_a == in_b {
            continue;
        }
        if in_a.is_alphabetic() != in_b.is_alphabetic() {
            return in_b.is_alphabetic();
        }
        if in_a.is_alphabetic() {
            return in_a < in_b;
        }

        // A zero after a nonzero digit is significant, so it must not be read as a leading zero.
        let has_zero = in_a == '0' || in_b == '0';
        let lead = i64::from(has_zero && ends_in_nonzero_number(&a[..at]));
        let by_number = DigitRun::of(&a[at..], lead).cmp(&DigitRun::of(&b[at..], lead));
        return by_number.then(in_a.cmp(&in_b)).is_lt();
    }
    a.len() < b.len()
}

fn ends_in_nonzero_number(text: &str) -> bool {
    let mut digits = text.bytes().rev().take_while(u8::is_ascii_digit);
    digits.any(|digit| digit != b'0')
}

/// The leading digits of a string. Runs compare by numeric value, then by number of digits.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DigitRun {
    value: i64,
    length: usize,
}

impl DigitRun {
    /// Parses the leading digits of `text`, as if the digit `lead` were written before them.
    fn of(text: &str, lead: i64) -> DigitRun {
        let mut value = lead;
        let mut length = 0;
        for digit in text.bytes().take_while(u8::is_ascii_digit) {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            length += 1;
        }
        DigitRun { value, length }
    }
}
