//! Webhooks that never answer, or are never asked.

use super::*;

const PORT: &str = "{name: https, containerPort: 9443}";

fn targeting(port: &str) -> String {
    format!("{{port: 443, targetPort: https}} => {{port: 443{port}}}")
}

#[test]
fn ports() {
    let code = "webhook-port-unserved";
    assert_warning(
        code,
        "port 443 of Deployment `widget-webhook`",
        &[&targeting("")],
    );
    assert_warning(
        code,
        "declares port 9443",
        &[&targeting(", targetPort: 8443")],
    );

    // A program may listen on a port that its pod does not declare.
    let usual = targeting(", targetPort: 9443");
    let declaring = |port: &str| format!("{PORT} => {port}");
    assert_quiet(&[&usual, &declaring("{name: https, containerPort: 8443}")]);
    assert_quiet(&[
        &targeting(""),
        &declaring("{name: metrics, containerPort: 8443}"),
    ]);
    assert_quiet(&[&targeting(""), &in_server("args: ['--listen=:443']")]);
    assert_warning(
        code,
        "8443",
        &[&usual, &declaring("{name: webhook, containerPort: 8443}")],
    );

    assert_warning(
        code,
        "listen on 9444",
        &[&in_server("args: [--webhook-port=9444]")],
    );
    assert_quiet(&[&in_server("args: [--webhook-port=9443]")]);
    assert_quiet(&[&in_server("args: [--webhook-service-port=443]")]);
}
