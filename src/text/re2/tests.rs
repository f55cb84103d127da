use super::{Error, check, compile};

#[test]
fn what_go_refuses_is_refused() {
    for (pattern, error) in [
        ("^(?!-)", Error::Lookaround),
        ("(?<=a)b", Error::Lookaround),
        (r"(a)\1", Error::Backreference),
        (r"\u0041", Error::Escape('u')),
        (r"a\Z", Error::Escape('Z')),
        (r"[\b]", Error::Escape('b')),
        (r"[a-\d]", Error::Escape('d')),
        (r"\x4", Error::Escape('x')),
        (r"\x{110000}", Error::Escape('x')),
        ("a\\", Error::TrailingBackslash),
        ("(?x)a", Error::GroupKind),
        ("(?i-)a", Error::GroupKind),
        ("(?>a)", Error::GroupKind),
        ("(?P<a b>c)", Error::GroupName),
        ("(a", Error::Unclosed('(')),
        ("[]", Error::Unclosed('[')),
        ("a)", Error::Unopened),
        ("[z-a]", Error::BackwardRange),
        ("a{3,2}", Error::BackwardRange),
        (r"\p{Alpha}", Error::Class("Alpha".into())),
        (r"\p{IsLatin}", Error::Class("IsLatin".into())),
        ("[[:letter:]]", Error::Class("letter".into())),
        ("*", Error::NothingRepeated),
        ("a|{2}", Error::NothingRepeated),
        ("a++", Error::RepeatedTwice),
        ("a{1001}", Error::TooManyRepeats),
        ("(b|(a{1,63})+c){1,16}", Error::TooManyRepeats),
    ] {
        assert_eq!(check(pattern), Err(error), "{pattern}");
        assert!(compile(pattern).is_none(), "{pattern}");
    }
}

#[test]
fn a_pattern_means_what_it_does_in_go() {
    for (pattern, fitting, other) in [
        (r"^\p{L}[\pL\p{Greek}\p{^L}]$", "é1", "1é"),
        (r"^\Qa.b\E+$", "a.bb", "axb"),
        (r"^[\w-.]\_\/\<$", "-_/<", "é_/<"),
        ("^a{,3}{$", "a{,3}{", "a{"),
        ("^a{01}$", "a{01}", "a"),
        ("^[]a[]+$", "][", "b"),
        ("^[a&&b~~]$", "&", "c"),
        ("^[[:^alpha:]][[:a]$", "1:", "a:"),
        (r"^\101\x42\x{43}\0$", "ABC\0", "ABC"),
        ("^(?i:é)a$", "Éa", "ÉA"),
        ("(?i)^[^k]$", "a", "K"),
        (r"^\s\d$", " 1", "\x0b1"),
        ("^a$", "a", "a\n"),
        ("(?m)^a$", "b\na\n", "ba"),
        ("^(?s:.).$", "\na", "a\n"),
        (r"\bé|\Ab\z", "aé", "é"),
        (r"^(a|[\x{d800}-\x{dfff}])$", "a", "b"),
        ("^(?P<n>a{1,10}){1,100}?(?<n>)$", "aa", ""),
    ] {
        let regex = compile(pattern).expect(pattern);
        assert!(regex.is_match(fitting), "{pattern}");
        assert!(!regex.is_match(other), "{pattern}");
    }
}

#[test]
fn a_huge_pattern_is_read_but_gets_no_matcher() {
    let deep = format!("{}a{}", "(?:".repeat(50_000), ")".repeat(50_000));
    assert_eq!(check(&deep), Ok(()));
    assert!(compile(&deep).is_none());
}
