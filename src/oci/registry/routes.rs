//! Decides which registries are asked for an image, by the tables of `registries.conf`.

use std::cmp::Reverse;
use std::path::PathBuf;

use super::Operation;
use super::reference::Reference;
use super::registries_conf::{Mirror, MirrorUse, Table, Tables, invalid};
use crate::finding::Finding;

/// The places to ask for an image: each of `mirrors` in turn, and then `primary`.
pub struct Route {
    pub mirrors: Vec<Endpoint>,
    pub primary: Endpoint,
}

pub struct Endpoint {
    pub image: Reference,
    pub is_insecure: bool,
    /// The file that forbids requests for this image.
    pub blocked_by: Option<PathBuf>,
}

/// A table that applies to a name, and the part of the name after the table's prefix.
struct Match<'a> {
    table: &'a Table,
    rest: &'a str,
}

pub fn route(tables: &Tables, image: Reference, operation: Operation) -> Result<Route, Finding> {
    let name = image.full_name();
    let endpoint = |image, is_insecure| Endpoint::new(tables, image, is_insecure);
    let only = |primary| Route {
        mirrors: Vec::new(),
        primary,
    };

    let Some(found) = Match::longest(tables, &name) else {
        return Ok(only(endpoint(image, false)));
    };
    let table = found.table;
    if operation != Operation::Pull {
        // `insecure` describes the table's location, so it does not weaken TLS for another host.
        let located = found.moved_to(&table.location, &image);
        let is_same_host = located.is_ok_and(|it| it.registry == image.registry);
        return Ok(only(endpoint(image, table.insecure && is_same_host)));
    }

    let mut mirrors = Vec::new();
    for mirror in table.mirrors.iter().filter(|it| serves(table, it, &image)) {
        let moved = found.moved_to(&mirror.location, &image)?;
        mirrors.push(endpoint(moved, mirror.insecure));
    }
    let primary = endpoint(found.moved_to(&table.location, &image)?, table.insecure);
    Ok(Route { mirrors, primary })
}

fn serves(table: &Table, mirror: &Mirror, image: &Reference) -> bool {
    let has_digest = image.has_digest();
    match mirror.pull_from_mirror {
        _ if table.mirror_by_digest_only && !has_digest => false,
        MirrorUse::All => true,
        MirrorUse::DigestOnly => has_digest,
        MirrorUse::TagOnly => !has_digest,
    }
}

impl Endpoint {
    /// `blocked` goes by the name in the request, so the mirrors of a blocked name still work.
    fn new(tables: &Tables, image: Reference, is_insecure: bool) -> Endpoint {
        let name = image.full_name();
        let blocking = Match::longest(tables, &name).filter(|it| it.table.blocked);
        Endpoint {
            image,
            is_insecure,
            blocked_by: blocking.map(|it| it.table.file.clone()),
        }
    }
}

