//! A release that is killed at many moments, and then run again.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::*;
use crate::registry::Access;

const RELEASE: &str = "release 1.1.0";
const TAGS: [&str; 4] = [
    "bundle:v1.1.0",
    "catalog:v4.16",
    "catalog:v4.17",
    "catalog:v4.18",
];
/// How many kills are spread evenly over the time of a whole run.
const TIMED_KILLS: u32 = 20;

/// When to kill a run.
#[derive(Clone, Copy, Debug)]
enum Moment {
    After(Duration),
    /// As soon as the registry has answered this many of its requests.
    AtRequest(usize),
}

fn requests(registry: &Registry) -> usize {
    registry.server.log().matches(" HTTP/1.1\" ").count()
}

fn in_registry(registry: &Registry, command: &str) {
    Ran::of(registry.work.program("sh", "").args(["-c", command])).ok();
}

fn kill_at(moment: Moment, work: &Work, registry: &Registry) {
    let (first, start) = (requests(registry), Instant::now());
    let mut command = isolated_command(work, BINARY, RELEASE, "");
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let has_come = || match moment {
        Moment::After(delay) => start.elapsed() >= delay,
        Moment::AtRequest(number) => requests(registry) - first >= number,
    };
    while !has_come() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn the_next_run_ends_with_the_same_digests() {
    let registry = Registry::start(Access::Open);
    let committed = project(&registry);
    ours(&committed, "release 1.0.0").ok();
    in_registry(&registry, "cp -r data saved");
    let digests = || TAGS.map(|tag| digest(&registry, tag));
    let old_digests = digests();

    let whole = copy_of(&committed);
    let (first, start) = (requests(&registry), Instant::now());
    ours(&whole, RELEASE).ok();
    let (time, count) = (start.elapsed(), requests(&registry) - first);
    let new_digests = digests();

    let timed = (0..TIMED_KILLS).map(|step| Moment::After(time * step / TIMED_KILLS));
    let moments = timed.chain((1..=count).map(Moment::AtRequest));
    let mut stages = BTreeSet::new();
    for (round, moment) in moments.enumerate() {
        in_registry(&registry, "rm -r data && cp -r saved data");
        let killed = copy_of(&committed);
        kill_at(moment, &killed, &registry);

        let left = digests();
        let has_bundle = !left[0].is_empty();
        let has_entry = killed
            .files()
            .iter()
            .any(|(name, text)| name.starts_with("catalogs/") && text.contains("v1.1.0"));
        assert!(
            has_bundle || left == old_digests && !has_entry,
            "{moment:?}"
        );
        stages.insert((has_bundle, left == new_digests));

        // Every other run is in a fresh checkout. Once the bundle is out, the time does not matter.
        let work = if round % 2 == 0 {
            killed
        } else {
            copy_of(&committed)
        };
        let run = if has_bundle { later } else { ours };
        run(&work, RELEASE).ok();
        assert_eq!(digests(), new_digests, "{moment:?}");
        assert!(work.files() == whole.files(), "{moment:?}");
    }
    let wanted = [(false, false), (true, false), (true, true)];
    assert_eq!(stages, wanted.into(), "the kills missed a stage");
}
