//! How findings are shown, and how users change their severity.

use serde_json::{Value, json};

use crate::support::*;

const JOB: &str = "+ {apiVersion: batch/v1, kind: Job, metadata: {name: \"a%\\n::b\"}}";

fn printed(flags: &str) -> Ran {
    Work::new().generate(flags, &widget_with(&[JOB]))
}

#[test]
fn for_programs() {
    let parse = |format: &str| {
        serde_json::from_str::<Value>(&printed(&format!("--message-format {format}")).ok().err)
            .unwrap()
    };
    let (plain, sarif) = (parse("json"), parse("sarif"));
    let line = widget().lines().count() + 2;
    let finding = &plain["findings"][0];
    assert_eq!(
        json!([
            finding["code"],
            finding["file"],
            finding["line"],
            plain["warnings"]
        ]),
        json!(["object-dropped", "<stdin>", line, 1])
    );
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(
        json!([result["ruleId"], result["level"]]),
        json!(["object-dropped", "warning"])
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"]["region"]["startLine"],
        line
    );
    crate::snapshot!(printed("--message-format github").ok().err);
}

#[test]
fn operator_sdks_json() {
    let work = Work::with_bundle(&[]);
    let result = |work: &Work, code| {
        let ran = work
            .run("bundle validate bundle -o json-alpha1")
            .exits(code);
        assert_eq!(ran.err, "");
        serde_json::from_str::<Value>(&ran.out).unwrap()
    };
    assert_eq!(result(&work, 0), json!({"passed": true, "outputs": []}));
    let failed = result(&work.edited(CSV, &["1.28.0 => new"]), 1);
    assert_eq!(
        json!([failed["passed"], failed["outputs"][0]["type"]]),
        json!([false, "error"])
    );
    assert_eq!(result(&Work::new(), 1)["passed"], false);
}

#[test]
fn allow_and_deny() {
    printed("--allow object-dropped").clean();
    printed("--deny warnings --allow object-dropped").clean();
    printed("--deny warnings")
        .says("error[object-dropped]")
        .exits(1);
    printed("--deny object-dropped").exits(1);
    printed("--allow object-droped")
        .says("did you mean `object-dropped`")
        .exits(2);
    printed("--allow yaml-syntax")
        .says("cannot be allowed")
        .exits(2);

    let work = Work::new();
    let by_url = widget_with(&[
        "service: {name: widget-admission, namespace: widget-system, path: /check} => url: https://example.com/",
    ]);
    work.generate("--allow webhook-url", &by_url).clean();
    assert!(!work.read(CSV).contains("check.widget"));
}

#[test]
fn colour_only_when_asked_for() {
    let coloured = |variables: &[(&str, &str)]| {
        let work = Work::new();
        Ran::of(
            work.command(GENERATE, widget_with(&[JOB]))
                .env_remove("NO_COLOR")
                .envs(variables.iter().copied()),
        )
        .err
        .contains('\x1b')
    };
    assert!(
        !coloured(&[])
            && coloured(&[("CLICOLOR_FORCE", "1")])
            && !coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])
    );
}

#[test]
fn explain() {
    let work = Work::new();
    assert!(
        !work
            .run("explain webhook-url")
            .clean()
            .says("clientConfig.url")
            .out
            .contains('#')
    );
    work.run("explain").clean().says("crd-not-structural");
    work.run("explain nothing-like-it").exits(2);
}

#[test]
fn code_scanning_gets_a_place_and_texts_for_everything() {
    let work = Work::with_bundle(&[]);
    std::fs::remove_file(work.path(ANNOTATIONS)).unwrap();
    let absolute = work.path("bundle").canonicalize().unwrap();
    for (words, uri) in [
        (
            format!("bundle validate {}", absolute.display()),
            ANNOTATIONS,
        ),
        ("bundle validate ./bundle".to_owned(), ANNOTATIONS),
        ("bundle validate absent".to_owned(), "%3Ccommand%20line%3E"),
    ] {
        let sarif: Value = serde_json::from_str(
            &work
                .run(&format!("{words} --message-format sarif"))
                .exits(1)
                .err,
        )
        .unwrap();
        let run = &sarif["runs"][0];
        assert_eq!(
            run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            uri
        );
        for key in ["shortDescription", "fullDescription", "help"] {
            assert!(
                run["tool"]["driver"]["rules"][0][key]["text"]
                    .as_str()
                    .unwrap()
                    .len()
                    > 10,
                "{key}"
            );
        }
    }
}

#[test]
fn what_stops_the_operator_comes_first() {
    let input = widget_with(&[
        "labels: {app: widget} => annotations: {owner: us}",
        "      serviceAccountName: widget\n => ",
        "      serviceAccountName: widget\n => ",
    ]);
    let codes = |flags: &str| {
        let ran = Work::new().generate(&format!("--message-format json {flags}"), &input);
        let report: Value = serde_json::from_str(&ran.err).unwrap();
        let findings = report["findings"].as_array().unwrap();
        Vec::from_iter(findings.iter().map(|finding| finding["code"].clone()))
    };
    assert_eq!(codes("")[0], "runs-as-default");
    assert_eq!(codes("--deny warnings")[0], "runs-as-default");
    assert_eq!(codes("--deny field-dropped")[0], "field-dropped");
    assert_eq!(codes("--verbose").last().unwrap(), "left-out");
}

#[test]
fn a_long_list_is_cut_short_for_people() {
    let named = |jobs: usize, flags: &str| {
        let mut input = widget();
        for number in 0..jobs {
            input +=
                &format!("\n---\napiVersion: batch/v1\nkind: Job\nmetadata: {{name: j{number}}}\n");
        }
        let ran = Work::new().generate(flags, &input).ok();
        ran.err.matches("Job `j").count()
    };
    assert_eq!(named(20, ""), 20);
    assert_eq!(named(21, ""), 5);
    assert_eq!(named(21, "--verbose"), 21);
    assert_eq!(named(21, "--message-format json"), 21);
}

#[test]
fn a_piped_render_is_placed_at_its_template() {
    let template = "chart/templates/job.yaml";
    let job = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: once\n";
    let render = format!("{}\n---\n# Source: {template}\n{job}", widget());
    let line = render.lines().count();
    let piped = |flags: &str| Work::new().generate(flags, &render).ok();
    let parsed = |flags: &str| serde_json::from_str::<Value>(&piped(flags).err).unwrap();

    let text = piped("").says(&format!("--> {template}\n"));
    assert!(!text.says("rendered: name: once").err.contains("<stdin>"));
    piped("--message-format github").says(&format!("::warning file={template},title="));
    assert_eq!(
        parsed("--message-format sarif")["runs"][0]["results"][0]["locations"],
        json!([{"physicalLocation": {"artifactLocation": {"uri": template}}}])
    );
    let finding = &parsed("--message-format json")["findings"][0];
    assert_eq!(
        json!([finding["file"], finding["line"], finding["template"]]),
        json!(["<stdin>", line, template])
    );

    let work = Work::new();
    work.write("saved/all.yaml", &render);
    work.generate("--input-dir saved", "")
        .says(&format!("saved/all.yaml:{line}:3"))
        .says(&format!("template: {template}"));
}