impl<'a> Match<'a> {
    fn longest(tables: &'a Tables, name: &'a str) -> Option<Match<'a>> {
        let matches = tables.values().filter_map(|table| Match::of(table, name));
        matches.min_by_key(|it| Reverse(it.table.prefix.len()))
    }

    fn of(table: &'a Table, name: &'a str) -> Option<Match<'a>> {
        let rest = match table.prefix.strip_prefix('*') {
            Some(domain) if domain.starts_with('.') => {
                let (host, rest) = name.split_at(name.find([':', '/'])?);
                host.ends_with(domain).then_some(rest)?
            }
            _ => name.strip_prefix(&table.prefix)?,
        };
        // As for Podman, a host without a port stands for each of its ports.
        (rest.is_empty() || rest.starts_with([':', '/', '@'])).then_some(Match { table, rest })
    }

    fn moved_to(&self, location: &str, image: &Reference) -> Result<Reference, Finding> {
        if location.is_empty() || location == self.table.prefix {
            return Ok(image.clone());
        }
        let name = format!("{location}{}", self.rest);
        // Refuse a name that would get Docker's defaults, or a typo would lead to Docker Hub.
        let Some(moved) = Reference::parse(&name).filter(|it| it.full_name() == name) else {
            let why = format!(
                "a `location` for `{}` gives no full name of a repository",
                self.table.prefix
            );
            return Err(invalid(&self.table.file, &why));
        };
        Ok(moved)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::super::registries_conf::parse;
    use super::*;

    const CONF: &str = r#"
        unqualified-search-registries = ["unused.test"]
        [[registry]]
        location = "a.test"
        mirror = [{location = "m1.test/a/", insecure = true}, {location = "m2.test"}]
        [[registry]]
        prefix = "a.test/team"
        location = "b.test/moved"
        insecure = true
        [[registry]]
        location = "a.test/team/closed"
        blocked = true
        mirror = [{location = "m1.test/open"}]
        [[registry]]
        prefix = "*.office.test"
        insecure = true
        mirror = [{location = "m1.test"}]
        [[registry]]
        location = "c.test"
        mirror = [
            {location = "tags.test", pull-from-mirror = "tag-only"},
            {location = "digests.test", pull-from-mirror = "digest-only"},
            {location = "all.test", pull-from-mirror = ""},
        ]
        [[registry]]
        location = "d.test"
        mirror-by-digest-only = true
        mirror = [{location = "m1.test"}]
        [[registry]]
        prefix = "docker.io/library"
        location = "hub.test"
        [[registry]]
        location = "e.test/x:1"
        blocked = true
        [[registry]]
        prefix = "typo.test"
        location = "mirror"
    "#;

    /// The repositories in order, with `!` after an insecure one and `#` after a blocked one.
    fn asked(conf: &str, name: &str, operation: Operation) -> String {
        let tables = parse(conf, Path::new("a.conf")).unwrap();
        let name = name.replace('@', &format!("@sha256:{}", "0".repeat(64)));
        let image = Reference::parse(&name).unwrap();
        let route = match route(&tables, image.clone(), operation) {
            Ok(route) => route,
            Err(finding) => return finding.cause,
        };
        let describe = |it: &Endpoint| {
            assert_eq!(it.image.version, image.version);
            let insecure = if it.is_insecure { "!" } else { "" };
            let blocked = if it.blocked_by.is_some() { "#" } else { "" };
            format!("{}{insecure}{blocked}", it.image.full_repository())
        };
        let described: Vec<_> = route
            .mirrors
            .iter()
            .chain([&route.primary])
            .map(describe)
            .collect();
        described.join(" ")
    }

    #[test]
    fn a_pull_follows_the_longest_prefix() {
        for (name, wanted) in [
            ("a.test/x:1", "m1.test/a/x! m2.test/x a.test/x"),
            (
                "a.test/teams",
                "m1.test/a/teams! m2.test/teams a.test/teams",
            ),
            ("a.test/team:1", "b.test/moved!"),
            ("a.test/team/x@", "b.test/moved/x!"),
            (
                "a.test/team/closed/x",
                "m1.test/open/x a.test/team/closed/x#",
            ),
            ("a.tests/x", "a.tests/x"),
            ("b.a.office.test/x", "m1.test/x b.a.office.test/x!"),
            (
                "a.office.test:5000/x",
                "m1.test:5000/x a.office.test:5000/x!",
            ),
            ("office.test/x", "office.test/x"),
            ("b.test/a.office.test/x", "b.test/a.office.test/x"),
            ("c.test/x:1", "tags.test/x all.test/x c.test/x"),
            ("c.test/x:1@", "digests.test/x all.test/x c.test/x"),
            ("d.test/x:1", "d.test/x"),
            ("d.test/x@", "m1.test/x d.test/x"),
            ("e.test/x:1", "e.test/x#"),
            ("e.test/x:10", "e.test/x"),
            ("nginx", "hub.test/nginx"),
            ("team/x", "docker.io/team/x"),
        ] {
            assert_eq!(asked(CONF, name, Operation::Pull), wanted, "{name}");
        }
        assert!(asked(CONF, "typo.test/x", Operation::Pull).contains("no full name"));
    }

    #[test]
    fn other_requests_go_where_the_name_says() {
        for operation in [Operation::LookUp, Operation::Push] {
            for (name, wanted) in [
                ("a.test/x@", "a.test/x"),
                ("a.test/team/x:1", "a.test/team/x"),
                ("a.test/team/closed", "a.test/team/closed#"),
                ("a.office.test/x", "a.office.test/x!"),
                ("typo.test/x", "typo.test/x"),
            ] {
                assert_eq!(asked(CONF, name, operation), wanted);
            }
        }
    }

    #[test]
    fn the_first_format_has_lists_of_hosts() {
        let conf = "[registries.insecure]\nregistries = ['a.test', 'b.test']\n\
                    [registries.block]\nregistries = ['b.test']";
        assert_eq!(asked(conf, "a.test/x", Operation::Push), "a.test/x!");
        assert_eq!(asked(conf, "b.test/x", Operation::Pull), "b.test/x!#");
    }
}
