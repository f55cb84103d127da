//! Which certificates of a registry are trusted, beside crane.

use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    date_time_ymd,
};

use crate::isolation::isolated_command;
use crate::registry::{Registry, isolated};
use crate::support::*;

#[derive(Clone, Copy)]
enum Signer {
    /// As `openssl req -x509` makes a certificate.
    ItselfAsAuthority,
    Itself,
    UnknownAuthority,
}

const SIGNERS: [Signer; 3] = [
    Signer::ItselfAsAuthority,
    Signer::Itself,
    Signer::UnknownAuthority,
];

fn named(name: &str) -> CertificateParams {
    CertificateParams::new([name.to_owned()]).unwrap()
}

fn serve(mut server: CertificateParams, signer: Signer) -> Registry {
    let key = KeyPair::generate().unwrap();
    let certificate = match signer {
        Signer::ItselfAsAuthority => {
            server.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
            server.self_signed(&key)
        }
        Signer::Itself => server.self_signed(&key),
        Signer::UnknownAuthority => {
            let mut authority = CertificateParams::default();
            authority
                .distinguished_name
                .push(DnType::CommonName, "office");
            server.signed_by(&key, &Issuer::new(authority, KeyPair::generate().unwrap()))
        }
    };
    Registry::with_certificate(&certificate.unwrap(), &key)
}

fn push_words(registry: &Registry) -> String {
    format!("bundle push bundle {}/widget:1", registry.host)
}

/// Runs a program with an env var that names a path in the registry's folder.
fn run_with(
    work: &Work,
    registry: &Registry,
    variable: (&str, &str),
    program: &str,
    words: &str,
) -> Ran {
    let mut command = isolated_command(work, program, words, "");
    Ran::of(command.env(variable.0, registry.work.path(variable.1)))
}

fn list_in_certs_d(work: &Work, registry: &Registry) {
    let path = format!(".docker/certs.d/{}/ca.crt", registry.host);
    work.write(&path, registry.work.read("ca.crt"));
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_servers_own_certificate_may_be_listed() {
    let work = Work::with_bundle(&[]);
    for signer in SIGNERS {
        let registry = serve(named("127.0.0.1"), signer);
        let push = push_words(&registry);
        let look_up = format!("digest {}/widget:1", registry.host);
        registry
            .work
            .write("store/own.pem", registry.work.read("ca.crt"));

        let ran = isolated(&work, BINARY, &push, "");
        ran.says("not from a trusted authority").exits(1);
        for variable in [("SSL_CERT_FILE", "ca.crt"), ("SSL_CERT_DIR", "store")] {
            run_with(&work, &registry, variable, BINARY, &push).clean();
            run_with(&work, &registry, variable, "crane", &look_up).ok();
        }
        list_in_certs_d(&work, &registry);
        isolated(&work, BINARY, &push, "").clean();
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn a_listed_certificate_needs_the_right_dates_name_and_purpose() {
    let mut expired = named("127.0.0.1");
    expired.not_after = date_time_ymd(2001, 1, 1);
    let mut early = named("127.0.0.1");
    early.not_before = date_time_ymd(3001, 1, 1);
    let mut for_clients = named("127.0.0.1");
    for_clients.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
    let work = Work::with_bundle(&[]);
    let variable = ("SSL_CERT_FILE", "ca.crt");

    for (server, cause) in [
        (expired, "has expired"),
        (early, "is not valid yet"),
        (named("127.0.0.2"), "is for another name"),
        (for_clients, "certificate"),
    ] {
        for signer in SIGNERS {
            let registry = serve(server.clone(), signer);
            let push = push_words(&registry);
            let list = format!("catalog {}", registry.host);

            run_with(&work, &registry, variable, "crane", &list)
                .says("x509")
                .exits(1);
            run_with(&work, &registry, variable, BINARY, &push)
                .says(cause)
                .exits(1);
            list_in_certs_d(&work, &registry);
            isolated(&work, BINARY, &push, "").says(cause).exits(1);
        }
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn it_takes_both_env_vars_to_replace_the_systems_store() {
    let registry = serve(named("127.0.0.1"), Signer::ItselfAsAuthority);
    let other = serve(named("127.0.0.1"), Signer::ItselfAsAuthority);
    let work = Work::with_bundle(&[]);
    work.write("system/ca-certificates.crt", registry.work.read("ca.crt"));
    work.write("own/ca.crt", other.work.read("ca.crt"));
    let ours = format!("'{BINARY}' {}", push_words(&registry));
    let theirs = format!("crane catalog {}", registry.host);

    for (variables, code) in [
        ("", 0),
        ("SSL_CERT_FILE=own/ca.crt", 0),
        ("SSL_CERT_DIR=own", 0),
        ("SSL_CERT_FILE=own/ca.crt SSL_CERT_DIR=own", 1),
    ] {
        for command in [&ours, &theirs] {
            let script = format!(
                "unset SSL_CERT_FILE SSL_CERT_DIR
                 mount --bind system /etc/ssl/certs && {variables} {command}"
            );
            isolated(&work, "unshare", "--map-root-user --mount sh", &script).exits(code);
        }
    }
}

#[test]
#[ignore = "needs a registry: make test-registry"]
fn only_an_authority_vouches_for_another_host() {
    let work = Work::with_bundle(&[]);
    let variable = ("SSL_CERT_FILE", "issuer.crt");
    for (role, code) in [
        (IsCa::Ca(BasicConstraints::Unconstrained), 0),
        (IsCa::ExplicitNoCa, 1),
        (IsCa::NoCa, 1),
    ] {
        let mut issuer = named("other.test");
        issuer.is_ca = role;
        issuer.distinguished_name.push(DnType::CommonName, "other");
        let issuer_key = KeyPair::generate().unwrap();
        let listed = issuer.self_signed(&issuer_key).unwrap();
        let key = KeyPair::generate().unwrap();
        let served = named("127.0.0.1").signed_by(&key, &Issuer::new(issuer, issuer_key));
        let registry = Registry::with_certificate(&served.unwrap(), &key);
        registry.work.write("issuer.crt", listed.pem());

        let list = format!("catalog {}", registry.host);
        run_with(&work, &registry, variable, "crane", &list).exits(code);
        run_with(&work, &registry, variable, BINARY, &push_words(&registry)).exits(code);
    }
}
