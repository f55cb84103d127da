//! Every finding code. `bundlesmith explain` and `docs/findings.md` are both made from this table.
//!
//! An entry is its explanation, which is printed line for line, and then these words:
//!
//! 1. Its variant, its name and its [`Class`].
//! 2. `generate` if `generate bundle` runs the code's rules, or `elsewhere` if it runs none or only
//!    some. `generate bundle` reports an unused `findings.allow` entry only for a `generate` code.
//! 3. `example` if it has one in `../examples/NAME.diff`, or else `no_example`. Every code of a
//!    default rule needs one. `tests/cli/findings/examples.rs` has the format and runs them.
//!
//! Run `make manual` after a change.

use super::Class;

codes! {
    "Reading and writing" {
        /// The flags contradict each other, or a required flag or input is missing.
        Usage "usage" Usage generate example,

        /// A file could not be read or written. Text must be UTF-8, or UTF-16 with a byte-order
        /// mark. [Your files](files.md) says what is on disk after a failed write.
        Io "io-error" Fatal generate example,

        /// The text is neither YAML nor JSON. A tab in the indentation is a common cause.
        YamlSyntax "yaml-syntax" Fatal generate example,

        /// The input, or one file of a catalog, is over 256 MiB, nests over 256 levels, or has
        /// aliases that expand to over 100 times their document.
        LimitExceeded "limit-exceeded" Fatal generate example,

        /// There is no manifest in the input. Usually the command before the pipe failed.
        EmptyInput "empty-input" Fatal generate example,

        /// kustomize or helm, which the [`input` setting](configuration.md#the-input) needs, is not
        /// installed or has failed. The finding's notes are the lines that the program printed.
        InputFailed "input-failed" Fatal elsewhere no_example,

        /// kustomize or helm rendered the `input` setting's manifests, and also printed a message,
        /// such as a warning about a deprecated field.
        InputMessage "input-message" Change elsewhere no_example,

        /// A flag, an env var or a settings file has a value that cannot be used.
        InvalidSetting "invalid-setting" Fatal generate example,

        /// An object has no `apiVersion`, `kind` or name, or a webhook has no name or Service.
        MissingField "missing-field" Fatal generate example,

        /// A value does not have the type that Kubernetes defines for its field. In a finished
        /// bundle, that includes a number or a boolean in a string field.
        WrongType "wrong-type" Fatal generate example,

        /// A name would put a file outside its folder, or add an instruction to the Dockerfile.
        UnsafeName "unsafe-name" Fatal generate example,

        /// Two different objects have the same kind and name. Different namespaces do not help,
        /// because OLM installs everything into one namespace. This code also reports two manifests
        /// that have no `---` line between them.
        ObjectConflict "object-conflict" Fatal generate example,

        /// A catalog or a base CSV was not edited, because the edit would also change other values.
        /// Usually a YAML alias refers to the value that should change.
        Uneditable "uneditable" Fatal elsewhere no_example,

        /// A map has the same key twice. The last value is used.
        DuplicateKey "duplicate-key" Warning generate example,

        /// Kubernetes has no such field, so it is dropped. The finding suggests the nearest one.
        UnknownField "unknown-field" Warning generate example,

        /// YAML 1.1 reads an unquoted `yes`, `0644` or `1.10` as a boolean or a number, which
        /// changes the string: `1.10` becomes `1.1`.
        ValueRetyped "value-retyped" Warning generate example,

        /// A document in the stream has no `apiVersion` and `kind`, and is left out.
        NotAManifest "not-a-manifest" Warning generate example,

        /// The object's file name has a character, such as `:`, that Windows and Go modules refuse.
        FileNameUnportable "file-name-unportable" Warning generate example,

        /// A file in `manifests/` is no longer generated, but OLM still installs it. It is not
        /// removed by default, because people also add files there by hand. `--prune` removes it if
        /// [bundlesmith could have written it](files.md#pruning). To keep it, list it under `keep`
        /// in `bundlesmith.yaml`.
        StaleManifest "stale-manifest" Warning generate example,

        /// Rewriting `annotations.yaml` and `bundle.Dockerfile` removes lines that do not come from
        /// the settings, or the `dependencies` setting replaces a hand-written file.
        MetadataOverwritten "metadata-overwritten" Warning generate example,

        /// Something that a bundle does not need was left out: a Namespace, the labels of a role
        /// whose rules go into the CSV, or a Certificate that OLM's own replaces.
        LeftOut "left-out" Note generate example,

        /// Reports a change that you asked for, such as a file that `--prune` removed.
        Changed "changed" Change generate no_example,

        /// Reports one change that [`generate bundle --fix`](fixes.md) wrote into the settings.
        Fixed "fixed" Change elsewhere no_example,

        /// `--check` found that generating would change the bundle. Changes to `createdAt` and to
        /// the builder's name are ignored.
        BundleDrift "bundle-drift" Error generate example,
    }

    "Settings and markers" {
        /// `bundlesmith.yaml` has an unknown key, a value of the wrong type, or a newer format than
        /// this bundlesmith reads.
        ConfigInvalid "config-invalid" Fatal generate example,

        /// An entry of `patches` cannot be applied to an object that its target matches: a path
        /// does not exist, a `test` operation fails, or a list item cannot be identified.
        PatchFailed "patch-failed" Fatal generate example,

        /// With `--chart`, a field of `Chart.yaml` is left out of the listing. It is malformed, or
        /// has a value that the hubs refuse, such as a maintainer without an `email`, or is an
        /// example whose CRD is not in the input.
        ChartIgnored "chart-ignored" Warning generate example,

        /// A setting has no effect, because its value matches nothing or a catalog overrides it.
        SettingUnused "setting-unused" Warning generate example,

        /// A setting has a value that is probably a mistake, or there is neither a base CSV nor
        /// `--version` to take the version from.
        SettingDoubtful "setting-doubtful" Warning generate example,

        /// A value was removed from a base CSV or a catalog, together with a comment inside it.
        CommentsLost "comments-lost" Warning elsewhere no_example,

        /// A `+operator-sdk:csv:customresourcedefinitions` marker has an unknown argument or broken
        /// syntax.
        MarkerInvalid "marker-invalid" Error elsewhere no_example,

        /// A comment looks like a marker but has no effect, or a `PROJECT` resource has no Go type.
        MarkerIgnored "marker-ignored" Warning elsewhere no_example,

        /// A Go file's imports or types cannot be parsed.
        GoSyntax "go-syntax" Fatal elsewhere no_example,
    }

    "Following a webhook or an API service" {
        /// The webhook has a `clientConfig.url`. A CSV can describe only webhooks that its own
        /// Deployments serve.
        WebhookUrl "webhook-url" Error generate example,

        /// The webhook's Service is not in the input, so its Deployment is unknown. If the input
        /// has exactly one Deployment, that one is used instead.
        WebhookNoService "webhook-no-service" Error generate example,

        /// The selector of the webhook's Service matches the pod-template labels of no Deployment.
        /// A Deployment's name and its own labels are not compared, and an empty selector matches
        /// nothing.
        WebhookNoDeployment "webhook-no-deployment" Error generate example,

        /// The webhook's Service selects the pods of several Deployments, and its target port does
        /// not tell which of them serves the webhook.
        WebhookAmbiguous "webhook-ambiguous" Error generate example,

        /// The webhook's Deployment was guessed. It is the only Deployment in the input, or the
        /// only selected one that declares the target port.
        WebhookDeploymentChosen "webhook-deployment-chosen" Warning generate example,

        /// The port that the webhook calls cannot be found through its Service, so `containerPort`
        /// defaults to 9443.
        WebhookDefaultPort "webhook-default-port" Blocker generate example,

        /// The Service of a CRD's conversion webhook is not in the input, so the CSV gets no entry
        /// for that webhook. That is fine if the operator starts the conversion server itself.
        ConversionNoService "conversion-no-service" Warning generate example,

        /// OLM needs to know which kinds an APIService serves, and the APIService does not say. Add
        /// an entry for each kind under `spec.apiservicedefinitions.owned` in the base CSV. Until
        /// then, the bundle lacks that API.
        ApiServiceUndescribed "api-service-undescribed" Blocker generate example,

        /// An entry of `apiservicedefinitions` in the base CSV names a different Deployment or port
        /// from the one behind the APIService's Service. The entry is kept as it is. Its
        /// `containerPort` must be the pod's port, not the Service's.
        ApiServiceMismatch "api-service-mismatch" Blocker generate example,

        /// An APIService relies on `insecureSkipTLSVerify`, and its server is not configured to use
        /// OLM's certificate. Under OLM, the API server always verifies the certificate.
        ApiServiceSelfSigned "api-service-self-signed" Blocker generate example,

        /// CRDs share a conversion server but have different `conversionReviewVersions`, so each
        /// CRD gets its own webhook entry in the CSV.
        ConversionSplit "conversion-split" Warning generate example,

        /// A webhook with `failurePolicy: Fail` intercepts its own server's pods or Deployment, so
        /// once the server is down it cannot start again. A CSV has no `namespaceSelector` to
        /// exclude them. Exclude them with an `objectSelector`. `pods/status` deadlocks too. So do
        /// `pods/binding`, `serviceaccounts/token` and `endpointslices`, which lack the pod's labels.
        WebhookDeadlock "webhook-deadlock" Blocker generate example,

        /// A webhook on built-in kinds, with `failurePolicy: Fail`, applied only to namespaces with
        /// a certain label. OLM drops the `namespaceSelector`, so the webhook applies to every
        /// namespace that the operator watches.
        WebhookOptInLost "webhook-opt-in-lost" Blocker generate example,

        /// An argument, env var, ConfigMap or RBAC rule names the webhook configuration, usually so
        /// that the operator can inject its own CA. That name will not exist: OLM creates one
        /// configuration for each webhook, under a name of its own.
        WebhookConfigRenamed "webhook-config-renamed" Blocker generate example,
    }

    "Permissions" {
        /// No role is bound to a service account. It gets an empty `permissions` entry, because OLM
        /// creates only the accounts that the CSV's permissions list.
        AccountWithoutRules "account-without-rules" Warning generate example,

        /// A pod names its account in the deprecated field `serviceAccount`, which operator-sdk and
        /// bundlesmith ignore. Use `serviceAccountName`.
        AccountFieldOld "account-field-old" Warning generate example,

        /// Two different roles have the same name and namespace. The CSV gets the last one's rules.
        RoleAmbiguous "role-ambiguous" Warning generate example,

        /// An aggregated ClusterRole is replaced by the rules of the matching roles in the input.
        /// Roles that are labelled later in a cluster are not picked up.
        RoleAggregated "role-aggregated" Warning generate example,

        /// A role is granted in a namespace other than the operator's. A CSV cannot express that,
        /// so OLM grants the role in the namespaces that the operator watches.
        RoleOtherNamespace "role-other-namespace" Warning generate example,

        /// A binding also grants one of the operator's roles to other subjects, so the role is both
        /// copied into the CSV and shipped as a file.
        BindingShared "binding-shared" Warning generate example,

        /// A binding that is shipped as a file names an account in a fixed namespace. OLM does not
        /// rewrite subjects, so the binding grants nothing if the operator is installed elsewhere.
        /// In a RoleBinding, omit the subject's namespace, which then defaults to the binding's.
        /// For a ClusterRoleBinding, move the rules into the CSV. The setting
        /// [`portableBindings`](fixes.md#portable-bindings) does both.
        BindingFixedNamespace "binding-fixed-namespace" Warning generate example,

        /// The CSV's `permissions` have rules for an account that no Deployment runs as, such as an
        /// operand's. In `AllNamespaces` mode, OLM grants those rules in the whole cluster. To keep
        /// them in one namespace, ship the Role and RoleBinding as files.
        RoleWidened "role-widened" Warning generate example,

        /// An account is bound to a built-in role, such as `view`, and a CSV cannot refer to a role
        /// by name. The exceptions are `system:auth-delegator` and
        /// `extension-apiserver-authentication-reader`, which OLM v0 itself grants to the servers
        /// of webhooks and API services.
        BuiltInRoleLost "builtin-role-lost" Blocker generate example,

        /// A Deployment turns leader election on, and its account may not get, create and update
        /// `leases`. The manager then runs, never becomes the leader, and reconciles nothing.
        LeaseForbidden "lease-forbidden" Blocker generate example,

        /// No account that a Deployment runs as has any right on any CRD that the CSV owns. Often a
        /// binding names the account without its prefix.
        OwnApiForbidden "own-api-forbidden" Blocker generate example,
    }

    "What a bundle cannot carry" {
        /// OLM does not install this kind. A bundle may hold Deployments, webhook configurations,
        /// CRDs and their samples, accounts, roles, bindings, Secret, ConfigMap, Service,
        /// PrometheusRule, ServiceMonitor, PodMonitor, PodDisruptionBudget, PriorityClass,
        /// VerticalPodAutoscaler, NetworkPolicy, ConsoleYAMLSample, ConsoleQuickStart,
        /// ConsoleCLIDownload, ConsoleLink and ConsolePlugin.
        ObjectDropped "object-dropped" Warning generate example,

        /// A bundle cannot hold an IngressClass or a GatewayClass. Without the class, the
        /// controller ignores every Ingress or Gateway that names it.
        ClassDropped "class-dropped" Blocker generate example,

        /// The object is in a different namespace from the operator, but OLM installs every object
        /// in the operator's namespace.
        ObjectMoved "object-moved" Warning generate example,

        /// The object becomes part of the CSV, which has no place for this field. Examples are a
        /// webhook's `namespaceSelector` or `matchConditions`, a Deployment's annotations, and an
        /// account's pull secrets.
        FieldDropped "field-dropped" Warning generate example,

        /// No CRD in the input serves a sample's kind or version, so `alm-examples` omits it.
        SampleDropped "sample-dropped" Warning generate example,

        /// A CSV in the input is not used as the base, or the base's file is not where it was
        /// expected. The base is the first CSV whose name starts with the package's name and a dot.
        BaseIgnored "base-ignored" Warning generate example,

        /// The base CSV lists an owned CRD, Deployment, permission, webhook or example that is not
        /// in the input. Those lists are generated from the input, so the entry is dropped.
        BaseEntryDropped "base-entry-dropped" Warning generate example,

        /// An image is missing from `relatedImages`. That list is generated from the literal values
        /// of `RELATED_IMAGE_` env vars, and from `csv.relatedImages` in the settings.
        RelatedImageDropped "related-image-dropped" Warning generate example,
    }

    "Keys and credentials" {
        /// A Secret, another manifest or another file of the bundle holds a private key, plain or
        /// in base64. A bundle is public, and every cluster would share that key. For a webhook's
        /// key, pass `--adopt-certs`. A catalog's entries and files are searched too. The formats
        /// are PEM, DER, PKCS #8 and #12, Java's key stores, JSON web keys, and those of OpenSSH,
        /// PuTTY, PGP and age, encrypted or not. A trust store has no key, so it is not reported.
        PrivateKey "private-key" Error generate example,

        /// A Deployment, a sample or an annotation of the CSV holds a private key. This is only a
        /// warning, because samples often show a dummy key. But publishing cannot be undone, so
        /// `bundle push`, `bundle submit` and the commands that make a bundle blob fail unless you
        /// allow this code.
        KeyInCsv "private-key-in-csv" Warning generate example,

        /// A Secret, or a file beside the manifests, has a password, a token or a registry login. A
        /// bundle is public, and every cluster would share that credential. `bundle validate` only
        /// warns. `--allow credential:Secret/NAME` allows one Secret. A value is a credential if
        /// its key is like `password`, `db-token` or `apiKey`, if it has a line that sets such a
        /// key, or if it is a URL with a password. Empty values and placeholders such as
        /// `${PASSWORD}` are ignored.
        Credential "credential" Error generate example,

        /// An argument, an env var, a ConfigMap, a label, or an annotation or link of the CSV has a
        /// `password`, a URL with a password, or a token in a known format.
        CredentialInSetting "credential-in-setting" Warning generate example,
    }

    "Certificates" {
        /// `--adopt-certs` cannot tell which volume holds a server's certificate. Name it with
        /// `--serving-volume`.
        ServingVolumeUnknown "serving-volume-unknown" Fatal generate example,

        /// Reports one change that `--adopt-certs` made.
        CertAdopted "cert-adopted" Change generate no_example,

        /// An argument, env var or ConfigMap names a file, such as `ca.crt`, that OLM's Secret does
        /// not have, or a volume had it before `--adopt-certs`. OLM provides a certificate and its
        /// key in PEM, and no key store. This code also reports a path where no volume is mounted,
        /// if it is for a server's certificate, or is a `--metrics-cert-path` in `/tmp`.
        CertFileMissing "cert-file-missing" Blocker generate example,

        /// A volume or an env var requires a key that OLM's Secret lacks, so the pod cannot start.
        CertKeyAbsent "cert-key-absent" Refusal generate example,

        /// The operator seems to generate its own certificate: a flag of its own says so, the
        /// certificate's folder is an `emptyDir`, or nothing else fills its Secret. Under OLM, the
        /// API server trusts only OLM's certificate.
        CertSelfMade "cert-self-made" Blocker generate example,

        /// An argument, an env var or an object uses a name that will change. OLM replaces the
        /// Service and the Secret of a webhook or API server with `<deployment>-service` and
        /// `<deployment>-service-cert`. This code also reports the old name of an object that a
        /// patch renames.
        NameReplaced "name-replaced" Blocker generate example,

        /// A pod needs a Secret that nothing in the bundle creates, so the pod will not start, or
        /// starts without the Secret. A cert-manager Certificate does not help, because a bundle
        /// cannot hold one. This code also reports a monitor that needs a Certificate's Secret.
        SecretMissing "secret-missing" Blocker generate example,

        /// The webhook server reads its own certificate from a path where OLM mounts nothing. OLM
        /// sets each `caBundle` to OLM's own CA, so every call will fail. `--adopt-certs` mounts
        /// OLM's certificate at that path.
        CertUntrusted "cert-untrusted" Blocker generate example,

        /// A pod uses a volume name or a mount path that OLM reserves. The names are `webhook-cert`
        /// and `apiservice-cert`, and the paths are `/tmp/k8s-webhook-server/serving-certs` and
        /// `/apiserver.local.config/certificates`. OLM v0 replaces such a volume or mount. OLM v1
        /// removes the volume with all its mounts.
        CertMountReplaced "cert-mount-replaced" Warning generate example,

        /// A mount gets in the way of OLM's certificate, so the pod cannot start. Either a single file
        /// is mounted inside OLM's folder, or an init container shares the volume that OLM replaces.
        /// OLM changes only the mounts of `containers`.
        CertMountBroken "cert-mount-broken" Blocker generate example,
    }

    "Workloads" {
        /// An argument, an env var, a ConfigMap or a monitor hard-codes the namespace that the input
        /// was rendered for, but the user chooses the namespace that OLM installs into.
        NamespaceFixed "namespace-fixed" Blocker generate example,

        /// `WATCH_NAMESPACE`, or a flag or an env var like it, is fixed to one namespace, while the CSV
        /// supports an install mode that watches others. The operator then ignores those.
        WatchFixed "watch-namespace-fixed" Blocker generate example,

        /// OLM runs no Helm hooks, so a hook's Job or Pod is left out, with the accounts and roles
        /// that only hooks use.
        HookDropped "hook-dropped" Warning generate example,

        /// A Deployment lacks a toleration or node selector that the webhook server's Deployment
        /// has. On a cluster where all nodes are tainted, the Deployment never starts, and the
        /// webhook server may depend on it.
        SchedulingDiffers "scheduling-differs" Warning generate example,

        /// A Deployment's selector has a version in it. A selector cannot change, so the next release
        /// cannot update that Deployment. It is not reported if the Deployment's name has the version
        /// too, since OLM then replaces the Deployment.
        SelectorVersioned "selector-versioned" Warning generate example,

        /// A Deployment has no `serviceAccountName`, while roles are bound to an account that
        /// nothing uses. Its pods will run as `default`, without those permissions.
        RunsAsDefault "runs-as-default" Blocker generate example,

        /// A pod needs a ConfigMap, a PersistentVolumeClaim or a PriorityClass that the bundle does
        /// not ship, so it cannot start until someone creates that object. It is only a note if a
        /// Deployment with another account can start and may create such objects.
        ObjectMissing "object-missing" Blocker generate example,

        /// A volume or an env var requires a key that its ConfigMap or Secret lacks, so the pod
        /// cannot start. A `subPath` that names such a key mounts an empty folder instead.
        KeyMissing "key-missing" Blocker generate example,

        /// A probe or a lifecycle hook names a port that its own container does not declare. A pod
        /// with such a readiness or startup probe never becomes ready.
        ProbePortUnknown "probe-port-unknown" Blocker generate example,

        /// A container has `runAsNonRoot` and runs as user 0, each set on itself or on its pod, so
        /// the kubelet does not start it.
        RootRefused "root-refused" Blocker generate example,

        /// A container or a `RELATED_IMAGE_` variable has a value that is not an image's name, such as
        /// `${IMG}`. Projects commit such placeholders, so this is an error only in the commands that
        /// publish. `release` also checks `relatedImages` and `containerImage`.
        ImageMalformed "image-malformed" Blocker generate example,

        /// An image is in `gcr.io/kubebuilder`, which was shut down. Older scaffolds took their
        /// `kube-rbac-proxy` sidecar from there.
        ImageGone "image-gone" Blocker generate example,
    }

    "A bundle's files" {
        /// The folder or image is not a bundle. A bundle has `manifests/` with exactly one CSV, and
        /// `metadata/annotations.yaml`.
        NotABundle "not-a-bundle" Fatal elsewhere example,

        /// `manifests/` holds a subfolder, a hidden or UTF-16 file, or text that is not a manifest.
        BundleLayout "bundle-layout" Refusal elsewhere example,

        /// The bundle's folder holds a hidden file or an editor's backup. bundlesmith does not read
        /// or publish it, but an image built from `bundle.Dockerfile` would include it.
        FileLeftOut "file-left-out" Warning elsewhere example,

        /// A push found a symbolic link to a file that is not part of the bundle or the catalog.
        LinkOutside "link-outside" Fatal elsewhere no_example,

        /// A file in `manifests/` holds several objects. OLM v0 installs only the first.
        SeveralDocuments "several-documents" Warning elsewhere example,

        /// An annotation, dependency or property in `metadata/` is missing or malformed.
        MetadataInvalid "metadata-invalid" Refusal elsewhere example,

        /// The manifests are too large. OLM v0 unpacks a bundle into one ConfigMap, so its
        /// manifests, each gzipped and in base64, must fit in 1 MiB.
        BundleTooLarge "bundle-too-large" Refusal elsewhere example,

        /// The manifests take over 85% of the 1 MiB that OLM v0 allows.
        BundleNearlyTooLarge "bundle-nearly-too-large" Warning elsewhere example,
    }

    "A bundle's objects" {
        /// OLM does not install this kind. `object-dropped` lists the kinds that it does install. A
        /// PodMonitor is installed only by OLM v1. A sample whose kind has the name of a built-in one,
        /// such as `Role`, is only a warning if OLM v0 can create it as that built-in kind.
        KindUnsupported "kind-unsupported" Refusal generate example,

        /// The bundle ships a kind that not every cluster has, such as a ServiceMonitor. Declare
        /// its API in `nativeAPIs`, among the required CRDs or in `dependencies.yaml`. For a kind
        /// that OpenShift has, the annotation `com.redhat.openshift.versions` is enough.
        ApiUndeclared "api-undeclared" Advice generate example,

        /// An object has an `apiVersion` that Kubernetes never served for its kind, or no longer does.
        /// For a removed one it is a warning, unless `minKubeVersion` or `k8s-version` names a version
        /// without it. It is also only a warning for the core and RBAC kinds, which OLM v0 creates by
        /// their `kind` alone. A ConsolePlugin is reported if the bundle is for OpenShift before 4.20.
        ApiUnserved "api-unserved" Refusal generate example,

        /// The API server refuses this name, label or annotation key. The names of a CSV and of an
        /// admission webhook become label values, so they are limited to 63 characters.
        NameInvalid "name-invalid" Refusal generate example,

        /// The API server refuses an object's metadata, or a field of a Service, role, binding,
        /// ConfigMap, Secret, PodDisruptionBudget, PriorityClass or NetworkPolicy.
        ObjectInvalid "object-invalid" Refusal generate example,

        /// Two files, or two Deployments of the CSV, have the same kind and name.
        ObjectDuplicate "object-duplicate" Refusal generate example,

        /// `manifests/` has a ServiceAccount that a Deployment runs as, but OLM creates that
        /// account from the CSV.
        AccountClash "account-clash" Refusal generate example,

        /// A Deployment's account is in neither `permissions` nor `clusterPermissions`, so OLM v0
        /// does not create it and the pods never start.
        AccountMissing "account-missing" Blocker generate example,

        /// The CSV's `permissions` name a cluster-scoped resource, such as `nodes`. In any mode but
        /// `AllNamespaces`, OLM grants `permissions` with a Role, which cannot give access to such
        /// a resource.
        PermissionScope "permission-scope" Warning generate example,

        /// The API server refuses the CRD because of its names, scope, versions, columns, scale,
        /// selectable fields, conversion, defaults or size, or will not serve it because another
        /// CRD has one of its names. As in operator-sdk, `preserveUnknownFields` must be false in
        /// `v1beta1` too.
        CrdInvalid "crd-invalid" Refusal generate example,

        /// The schema of a `v1` CRD is not structural. It must give each field a type, outside of
        /// `anyOf` and similar keywords, and may not use `$ref` or `uniqueItems`. Its list types,
        /// map types and embedded resources must fit their fields, and its patterns must be valid
        /// in Go.
        CrdNotStructural "crd-not-structural" Refusal generate example,

        /// The API server refuses a rule in `x-kubernetes-validations`. The cause is its syntax, a
        /// field or type that does not match the schema, or its `message`, `messageExpression`,
        /// `reason`, `fieldPath` or use of `oldSelf`.
        CelInvalid "cel-invalid" Refusal generate example,

        /// The API server estimates the worst-case cost of each CEL rule, and refuses a CRD that is
        /// over budget. It assumes 3 MiB for a list, map or string that has no `maxItems`,
        /// `maxProperties` or `maxLength`.
        CelTooCostly "cel-too-costly" Refusal generate example,

        /// A CEL rule uses a feature that older versions of Kubernetes refuse. It is an error if
        /// `--optional-values k8s-version` names such a version, and a warning if `minKubeVersion`
        /// allows one.
        CelTooNew "cel-too-new" Refusal generate example,

        /// A CEL rule calls a function that bundlesmith does not know, so the rest of the rule is
        /// not checked. Unless a newer Kubernetes has the function, the API server refuses the CRD. It
        /// is `cel-invalid` instead if the name is a near miss of a known one, or if `k8s-version` is
        /// given and bundlesmith knows that version.
        CelFunctionUnknown "cel-function-unknown" Warning generate example,
    }

    "A bundle's CSV" {
        /// The CSV breaks OLM's schema, or has a value that OLM cannot use.
        CsvInvalid "csv-invalid" Refusal generate example,

        /// The CSV installs, but uses an outdated form or is not in its package's default channel.
        /// The `good-practices` validator also reports a missing `minKubeVersion` with this code.
        CsvAdvice "csv-advice" Advice elsewhere example,

        /// OLM cannot parse `olm.skipRange`. Each term is a full version without a `v`, or a
        /// wildcard such as `1.2.x`. Terms are joined by spaces and ` || `. OLM reads `1.x.x` as
        /// `1.0.x`, and `!=1.2.x` matches nothing.
        SkipRangeInvalid "skip-range-invalid" Warning generate example,

        /// The CSV must support at least one of the four install modes, and list none twice.
        InstallModes "install-modes" Refusal generate example,

        /// The CSV owns a CRD or version that the bundle does not define, or does not serve.
        OwnedCrdMissing "owned-crd-missing" Refusal generate example,

        /// The bundle holds a CRD that the CSV does not own. A stale file is the usual cause.
        CrdNotOwned "crd-not-owned" Refusal generate example,

        /// The CSV has no Deployment, so OLM installs no operator. Only `apps/v1` Deployments are
        /// copied into the CSV.
        NoDeployment "no-deployment" Blocker generate example,

        /// The bundle has no CRD at all, while a webhook's rule or a right on `status` names an API
        /// that is neither built in nor required. Many charts leave their CRDs out by default.
        NoCrds "no-crds" Blocker generate example,

        /// The API server refuses the Deployment's selector, strategy or pod template.
        DeploymentInvalid "deployment-invalid" Refusal generate example,

        /// The API server accepts the Deployment but refuses its pods, unless the cluster has a
        /// webhook or a default class that corrects them.
        PodRefused "pod-refused" Blocker generate example,

        /// `alm-examples` is not a JSON list of resources that the CSV owns.
        ExampleInvalid "example-invalid" Refusal generate example,

        /// The API server would refuse an example, or drop one of its fields. The example gets its
        /// CRD's defaults, and is then validated against the whole schema, CEL rules included.
        ExampleMismatch "example-mismatch" Warning generate example,

        /// An owned kind has no example in `alm-examples`, in any version, so consoles have none to
        /// offer. Kinds in the annotation `operators.operatorframework.io/internal-objects` need
        /// none.
        ExampleMissing "example-missing" Advice generate example,
    }

    "A bundle's webhooks" {
        /// A webhook's `deploymentName` names no Deployment of the CSV.
        WebhookDeploymentMissing "webhook-deployment-missing" Refusal generate example,

        /// Two webhooks have the same name. OLM v0 needs unique names, even across webhook types.
        WebhookDuplicate "webhook-duplicate" Refusal generate example,

        /// A webhook has a value that the API server refuses in the `v1` webhook configuration that
        /// OLM creates.
        WebhookInvalid "webhook-invalid" Refusal generate example,

        /// OLM refuses a webhook rule that matches all API groups, OLM's own group, or webhook
        /// configurations, because such a webhook could block its own removal.
        WebhookForbiddenRule "webhook-forbidden-rule" Refusal generate example,

        /// Two webhooks or API services of a Deployment use the same Service port with different
        /// target ports, but OLM creates only one Service for each Deployment.
        /// `--webhook-ports pod` gives each target its own port.
        WebhookPortConflict "webhook-port-conflict" Refusal generate example,

        /// The Service that OLM creates, `<deployment>-service`, would have no endpoints or an
        /// invalid name. OLM takes its selector only from the Deployment's `selector.matchLabels`.
        /// This code also reports a shipped Service of that name without the port that is called.
        WebhookUnreachable "webhook-unreachable" Refusal generate example,

        /// The Service that OLM creates would also select another Deployment's pods, so some calls
        /// reach the wrong pods.
        WebhookSelectorShared "webhook-selector-shared" Blocker generate example,

        /// OLM's Service sends a webhook's calls to one port, while the pod declares another for its
        /// webhooks or is told to listen on another. A Service without `targetPort` is the usual cause.
        WebhookPortUnserved "webhook-port-unserved" Blocker generate example,

        /// A flag or an env var, such as `ENABLE_WEBHOOKS=false`, turns off the server of a webhook
        /// that the CSV defines.
        WebhookSwitchedOff "webhook-switched-off" Blocker generate example,

        /// A container is set up to serve webhooks and has no certificate, and the CSV has no webhook
        /// for its Deployment. OLM then mounts no certificate, and the server exits at its start.
        WebhookUndeclared "webhook-undeclared" Blocker generate example,

        /// A webhook's rule is meant for the operator's own API, and has a resource, version, group or
        /// scope that none of its CRDs has. The API server accepts the rule, and never applies it.
        WebhookRuleUnmatched "webhook-rule-unmatched" Blocker generate example,

        /// The bundle's NetworkPolicies select the pods of a webhook or an API service, and none lets
        /// the API server reach its port. A policy must name the pod's port, and not the Service's.
        WebhookShutOut "webhook-shut-out" Blocker generate example,

        /// A Service in the bundle has the same name as the one that OLM creates. OLM v0 merges the
        /// two, and the shipped `targetPort` may win. Some releases of OLM v1 fail on the pair.
        ServiceNameTaken "service-name-taken" Warning generate example,

        /// A CSV with a conversion webhook must support `AllNamespaces` and no other install mode,
        /// because a CRD has one conversion server for the whole cluster.
        ConversionInstallMode "conversion-install-mode" Refusal generate example,

        /// A conversion webhook must list CRDs that the CSV owns. Under OLM v1, a CRD may have only
        /// one conversion webhook.
        ConversionCrd "conversion-crd" Refusal generate example,
    }

    "Installs and upgrades" {
        /// The namespaces that the operator would watch need an install mode that the CSV lacks.
        ModeUnsupported "install-mode-unsupported" Fatal elsewhere no_example,

        /// OLM v0 creates the certificates itself, so `bundle render --olm v0` leaves them empty.
        OlmSuppliesKeys "olm-supplies-keys" Change elsewhere no_example,

        /// `bundle diff` or `release` found a change that would fail an upgrade or lose users' data.
        /// `bundle submit` only warns of it.
        UpgradeBreaks "upgrade-breaks" Error elsewhere no_example,
    }

    "On a cluster" {
        /// There is no usable kubeconfig, or the cluster cannot be reached, does not accept the
        /// login, or refuses a request.
        ClusterError "cluster-error" Fatal elsewhere no_example,

        /// Your login lacks a right that the command needs.
        ClusterForbidden "cluster-forbidden" Fatal elsewhere no_example,

        /// The cluster has no OLM or not the one in `--olm`, or OLM does not act on what it is asked.
        OlmMissing "olm-missing" Fatal elsewhere no_example,

        /// The package is not installed in that namespace. The fix says where it is, if anywhere.
        NotInstalled "not-installed" Fatal elsewhere no_example,

        /// The command would change or break something that it must leave alone, such as another
        /// tool's install, a running release of the same version, or a catalog's image.
        InstallConflict "install-conflict" Fatal elsewhere no_example,

        /// The bundle's `replaces`, `skips` and `olm.skipRange` do not lead from the release that
        /// runs, so OLM would not upgrade to it.
        UpgradeNoEdge "upgrade-no-edge" Fatal elsewhere no_example,

        /// The bundle names no release that it upgrades from, so the catalog of `bundle install`
        /// lets it upgrade from the one that runs. Your own catalogs need that edge too.
        UpgradeEdgeAdded "upgrade-edge-added" Warning elsewhere no_example,

        /// `bundle install --dry-run` does not publish a folder, so the objects that it prints name
        /// images that may not exist yet.
        ImagesNotPushed "images-not-pushed" Warning elsewhere no_example,

        /// The catalog is missing, or OLM cannot read it. For an operator that runs, this is only a
        /// warning: it gets no upgrades.
        CatalogUnserved "catalog-unserved" Fatal elsewhere no_example,

        /// The cluster lacks something that the bundle needs, such as an API, another operator, or
        /// a version of Kubernetes.
        RequirementUnmet "requirement-unmet" Fatal elsewhere no_example,

        /// OLM could not get the manifests out of the bundle's image.
        UnpackFailed "unpack-failed" Fatal elsewhere no_example,

        /// OLM could not create or update one of the bundle's objects. Often the API server refuses
        /// it, or stored resources do not fit a new CRD.
        PlanFailed "plan-failed" Fatal elsewhere no_example,

        /// An InstallPlan waits for approval. `bundle install` approves a plan itself, unless the
        /// plan would also change another operator.
        PlanUnapproved "plan-unapproved" Fatal elsewhere no_example,

        /// OLM will not install or keep the operator, as when its namespace has no OperatorGroup
        /// that fits, or another operator owns its APIs.
        OlmRefused "olm-refused" Fatal elsewhere no_example,

        /// A node cannot pull the image of the operator, the bundle or the catalog.
        ImagePullFailed "image-pull-failed" Fatal elsewhere no_example,

        /// The API server refuses to create a pod, as for a quota or a Pod Security Standard.
        PodNotCreated "pod-not-created" Fatal elsewhere no_example,

        /// No node can take a pod, and no autoscaler is adding one.
        PodUnschedulable "pod-unschedulable" Fatal elsewhere no_example,

        /// A pod's containers cannot be started, as when a Secret or the command is missing.
        PodNotStarted "pod-not-started" Fatal elsewhere no_example,

        /// A container keeps ending. The notes have the last lines of its log.
        ContainerCrashed "container-crashed" Fatal elsewhere no_example,

        /// A container runs, and its readiness probe keeps failing.
        PodNotReady "pod-not-ready" Fatal elsewhere no_example,

        /// The operator's log shows that the API server refused it a request, and its account still
        /// lacks that right. Allow this code if the operator can do without.
        RightRefused "right-refused" Error elsewhere no_example,

        /// The API server cannot call an admission webhook. With `failurePolicy: Fail`, no request
        /// that the webhook covers succeeds. With `Ignore`, none is checked.
        WebhookDead "webhook-dead" Error elsewhere no_example,

        /// A CRD's conversion webhook cannot be called, or fails for a version that the CRD serves.
        ConversionFailed "conversion-failed" Error elsewhere no_example,

        /// The cluster would refuse to create an example from `alm-examples`. It is a warning,
        /// because an example may need objects that this cluster lacks.
        ExampleRefused "example-refused" Warning elsewhere no_example,

        /// A check of a running operator could not be made, usually for lack of a right.
        InstallUnproven "install-unproven" Warning elsewhere no_example,

        /// `--timeout` ran out before the operator was ready or gone, and nothing had failed.
        InstallTimeout "install-timeout" Fatal elsewhere no_example,
    }

    "Registries and catalogs" {
        /// A registry was unreachable, refused access or lacks the image, or `registries.conf` is
        /// invalid or blocks it. No file was changed.
        Registry "registry-error" Fatal elsewhere no_example,

        /// The file that `imageLock` names is malformed, or has a newer format than this
        /// bundlesmith reads.
        LockInvalid "image-lock-invalid" Fatal generate example,

        /// With `--locked`, an image has no digest in the file that `imageLock` names.
        ImageNotLocked "image-not-locked" Fatal generate example,

        /// The base image of `catalog push` is not a Linux image, or already holds a catalog.
        BaseUnusable "base-unusable" Fatal elsewhere no_example,

        /// An entry of the catalog is malformed, incomplete or repeated, or a package has no
        /// default channel. It is only a warning if opm accepts the fault.
        CatalogInvalid "catalog-invalid" Error elsewhere example,

        /// The catalog's folder has a file that is not part of the catalog and makes opm fail: a
        /// hidden file such as `.git`, an editor's backup, or a link to a folder. It is an error
        /// only in `catalog validate` and `catalog push`. Other commands warn and continue.
        CatalogStray "catalog-stray" Error elsewhere example,

        /// A channel lists a missing bundle, has several heads or a cycle, or has a release with no
        /// upgrade path to the head.
        CatalogGraph "catalog-graph" Error elsewhere example,

        /// A channel's head depends on a package that the catalog has, but in no version that fits
        /// and that OLM v0 can install. A subscription then fails, unless another catalog on the
        /// cluster has such a version. A package that the catalog lacks altogether is not reported.
        DependencyUnmet "dependency-unmet" Warning elsewhere example,

        /// A channel's head has neither an `olm.csv.metadata` property nor a CSV among its
        /// `olm.bundle.object` properties. OLM v0 then leaves the channel out of the package's
        /// listing, so consoles do not offer it.
        HeadUnlisted "head-unlisted" Warning elsewhere example,

        /// Under OLM v0 or OLM v1, clusters that run a certain release cannot upgrade to the head
        /// of their channel. `catalog remove` fails unless you allow this code. The other editing
        /// commands, `catalog path` and `bundle submit` only warn.
        ReleaseStranded "release-stranded" Error elsewhere no_example,

        /// The bundle's `com.redhat.openshift.versions` or `minKubeVersion` excludes the OpenShift
        /// version of a catalog. No cluster reads the former, so clusters would upgrade anyway.
        OpenShiftExcluded "openshift-excluded" Warning elsewhere no_example,
    }

    "Releasing" {
        /// The bundle still names `controller:latest`, the image that a new project is scaffolded
        /// with. `release` and `bundle submit` refuse it, and the `operatorhubv2` validator warns.
        ImagePlaceholder "image-placeholder" Error elsewhere no_example,

        /// `release` cannot get the bundle that the new one replaces, so it cannot tell whether the
        /// upgrade breaks. This is only a warning if no catalog or hub has that release.
        UpgradeUnchecked "upgrade-unchecked" Error elsewhere no_example,

        /// The image that a catalog would be pushed over has releases, channels, deprecations or
        /// withdrawals that the catalog's folder lacks. Usually an earlier release or edit was not
        /// committed, or the checkout is out of date.
        ReleaseDropped "release-dropped" Error elsewhere no_example,
    }

    "Submitting to a hub" {
        /// The folder in `--repo` or `release.submitTo` has no `operators/`, so it is not a
        /// hub's repository.
        NotACheckout "not-a-checkout" Fatal elsewhere example,

        /// The checkout's `config.yaml` is missing, or names none of the [hubs](operatorhub.md) that
        /// bundlesmith knows. The checks of OpenShift's community hub run in place of the hub's own.
        HubUnknown "hub-unknown" Warning elsewhere no_example,

        /// A hub's repository, a registry or a catalog already has different content under
        /// this version or name. A published release cannot be changed.
        AlreadyReleased "already-released" Fatal elsewhere no_example,

        /// The release's folder, templates or channels are unclear. The finding says what to set.
        SubmissionUnclear "submission-unclear" Fatal elsewhere no_example,

        /// bundlesmith had to choose where the release goes in a catalog template, or the place may
        /// not be the one that you want.
        PlacementDoubtful "placement-doubtful" Warning elsewhere no_example,

        /// The annotation `containerImage`, which hubs show and pull as the operator's image, names an
        /// image that no container runs. A tag and a digest of one repository count as the same.
        ContainerImageUnused "container-image-unused" Warning elsewhere no_example,

        /// `metadata/annotations.yaml` names a folder of scorecard tests that the bundle lacks. The
        /// scorecard cannot run, and a Dockerfile that copies the folder fails to build.
        ScorecardMissing "scorecard-missing" Warning elsewhere no_example,

        /// The release skips the only successor of an earlier release. OLM v0 never upgrades to a
        /// skipped release, so the clusters on the earlier one stay there.
        SkipStrands "skip-strands" Warning elsewhere no_example,

        /// The hub's pipeline gives a warning for this, but accepts the submission.
        PipelineWarns "pipeline-warns" Warning elsewhere no_example,

        /// The hub's repository [exempts](hub-checks.md#waivers) the package from a check.
        CheckWaived "check-waived" Note elsewhere no_example,

        /// The package does not use catalog templates, although its hub recommends them.
        TemplatesAdvised "templates-advised" Note elsewhere no_example,
    }

    "Optional validators" {
        /// OLM v1 does not install `apiservicedefinitions`, a webhook without `containerPort`, or a
        /// CSV that supports only `MultiNamespace`. A shipped Service with the name of its own is a
        /// warning, since only some of its releases fail on that.
        OlmV1Unsupported "olm-v1-unsupported" Refusal elsewhere example,

        /// By default OLM v1 installs only `AllNamespaces` bundles without dependencies. It has no
        /// OperatorConditions, and of OLM v0's annotations on pods it sets only `olm.targetNamespaces`.
        OlmV1Limited "olm-v1-limited" Advice elsewhere example,

        /// A hub refuses the CSV's provider, maintainers, links, icon, version, capability
        /// level or categories.
        ListingInvalid "listing-invalid" Error elsewhere no_example,

        /// The description, provider, maintainers or links still hold placeholder text from a
        /// scaffold, such as `your@email.com`.
        ListingPlaceholder "listing-placeholder" Warning elsewhere example,

        /// The bundle uses an API that Kubernetes no longer has in the bundle's `minKubeVersion`,
        /// or in the `k8s-version` that you gave.
        ApiRemoved "api-removed" Error elsewhere example,

        /// The bundle uses an API that a later version of Kubernetes removed.
        ApiDeprecated "api-deprecated" Warning elsewhere example,

        /// The bundle uses APIs that OpenShift 4.9 removed, and does not exclude that version. The
        /// `community-pipeline` validator also reports a range of OpenShift versions that is
        /// missing or does not fit `minKubeVersion`. A default rule warns if
        /// OLM cannot read `olm.maxOpenShiftVersion`, or reads an unquoted `4.20` as `4.2`.
        OpenShiftVersions "openshift-versions" Error elsewhere example,

        /// OLM accepts the bundle, but a hub's pipeline does not. A note names the [check](hub-checks.md).
        PipelineRefuses "pipeline-refuses" Error elsewhere no_example,

        /// Red Hat's certified hub and its marketplace want seven annotations under
        /// `features.operators.openshift.io/`, each `"true"` or `"false"`. Only the author knows the
        /// answers, so `--fix` and `config init` list the open ones and write none.
        ClaimUnanswered "claim-unanswered" Error elsewhere no_example,

        /// A YAML file of the bundle fails yamllint, which Red Hat's three hubs run first.
        YamlStyle "yaml-style" Error elsewhere no_example,

        /// OpenShift will not create a pod, because no security context constraint (SCC) allows it:
        /// neither a default one, nor one that the bundle grants to the pod's account. This is only
        /// a warning, because a cluster's administrator can grant another SCC.
        SccRefused "scc-refused" Warning elsewhere no_example,

        /// The operator creates objects, and may not update the `finalizers` of any of its CRDs.
        /// OpenShift then refuses a child whose owner reference has `blockOwnerDeletion`, which
        /// controller-runtime's `SetControllerReference` sets. Allow this code if yours has none.
        FinalizersForbidden "finalizers-forbidden" Warning elsewhere no_example,

        /// An annotation asks OpenShift's service CA to write a `caBundle` or a Secret that OLM writes
        /// too. The two then undo each other's work, and calls fail while the wrong one is in place.
        ServiceCaConflict "service-ca-conflict" Warning elsewhere no_example,

        /// The bundle works, but departs from the Operator Framework's recommendations.
        GoodPractice "good-practice" Warning elsewhere no_example,

        /// A rolling update starts the new pod before it stops the old one, and the two cannot share a
        /// node, because of a host port or of anti-affinity. Without a spare node the upgrade never ends.
        RolloutStuck "rollout-stuck" Warning elsewhere no_example,

        /// A selector has only labels that many operators use, such as `control-plane:
        /// controller-manager`. Operators for `AllNamespaces` usually share one namespace, where a
        /// Service with that selector also sends calls to the others' pods.
        SelectorGeneric "selector-generic" Warning elsewhere no_example,

        /// The CSV's labels promise a platform that the operator's image is not built for.
        PlatformMissing "platform-missing" Error elsewhere no_example,

        /// An image, the CSV's labels and the node affinity disagree on platforms, or an image
        /// could not be looked up.
        PlatformDiffers "platform-differs" Warning elsewhere no_example,

        /// An image has no digest. OpenShift's mirror settings usually apply only to images that
        /// are pulled by digest.
        ImageUnpinned "image-unpinned" Warning elsewhere no_example,

        /// An image is missing from `relatedImages`, which is what mirroring tools copy.
        ImageUnlisted "image-unlisted" Warning elsewhere no_example,

        /// An annotation says that the operator works on disconnected clusters, but an image has no
        /// digest or is missing from `relatedImages`. It is only a warning unless that image is
        /// certain to be pulled.
        DisconnectedClaim "disconnected-claim" Error elsewhere no_example,

        /// A webhook or API server may be unreachable on a private GKE cluster, whose control plane
        /// by default reaches pods only on ports 443 and 10250.
        PortFirewalled "port-firewalled" Warning elsewhere no_example,

        /// A program in `--alpha-select-external` reported an error.
        ExternalError "external-error" Error elsewhere no_example,

        /// A program in `--alpha-select-external` reported a warning.
        ExternalWarning "external-warning" Warning elsewhere no_example,
    }
}
