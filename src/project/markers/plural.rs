//! Pluralises a kind as operator-sdk does, if no marker, `PROJECT` or base CSV gives the plural.

/// Words whose plural is the same as the word itself.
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

/// Irregular endings, as pairs of singular and plural. The longest matching ending wins.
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

/// A word with one of these endings is assumed to be plural already.
const PLURAL_ALREADY: [&str; 10] = [
    "children", "ia", "lice", "men", "mice", "octopi", "people", "s", "ta", "viri",
];

/// Returns the plural of `word`, which must be in lower case.
pub fn plural_of(word: &str) -> String {
    irregular_plural(word).unwrap_or_else(|| regular_plural(word))
}

fn irregular_plural(word: &str) -> Option<String> {
    match word {
        "ox" => Some("oxen".to_owned()),
        "quiz" => Some("quizzes".to_owned()),
        _ if UNCOUNTED.contains(&word) => Some(word.to_owned()),
        _ => {
            let fitting = ENDINGS.iter().filter(|(ending, _)| word.ends_with(ending));
            let (ending, plural) = fitting.max_by_key(|(ending, _)| ending.len())?;
            let stem = word.strip_suffix(ending)?;
            Some(format!("{stem}{plural}"))
        }
    }
}

fn regular_plural(word: &str) -> String {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    if ends_in(&["ch", "sh", "ss", "x"]) {
        return format!("{word}es");
    }
    if ends_in(&PLURAL_ALREADY) {
        return word.to_owned();
    }
    if let Some(stem) = word.strip_suffix("fe")
        && ends_in_letter_but(stem, "f")
    {
        return format!("{stem}ves");
    }
    if let Some(stem) = word.strip_suffix('y')
        && (ends_in_letter_but(stem, "aeiouy") || stem.ends_with("qu"))
    {
        return format!("{stem}ies");
    }
    format!("{word}s")
}

fn ends_in_letter_but(stem: &str, others: &str) -> bool {
    stem.ends_with(|c: char| c.is_ascii_lowercase() && !others.contains(c))
}

#[test]
fn plurals() {
    let cases = "policy=policies gateway=gateways ingress=ingresses settings=settings box=boxes \
        shelf=shelves searchindex=searchindices analysis=analyses person=people human=humans \
        quota=quota knife=knives price=prices";
    for case in cases.split_whitespace() {
        let (word, plural) = case.split_once('=').unwrap();
        assert_eq!(plural_of(word), plural);
    }
}
