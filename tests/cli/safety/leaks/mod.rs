//! A marked secret is planted in one place at a time. Every command then runs in every message
//! format, and the mark must be in no output, file, image or request but those that it is for.

mod kustomization;
mod mark;
mod plants;
mod world;

use fastrand::Rng;

use crate::support::*;
use mark::Mark;
use plants::{Plant, Recipient};
use world::{COMMANDS, World};

const FORMATS: [&str; 4] = ["text", "json", "sarif", "github"];

/// These print the bundle itself.
const PRINT_THE_BUNDLE: [&str; 4] = [
    "--stdout",
    "bundle render",
    "catalog render",
    "catalog template",
];

fn run_all(world: &World, plant: &Plant, mark: &Mark, formats: &[&str], story: &str) {
    for command in COMMANDS {
        for format in formats {
            let ran = world.run(&format!("{command} --verbose --message-format {format}"));
            let story = format!("{story}\n{command}\n{}{:.2000}", ran.err, ran.out);
            assert!(ran.code <= 2 && !mark.is_in(ran.err.as_bytes()), "{story}");

            let may_print = match plant.recipient {
                Recipient::Bundle => PRINT_THE_BUNDLE.iter().any(|it| command.contains(it)),
                Recipient::Cluster => command.contains("bundle render"),
                Recipient::Nobody | Recipient::TokenServer => false,
            };
            assert!(may_print || !mark.is_in(ran.out.as_bytes()), "{story}");
        }
    }
}

fn check(plant: &Plant, seed: u64, template: &Work) {
    let mut random = Rng::with_seed(seed);
    let mark = Mark::new(&mut random);
    let text = mark.fill(plant.text);

    let world = World::new(template, plant, &text);
    let story = format!("seed {seed}, in {}:\n{text}", plant.file);
    run_all(&world, plant, &mark, &FORMATS, &story);

    let files = world.files_with(&mark, plant.file);
    let is_published = world.registry_has(&mark);
    if plant.recipient == Recipient::Bundle {
        // This also shows that the search sees into images, catalogs and uploads.
        for folder in ["bundle/", "bundle-image/", "catalog/"] {
            assert!(
                files.iter().any(|it| it.starts_with(folder)),
                "{folder} {story}"
            );
        }
        assert!(is_published, "{story}");
    } else {
        assert!(files.is_empty() && !is_published, "{files:?} {story}");
    }
    let is_login = plant.recipient == Recipient::TokenServer;
    assert_eq!(world.token_server_has(&mark), is_login, "{story}");
    assert!(!world.store_has_a_login(), "{story}");

    // After a slip, a value may be anything, so only what is printed is judged.
    let slipped = slip(&text, &mut random);
    let world = World::new(template, plant, &slipped);
    let story = format!("seed {seed}, in {}:\n{slipped}", plant.file);
    for command in COMMANDS {
        let format = random.choice(FORMATS).unwrap();
        let ran = world.run(&format!("{command} --verbose --message-format {format}"));
        assert!(
            !mark.is_in(ran.err.as_bytes()),
            "{story}\n{command}\n{}",
            ran.err
        );
    }
}

/// One mistake of the kind that people make in an editor.
fn slip(text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let index = random.usize(..lines.len());
    let line = &lines[index];
    lines[index] = match random.usize(..7) {
        0 => format!(" {line}"),
        1 => format!("\t{line}"),
        2 => format!("{line} \""),
        3 => format!("{line}\n{line}"),
        4 => format!("{line}\n---"),
        5 => line.trim_start().to_owned(),
        _ => line.replacen(": ", ":", 1),
    };
    lines.join("\n")
}

fn check_each(plants: &[Plant]) {
    let template = world::template();
    let rounds = plants.iter().cycle().take(plants.len() * soak() as usize);
    for (seed, plant) in (0..).zip(rounds) {
        check(plant, seed, &template);
    }
}

#[test]
fn in_the_input() {
    check_each(plants::INPUT);
}

#[test]
fn in_patches_and_settings() {
    check_each(plants::SETTINGS);
}

#[test]
fn in_bundles_and_catalogs() {
    check_each(plants::STORED);
}

#[test]
fn in_auth_files() {
    check_each(plants::LOGINS);
}

#[test]
fn every_command_is_run() {
    for group in ["generate", "bundle", "catalog"] {
        let help = Work::new().run(&format!("{group} --help")).ok().out;
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let lines = listed.take_while(|line| !line.is_empty());
        let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        for name in names.filter(|name| !["", "help"].contains(name)) {
            let command = format!("{group} {name} ");
            assert!(
                COMMANDS.iter().any(|it| it.starts_with(&command)),
                "{command}"
            );
        }
    }
}

#[test]
fn a_quoted_address_loses_its_password() {
    let image = "example.com/widget-agent:2.0 => https://robot:k3Jq9x@example.com/agent";
    let ran = Work::new().generate("", &widget_with(&[image]));
    let ran = ran.says("`https://robot:***@example.com/agent` is not an image");
    assert!(!ran.err.contains("k3Jq9x"), "{}", ran.err);
}
