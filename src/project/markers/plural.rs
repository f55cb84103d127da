//! The plural that operator-sdk gives a kind when neither `PROJECT`, a marker nor the base has one.

/// Whole words that stay as they are.
const UNCOUNTED: [&str; 11] = [
    "equipment",
    "fish",
    "information",
    "jeans",
    "money",
    "oxen",
    "police",
    "rice",
    "series",
    "sheep",
    "species",
];

/// Endings that no rule gives. The longest one that fits counts.
const ENDINGS: [(&str, &str); 27] = [
    ("alias", "aliases"),
    ("axis", "axes"),
    ("buffalo", "buffaloes"),
    ("bus", "buses"),
    ("campus", "campuses"),
    ("child", "children"),
    ("human", "humans"),
    ("index", "indices"),
    ("indix", "indices"),
    ("ium", "ia"),
    ("lf", "lves"),
    ("louse", "lice"),
    ("man", "men"),
    ("matrex", "matrices"),
    ("matrix", "matrices"),
    ("mouse", "mice"),
    ("octopus", "octopi"),
    ("person", "people"),
    ("rf", "rves"),
    ("sis", "ses"),
    ("status", "statuses"),
    ("testis", "testes"),
    ("tomato", "tomatoes"),
    ("tum", "ta"),
    ("vertex", "vertices"),
    ("vertix", "vertices"),
    ("virus", "viri"),
];

/// Endings that are taken for a plural's.
const PLURAL_ALREADY: [&str; 10] = [
    "children", "ia", "lice", "men", "mice", "octopi", "people", "s", "ta", "viri",
];

/// `word` is in lower case.
pub fn plural_of(word: &str) -> String {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    let fitting = ENDINGS
        .iter()
        .filter_map(|(ending, plural)| Some((word.strip_suffix(ending)?, plural)));
    if UNCOUNTED.contains(&word) {
        word.to_owned()
    } else if word == "ox" {
        "oxen".to_owned()
    } else if word == "quiz" {
        "quizzes".to_owned()
    } else if let Some((stem, plural)) = fitting.min_by_key(|(stem, _)| stem.len()) {
        format!("{stem}{plural}")
    } else if ends_in(&["ch", "sh", "ss", "x"]) {
        format!("{word}es")
    } else if ends_in(&PLURAL_ALREADY) {
        word.to_owned()
    } else if let Some(stem) = word
        .strip_suffix("fe")
        .filter(|stem| ends_in_letter_but(stem, "f"))
    {
        format!("{stem}ves")
    } else if let Some(stem) = word
        .strip_suffix('y')
        .filter(|stem| ends_in_letter_but(stem, "aeiouy") || stem.ends_with("qu"))
    {
        format!("{stem}ies")
    } else {
        format!("{word}s")
    }
}

fn ends_in_letter_but(stem: &str, others: &str) -> bool {
    stem.ends_with(|c: char| c.is_ascii_lowercase() && !others.contains(c))
}

#[test]
fn plurals() {
    let cases = "policy=policies gateway=gateways ingress=ingresses settings=settings box=boxes shelf=shelves \
        searchindex=searchindices analysis=analyses person=people human=humans quota=quota knife=knives price=prices";
    for (word, plural) in cases
        .split_whitespace()
        .filter_map(|case| case.split_once('='))
    {
        assert_eq!(plural_of(word), plural);
    }
}
