//! The "natural" key order of Go's YAML writer: `a2` before `a10`, punctuation before letters.

use super::map::Entry;

/// The entries in writing order, or `None` if byte order already is that.
pub fn natural(entries: &[Entry]) -> Option<Vec<&Entry>> {
    // Keys are in byte order, which agrees wherever they start with different letters.
    let initial = |entry: &Entry| entry.0.bytes().next().filter(u8::is_ascii_alphabetic);
    let is_plainly_before = |a, b| initial(a).is_some_and(|first| Some(first) < initial(b));
    let in_order = entries
        .windows(2)
        .all(|pair| is_plainly_before(&pair[0], &pair[1]) || !precedes(&pair[1].0, &pair[0].0));
    (!in_order).then(|| merge_sort(entries.iter().collect()))
}

/// The order is not transitive, and the standard sorts may panic on such a one.
fn merge_sort(mut left: Vec<&Entry>) -> Vec<&Entry> {
    if left.len() < 2 {
        return left;
    }
    let right = left.split_off(left.len() / 2);
    let mut right = merge_sort(right).into_iter().peekable();
    let mut sorted = Vec::new();
    for entry in merge_sort(left) {
        sorted.extend(std::iter::from_fn(|| {
            right.next_if(|next| precedes(&next.0, &entry.0))
        }));
        sorted.push(entry);
    }
    sorted.extend(right);
    sorted
}

fn precedes(a: &str, b: &str) -> bool {
    let Some(((at, x), y)) = a.char_indices().zip(b.chars()).find(|((_, x), y)| x != y) else {
        return a.len() < b.len();
    };
    match (x.is_alphabetic(), y.is_alphabetic()) {
        (true, true) => x < y,
        (false, false) => {
            // A zero in the middle of a number counts; a leading one does not.
            let mut shared_digits = a[..at].bytes().rev().take_while(u8::is_ascii_digit);
            let lead =
                i64::from((x == '0' || y == '0') && shared_digits.any(|digit| digit != b'0'));
            (digit_run(&a[at..], lead), x) < (digit_run(&b[at..], lead), y)
        }
        (_, b_is_letter) => b_is_letter,
    }
}

/// The value and length of the digits that a text starts with.
fn digit_run(text: &str, lead: i64) -> (i64, usize) {
    let digits = text.bytes().take_while(u8::is_ascii_digit);
    digits.fold((lead, 0), |(value, length), digit| {
        (
            value.wrapping_mul(10).wrapping_add((digit - b'0').into()),
            length + 1,
        )
    })
}
