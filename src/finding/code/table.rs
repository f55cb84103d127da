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
        /// The flags contradict each other, or something that the command needs is not given.
        Usage "usage" Usage generate example,

        /// A file could not be read or written. Text must be UTF-8, or UTF-16 with a
        /// byte-order mark. [Your files](files.md) says what a failed write leaves.
        Io "io-error" Fatal generate example,

        /// The text is neither YAML nor JSON. A tab in the indentation is a common cause.
        YamlSyntax "yaml-syntax" Fatal generate example,

        /// The input, or one file of a catalog, is over 256 MiB, nests over 256 levels,
        /// or has aliases that expand to over 100 times their document.
        LimitExceeded "limit-exceeded" Fatal generate example,

        /// There is no manifest in the input. Usually the command before the pipe failed.
        EmptyInput "empty-input" Fatal generate example,

        /// A flag, a variable or a file of settings has a value that cannot be used.
        InvalidSetting "invalid-setting" Fatal generate example,

        /// An object lacks its `apiVersion`, `kind` or name, or a webhook its name or Service.
        MissingField "missing-field" Fatal generate example,

        /// A value is not of the type that Kubernetes gives its field. In a finished
        /// bundle, a number or boolean where a string belongs counts too.
        WrongType "wrong-type" Fatal generate example,

        /// A name would put a file outside its folder, or a second instruction in the Dockerfile.
        UnsafeName "unsafe-name" Fatal generate example,

        /// Two different objects have one kind and name. OLM installs everything into
        /// one namespace, so different namespaces do not keep them apart. Or two manifests have \
        /// no `---` line between them.
        ObjectConflict "object-conflict" Fatal generate example,

        /// A catalog or a base cannot be changed without changing more than was meant, so it is \
        /// left
        /// alone. An alias of the value to change is the usual cause.
        Uneditable "uneditable" Fatal elsewhere no_example,

        /// A map has a key twice. The last value counts.
        DuplicateKey "duplicate-key" Warning generate example,

        /// Kubernetes has no such field, so it is dropped. The finding names the field that was \
        /// likely meant.
        UnknownField "unknown-field" Warning generate example,

        /// YAML 1.1 reads an unquoted `yes`, `0644` or `1.10` as a boolean or number, so the \
        /// string comes out changed.
        ValueRetyped "value-retyped" Warning generate example,

        /// A document in the stream has no `apiVersion` and `kind`, and is left out.
        NotAManifest "not-a-manifest" Warning generate example,

        /// The object's file name holds a character that Windows and Go modules refuse, often a \
        /// colon.
        FileNameUnportable "file-name-unportable" Warning generate example,

        /// A file in `manifests/` is no longer generated, and OLM still installs it. It stays \
        /// because
        /// people add files there by hand. `--prune` removes it if [it could be \
        /// ours](files.md#pruning), and `keep` in `bundlesmith.yaml` marks it as yours.
        StaleManifest "stale-manifest" Warning generate example,

        /// Rewriting `annotations.yaml` and `bundle.Dockerfile` removes lines that the settings
        /// do not give, or `dependencies` replaces a file that was written by hand.
        MetadataOverwritten "metadata-overwritten" Warning generate example,

        /// Something that a bundle has no use for: a Namespace, the labels of a role that is \
        /// folded into
        /// the CSV, or a Certificate whose job OLM takes over.
        LeftOut "left-out" Note generate example,

        /// Something that you asked to have changed, such as a file that `--prune` removed.
        Changed "changed" Change generate no_example,

        /// `--check` found that generating would change the bundle. `createdAt` and the builder's \
        /// name do not count.
        BundleDrift "bundle-drift" Error generate example,
    }

    "Settings and markers" {
        /// `bundlesmith.yaml` has an unknown key, a value of the wrong type, or a later format.
        ConfigInvalid "config-invalid" Fatal generate example,

        /// An entry of `patches` cannot be applied to an object that its target matches: a path \
        /// leads nowhere, a `test` fails, or a list's item cannot be told from the others.
        PatchFailed "patch-failed" Fatal generate example,

        /// With `--chart`, a field of `Chart.yaml` has the wrong form or a value that OperatorHub \
        /// refuses, such as a maintainer
        /// without an `email`, or an example there is of no CRD in the input. The listing goes \
        /// without it.
        ChartIgnored "chart-ignored" Warning generate example,

        /// A setting or a flag's value matches nothing, or a catalog overrides it, so it has no \
        /// effect.
        SettingUnused "setting-unused" Warning generate example,

        /// A setting has a value that is most likely a slip, or a bundle without a base has no \
        /// `--version`.
        SettingDoubtful "setting-doubtful" Warning generate example,

        /// A comment stood inside a value that was removed from a base or a catalog, and went \
        /// with it.
        CommentsLost "comments-lost" Warning elsewhere no_example,

        /// A `+operator-sdk:csv:customresourcedefinitions` marker has an unknown argument or \
        /// broken syntax.
        MarkerInvalid "marker-invalid" Error elsewhere no_example,

        /// A comment looks like a marker but has no effect, or a resource in `PROJECT` has no Go \
        /// type.
        MarkerIgnored "marker-ignored" Warning elsewhere no_example,

        /// A Go file's imports or types cannot be parsed.
        GoSyntax "go-syntax" Fatal elsewhere no_example,
    }

    "Following a webhook or an API service" {
        /// The webhook has a `clientConfig.url`. A CSV can describe only webhooks that its own \
        /// Deployments serve.
        WebhookUrl "webhook-url" Error generate example,

        /// The webhook's Service is not in the input, and there is not exactly one Deployment to \
        /// fall back on.
        WebhookNoService "webhook-no-service" Error generate example,

        /// No Deployment's pod-template labels contain every pair of the Service's selector. A \
        /// Deployment's
        /// name and its own labels play no part, and an empty selector matches nothing.
        WebhookNoDeployment "webhook-no-deployment" Error generate example,

        /// The Service selects the pods of several Deployments, and its target port does not \
        /// single one out.
        WebhookAmbiguous "webhook-ambiguous" Error generate example,

        /// The webhook went to the only Deployment, or to the only selected one that declares the \
        /// port.
        WebhookDeploymentChosen "webhook-deployment-chosen" Warning generate example,

        /// No port of the Service answers the webhook, so `containerPort` is 9443.
        WebhookDefaultPort "webhook-default-port" Blocker generate example,

        /// A CRD converts through a Service that is not in the input, so it gets no webhook \
        /// entry. That
        /// is right if the operator starts the server itself.
        ConversionNoService "conversion-no-service" Warning generate example,

        /// An APIService does not say which kinds it serves, and OLM needs them. Give each an entry \
        /// under `spec.apiservicedefinitions.owned` in the base. Until then the bundle lacks that API.
        ApiServiceUndescribed "api-service-undescribed" Blocker generate example,

        /// The base's entry names another Deployment or port than the APIService leads to. The entry \
        /// is kept. Its `containerPort` must be the pod's port, not the Service's.
        ApiServiceMismatch "api-service-mismatch" Blocker generate example,

        /// An APIService relies on `insecureSkipTLSVerify`, and nothing points its server at OLM's \
        /// certificate. OLM always has the API server verify it.
        ApiServiceSelfSigned "api-service-self-signed" Blocker generate example,

        /// CRDs share a conversion server but ask for different review versions, so each gets its \
        /// own entry.
        ConversionSplit "conversion-split" Warning generate example,

        /// A webhook fails closed on its own server's pods or Deployment. A CSV has no \
        /// `namespaceSelector` to spare
        /// them, so a server that is down stays down. Spare it with an `objectSelector`.
        WebhookDeadlock "webhook-deadlock" Blocker generate example,

        /// A webhook that fails closed on built-in kinds was only for namespaces with some label.
        /// Under OLM it is for all that the operator watches.
        WebhookOptInLost "webhook-opt-in-lost" Blocker generate example,

        /// The operator is told the name of its webhook configuration, or may change it by name, \
        /// usually
        /// to put its own CA there. OLM makes one configuration for each webhook, and names it.
        WebhookConfigRenamed "webhook-config-renamed" Blocker generate example,
    }

    "Permissions" {
        /// An account has no role. It gets an empty `permissions` entry, because OLM creates \
        /// accounts
        /// only from those lists.
        AccountWithoutRules "account-without-rules" Warning generate example,

        /// A pod names its account in the deprecated `serviceAccount`, which operator-sdk and \
        /// bundlesmith do not follow.
        AccountFieldOld "account-field-old" Warning generate example,

        /// Two different roles have one name and namespace. The last one's rules go into the CSV.
        RoleAmbiguous "role-ambiguous" Warning generate example,

        /// An aggregated ClusterRole is replaced by the rules of the matching roles in the input. \
        /// Roles
        /// that are labelled later in a cluster are not picked up.
        RoleAggregated "role-aggregated" Warning generate example,

        /// A role is granted in another namespace than the operator's. A CSV cannot say that: OLM \
        /// grants
        /// it wherever the operator watches.
        RoleOtherNamespace "role-other-namespace" Warning generate example,

        /// A binding gives one of the operator's roles to others too, so the role is also shipped \
        /// as a file.
        BindingShared "binding-shared" Warning generate example,

        /// A shipped binding names an account in a fixed namespace. OLM does not rewrite \
        /// subjects, so it
        /// grants nothing elsewhere. In a RoleBinding, a subject without a namespace is in the \
        /// binding's own.
        /// A ClusterRoleBinding's rules belong in the CSV.
        BindingFixedNamespace "binding-fixed-namespace" Warning generate example,

        /// An account that no Deployment runs as, such as an operand's, has rules in \
        /// `permissions`. For `AllNamespaces`,
        /// OLM grants those in the whole cluster. A Role and a RoleBinding that are shipped as \
        /// files stay in their namespace.
        RoleWidened "role-widened" Warning generate example,

        /// An account is bound to a role that comes with the cluster, which a CSV cannot say. \
        /// OLM v0 itself
        /// gives servers `system:auth-delegator` and `extension-apiserver-authentication-reader`.
        BuiltInRoleLost "builtin-role-lost" Blocker generate example,
    }

    "What a bundle cannot carry" {
        /// OLM does not install this kind. A bundle may hold Deployments, webhook configurations, \
        /// CRDs and
        /// their samples, accounts, roles, bindings, Secret, ConfigMap, Service, PrometheusRule, \
        /// ServiceMonitor,
        /// PodMonitor, PodDisruptionBudget, PriorityClass, VerticalPodAutoscaler, NetworkPolicy, \
        /// ConsoleYAMLSample,
        /// ConsoleQuickStart, ConsoleCLIDownload, ConsoleLink and ConsolePlugin.
        ObjectDropped "object-dropped" Warning generate example,

        /// A bundle cannot carry an IngressClass or a GatewayClass, and a controller serves nothing
        /// that names a missing class.
        ClassDropped "class-dropped" Blocker generate example,

        /// The object is in another namespace than the operator. OLM installs every object in the \
        /// operator's own.
        ObjectMoved "object-moved" Warning generate example,

        /// The object is folded into the CSV, which has no place for this field: a webhook's
        /// `namespaceSelector` or `matchConditions`, a Deployment's annotations, an account's \
        /// pull secrets.
        FieldDropped "field-dropped" Warning generate example,

        /// A sample's kind or version is not served by any CRD in the input, so it is not in \
        /// `alm-examples`.
        SampleDropped "sample-dropped" Warning generate example,

        /// The base is the first CSV whose name starts with the package's name and a dot. This \
        /// one is not it,
        /// or the base's file is not where it was expected.
        BaseIgnored "base-ignored" Warning generate example,

        /// The base lists an owned CRD, Deployment, permission, webhook or example that the input \
        /// does
        /// not have. Those lists are made from the input.
        BaseEntryDropped "base-entry-dropped" Warning generate example,

        /// `relatedImages` is made from the literal values of `RELATED_IMAGE_` variables, and \
        /// this image is not among them.
        RelatedImageDropped "related-image-dropped" Warning generate example,
    }

    "Keys and credentials" {
        /// A Secret, another manifest or another file of the bundle holds a private key, plain or in \
        /// base64. A bundle is
        /// public, and every cluster would share that key. For a webhook's key, pass \
        /// `--adopt-certs`. A catalog's entries and files are searched too.
        /// The formats are PEM, DER, PKCS #8 and #12, Java's key stores, JSON web keys, and \
        /// those of OpenSSH, PuTTY, PGP and age, encrypted or not.
        /// A trust store has no key, and passes.
        PrivateKey "private-key" Error generate example,

        /// A Deployment, a sample or an annotation of the CSV holds a private key. It is no error, since samples often show \
        /// one that is of no use.
        /// What is published cannot be taken back, so `bundle push`, `bundle submit` and the \
        /// commands that make a
        /// catalog's entry stop for it, unless it is allowed by name.
        KeyInCsv "private-key-in-csv" Warning generate example,

        /// A Secret has a password, a token or a registry's login, or a file beside the manifests \
        /// has one. A bundle is
        /// public, and every cluster would share it. `bundle validate` only warns. \
        /// `--allow credential:Secret/NAME` lets one
        /// Secret through. A value counts by its key, such as `password`, `db-token` or `apiKey`, \
        /// by such a setting inside
        /// it, or as a URL with a password. An empty value does not count, nor does a placeholder \
        /// such as `${PASSWORD}`.
        Credential "credential" Error generate example,

        /// An argument, a variable, a ConfigMap, a label, or an annotation or link of the CSV has \
        /// a `password`, a URL with one, or a token of \
        /// a known form.
        CredentialInSetting "credential-in-setting" Warning generate example,
    }

    "Certificates" {
        /// `--adopt-certs` cannot tell which volume holds a server's certificate. Name it with \
        /// `--serving-volume`.
        ServingVolumeUnknown "serving-volume-unknown" Fatal generate example,

        /// One change that `--adopt-certs` made.
        CertAdopted "cert-adopted" Change generate no_example,

        /// A setting names a file, such as `ca.crt`, that OLM's Secret does not have, or an \
        /// adopted volume had one.
        /// OLM gives a certificate and its key in PEM, and no key store.
        CertFileMissing "cert-file-missing" Blocker generate example,

        /// A volume or variable requires a key that OLM's Secret does not have, so the pod does \
        /// not start.
        CertKeyAbsent "cert-key-absent" Refusal generate example,

        /// The operator seems to make its own certificate: a switch says so, the certificate's \
        /// folder is an
        /// `emptyDir`, or nothing else fills its Secret. Under OLM only OLM's is trusted.
        CertSelfMade "cert-self-made" Blocker generate example,

        /// An argument, a variable or an object names a server's Service or Secret. OLM makes its \
        /// own,
        /// `<deployment>-service` and `<deployment>-service-cert`. Or it names an object that \
        /// a patch renames.
        NameReplaced "name-replaced" Blocker generate example,

        /// A pod needs a Secret that nothing in the bundle creates, so it will not start, or starts \
        /// without it.
        /// A cert-manager Certificate does not count: a bundle cannot carry one.
        SecretMissing "secret-missing" Blocker generate example,

        /// The webhook server reads its own certificate from a path that OLM leaves alone, while \
        /// OLM sets
        /// each `caBundle` to its own authority. Every call will fail. `--adopt-certs` mounts \
        /// OLM's certificate there.
        CertUntrusted "cert-untrusted" Blocker generate example,

        /// OLM owns the volumes `webhook-cert` and `apiservice-cert`, and the paths
        /// `/tmp/k8s-webhook-server/serving-certs` and `/apiserver.local.config/certificates`. \
        /// OLM v0 replaces
        /// such a volume or mount. OLM v1 removes the volume with all its mounts.
        CertMountReplaced "cert-mount-replaced" Warning generate example,
    }

    "Workloads" {
        /// An argument, a variable or a ConfigMap names the namespace that the input was rendered \
        /// into.
        /// OLM installs where the user chooses.
        NamespaceFixed "namespace-fixed" Blocker generate example,

        /// OLM runs no Helm hooks, so a hook's Job or Pod is left out, with the accounts and \
        /// roles that only hooks use.
        HookDropped "hook-dropped" Warning generate example,

        /// A Deployment lacks a toleration or node selector that the webhooks' Deployment has. \
        /// Where all
        /// nodes are tainted it never starts, and the webhooks may be waiting for it.
        SchedulingDiffers "scheduling-differs" Warning generate example,

        /// A Deployment names no account while roles are bound to one that nothing uses. Its pods \
        /// will have no rights.
        RunsAsDefault "runs-as-default" Blocker generate example,
    }

    "A bundle's files" {
        /// A bundle has `manifests/` with exactly one CSV, and `metadata/annotations.yaml`.
        NotABundle "not-a-bundle" Fatal elsewhere example,

        /// `manifests/` holds a subfolder, a hidden file, a file in
        /// UTF-16, or something that is no manifest.
        BundleLayout "bundle-layout" Refusal elsewhere example,

        /// A hidden file or an editor's backup lies in the bundle. We do not read or publish it, \
        /// but an image that is
        /// built from `bundle.Dockerfile` would hold it.
        FileLeftOut "file-left-out" Warning elsewhere example,

        /// A push found a link to a file that is not one of the bundle's or the catalog's own.
        LinkOutside "link-outside" Fatal elsewhere no_example,

        /// A file in `manifests/` holds several objects. OLM v0 installs only the first.
        SeveralDocuments "several-documents" Warning elsewhere example,

        /// An annotation, dependency or property in `metadata/` is missing or malformed.
        MetadataInvalid "metadata-invalid" Refusal elsewhere example,

        /// OLM v0 unpacks a bundle into one ConfigMap, so its manifests,
        /// each gzipped and in base64, must fit in 1 MiB.
        BundleTooLarge "bundle-too-large" Refusal elsewhere example,

        /// The manifests take over 85% of OLM's 1 MiB.
        BundleNearlyTooLarge "bundle-nearly-too-large" Warning elsewhere example,
    }

    "A bundle's objects" {
        /// OLM does not install this kind. The entry `object-dropped` lists those it does.
        /// Of them, only OLM v1 installs a PodMonitor.
        KindUnsupported "kind-unsupported" Refusal generate example,

        /// The bundle ships a kind that not every cluster has, such as a ServiceMonitor. Name its API in
        /// `nativeAPIs`, among the required CRDs or in `dependencies.yaml`. For the kinds that OpenShift has,
        /// the annotation `com.redhat.openshift.versions` will do.
        ApiUndeclared "api-undeclared" Advice generate example,

        /// The API server refuses this name, label or annotation key.
        /// A CSV's name and an admission webhook's become label values, so they are limited to 63 \
        /// characters.
        NameInvalid "name-invalid" Refusal generate example,

        /// The API server refuses an object's metadata, or a field of a Service, role, binding, \
        /// ConfigMap, Secret, PodDisruptionBudget, PriorityClass or NetworkPolicy.
        ObjectInvalid "object-invalid" Refusal generate example,

        /// Two files, or two Deployments of the CSV, have one kind and name.
        ObjectDuplicate "object-duplicate" Refusal generate example,

        /// A ServiceAccount file has the name of an account that a Deployment runs as.
        AccountClash "account-clash" Refusal generate example,

        /// A Deployment's account is in no permission list, so OLM v0 does not create it and the \
        /// pods never start.
        AccountMissing "account-missing" Blocker generate example,

        /// `permissions` name a cluster-scoped resource, such as `nodes`. In any mode but \
        /// `AllNamespaces` OLM grants them by a Role, which gives no rights on it.
        PermissionScope "permission-scope" Warning generate example,

        /// The API server refuses the CRD for its names, scope, versions, columns, scale, \
        /// selectable fields, conversion, defaults or size, or will not serve it because \
        /// another CRD has one of its names. As in operator-sdk, `preserveUnknownFields` must \
        /// be false in `v1beta1` too.
        CrdInvalid "crd-invalid" Refusal generate example,

        /// A `v1` CRD's schema must give each field a type, outside `anyOf` and its like, and \
        /// may not use `$ref` or `uniqueItems`. Its list types, map types and embedded \
        /// resources must fit their fields, and Go must be able to read its patterns.
        CrdNotStructural "crd-not-structural" Refusal generate example,

        /// The API server refuses a rule in `x-kubernetes-validations`: for its syntax, for a \
        /// field or type that does not suit the schema, or for its `message`, `messageExpression`, \
        /// `reason`, `fieldPath` or use of `oldSelf`.
        CelInvalid "cel-invalid" Refusal generate example,

        /// The API server estimates the worst case of each CEL rule, and refuses a CRD that is over \
        /// budget. A list, map or string with no `maxItems`, `maxProperties` or `maxLength` counts \
        /// as 3 MiB large.
        CelTooCostly "cel-too-costly" Refusal generate example,

        /// A CEL rule uses something that an older Kubernetes refuses. It is an error for the \
        /// release in `--optional-values k8s-version`, and a warning for one that `minKubeVersion` \
        /// admits.
        CelTooNew "cel-too-new" Refusal generate example,

        /// A CEL rule calls a function that bundlesmith does not know, so the rest of it is not \
        /// checked. Unless a newer Kubernetes has the function, the API server refuses the CRD.
        CelFunctionUnknown "cel-function-unknown" Warning generate example,
    }

    "A bundle's CSV" {
        /// The CSV breaks OLM's schema, or has a value that OLM cannot use.
        CsvInvalid "csv-invalid" Refusal generate example,

        /// The CSV installs, but uses an old form or is not in its package's default channel.
        /// `good-practices` also asks for `minKubeVersion`.
        CsvAdvice "csv-advice" Advice elsewhere example,

        /// OLM cannot read `olm.skipRange`. Terms are whole versions without a `v`, or wildcards \
        /// such as
        /// `1.2.x`, joined by spaces and ` || `. To OLM, `1.x.x` means `1.0.x`, and `!=1.2.x` matches nothing.
        SkipRangeInvalid "skip-range-invalid" Warning generate example,

        /// The CSV must support an install mode, and list each of the four at most once.
        InstallModes "install-modes" Refusal generate example,

        /// The CSV owns a CRD or version that the bundle does not define, or does not serve.
        OwnedCrdMissing "owned-crd-missing" Refusal generate example,

        /// The bundle holds a CRD that the CSV does not own. A stale file is the usual cause.
        CrdNotOwned "crd-not-owned" Refusal generate example,

        /// The CSV installs no Deployment. Only `apps/v1` Deployments go into it.
        NoDeployment "no-deployment" Blocker generate example,

        /// The API server refuses the Deployment for its selector, its strategy or its pod \
        /// template.
        DeploymentInvalid "deployment-invalid" Refusal generate example,

        /// The API server takes the Deployment but refuses each pod that is made from it, unless \
        /// the cluster has a webhook or a default class that makes up for it.
        PodRefused "pod-refused" Blocker generate example,

        /// `alm-examples` is not a JSON list of resources that the CSV owns.
        ExampleInvalid "example-invalid" Refusal generate example,

        /// The API server would refuse an example, or drop one of its fields. The example gets \
        /// its CRD's defaults, and is then held to the whole schema, CEL rules included.
        ExampleMismatch "example-mismatch" Warning generate example,

        /// An owned kind has no example, in any version, for consoles to offer. Kinds that the \
        /// annotation `operators.operatorframework.io/internal-objects` hides need none.
        ExampleMissing "example-missing" Advice generate example,
    }

    "A bundle's webhooks" {
        /// A webhook's `deploymentName` names no Deployment of the CSV.
        WebhookDeploymentMissing "webhook-deployment-missing" Refusal generate example,

        /// OLM v0 needs each webhook's name to be unique, even across types.
        WebhookDuplicate "webhook-duplicate" Refusal generate example,

        /// OLM creates `v1` webhook configurations, and the API server refuses this value in one.
        WebhookInvalid "webhook-invalid" Refusal generate example,

        /// OLM refuses rules on all API groups, on its own group, and on
        /// webhook configurations, since such a webhook could block its own removal.
        WebhookForbiddenRule "webhook-forbidden-rule" Refusal generate example,

        /// OLM makes one Service for each Deployment, and one port of it
        /// cannot have two targets. `--webhook-ports pod` gives each target its own port.
        WebhookPortConflict "webhook-port-conflict" Refusal generate example,

        /// OLM's Service, `<deployment>-service`, would have no endpoints
        /// or no valid name. It is made from `selector.matchLabels` alone.
        WebhookUnreachable "webhook-unreachable" Refusal generate example,

        /// OLM's Service would also select another Deployment's pods, so some calls go astray.
        WebhookSelectorShared "webhook-selector-shared" Blocker generate example,

        /// A shipped Service has the name of OLM's own, which replaces it. Working bundles do \
        /// this, so it is never an error.
        ServiceNameTaken "service-name-taken" Warning generate example,

        /// A CRD has one conversion server for the whole cluster, so the
        /// CSV must support `AllNamespaces` and nothing else.
        ConversionInstallMode "conversion-install-mode" Refusal generate example,

        /// A conversion webhook must list owned CRDs, and under OLM v1 no CRD may have two.
        ConversionCrd "conversion-crd" Refusal generate example,
    }

    "Installs and upgrades" {
        /// The namespaces given to `bundle render` need an install mode that the CSV does not \
        /// support.
        ModeUnsupported "install-mode-unsupported" Fatal elsewhere no_example,

        /// OLM v0 signs certificates itself, so `bundle render --olm v0` leaves them empty.
        OlmSuppliesKeys "olm-supplies-keys" Change elsewhere no_example,

        /// `bundle diff` found a change that would fail an upgrade or lose users' data.
        UpgradeBreaks "upgrade-breaks" Error elsewhere no_example,
    }

    "Registries and catalogs" {
        /// A registry could not be reached, refused access, or lacks the image. No file was \
        /// changed.
        Registry "registry-error" Fatal elsewhere no_example,

        /// The file that `imageLock` names is malformed, or of a later format.
        LockInvalid "image-lock-invalid" Fatal generate example,

        /// With `--locked`, an image has no digest in the file that `imageLock` names.
        ImageNotLocked "image-not-locked" Fatal generate example,

        /// The base of `catalog push` is no image for Linux, or holds a catalog already.
        BaseUnusable "base-unusable" Fatal elsewhere no_example,

        /// An entry of the catalog is malformed, incomplete or repeated, or a package has no default
        /// channel. It is a warning where opm passes over the fault.
        CatalogInvalid "catalog-invalid" Error elsewhere example,

        /// The catalog's folder has something that is no catalog and that opm fails on: a hidden \
        /// file such as `.git`, an
        /// editor's backup, or a link to a folder. Only `catalog validate` stops at it. Other \
        /// commands warn and go on.
        CatalogStray "catalog-stray" Error elsewhere example,

        /// A channel lists a missing bundle, has several heads or a cycle, or leaves a release \
        /// with no way to the head.
        CatalogGraph "catalog-graph" Error elsewhere example,

        /// Under OLM v0 or v1, clusters that run some release cannot reach the head of their \
        /// channel. `catalog remove`
        /// stops at it unless it is allowed. The other edits and `catalog path` warn.
        ReleaseStranded "release-stranded" Error elsewhere no_example,
    }

    "Submitting to OperatorHub" {
        /// The folder in `--repo` has no `operators/`.
        NotACheckout "not-a-checkout" Fatal elsewhere no_example,

        /// The repository has other content under this version or name. A release cannot be changed.
        AlreadyReleased "already-released" Fatal elsewhere no_example,

        /// The release's folder, templates or channels cannot be worked out. The fix says what to set.
        SubmissionUnclear "submission-unclear" Fatal elsewhere no_example,

        /// The release's place in a catalog template was chosen for you, or may not be the one that \
        /// you want.
        PlacementDoubtful "placement-doubtful" Warning elsewhere no_example,

        /// The pipeline warns of this, and goes on.
        PipelineWarns "pipeline-warns" Warning elsewhere no_example,

        /// The repository's `config.yaml` lets the package off one of the pipeline's checks.
        CheckWaived "check-waived" Note elsewhere no_example,

        /// The package uses no catalog templates, which the repository recommends.
        TemplatesAdvised "templates-advised" Note elsewhere no_example,
    }

    "Optional validators" {
        /// OLM v1 does not install `apiservicedefinitions`, a webhook without `containerPort`, or a CSV
        /// that supports only `MultiNamespace`.
        OlmV1Unsupported "olm-v1-unsupported" Refusal elsewhere example,

        /// By default OLM v1 installs only `AllNamespaces` bundles without dependencies.
        OlmV1Limited "olm-v1-limited" Advice elsewhere example,

        /// OperatorHub refuses the CSV's provider, maintainers, links, icon, version, capability \
        /// level or categories.
        ListingInvalid "listing-invalid" Error elsewhere no_example,

        /// The description, provider, maintainers or links still hold a scaffold's text, such as \
        /// `your@email.com`.
        ListingPlaceholder "listing-placeholder" Warning elsewhere example,

        /// The bundle uses an API that is gone in its `minKubeVersion`, or in the `k8s-version` \
        /// that you gave.
        ApiRemoved "api-removed" Error elsewhere no_example,

        /// The bundle uses an API that a later Kubernetes removed.
        ApiDeprecated "api-deprecated" Warning elsewhere no_example,

        /// The bundle uses APIs that OpenShift 4.9 removed, and does not keep itself off that \
        /// version.
        /// With `community-pipeline`: `minKubeVersion` has no range of OpenShift that it admits.
        /// Without either, and as a warning: `olm.maxOpenShiftVersion` is not one major and minor number, in quotes.
        OpenShiftVersions "openshift-versions" Error elsewhere example,

        /// OLM takes the bundle, but the pipeline of OperatorHub's community repository does not.
        /// A note names the pipeline's check.
        PipelineRefuses "pipeline-refuses" Error elsewhere no_example,

        /// A YAML file of the bundle breaks a rule of yamllint, which OperatorHub's pipeline runs first.
        YamlStyle "yaml-style" Error elsewhere no_example,

        /// No security context constraint (SCC) that the bundle lets a pod's account use allows \
        /// that pod, so OpenShift does not create it.
        /// It is a warning because a cluster's administrator can grant another.
        SccRefused "scc-refused" Warning elsewhere no_example,

        /// The bundle works, but departs from the Operator Framework's recommendations.
        GoodPractice "good-practice" Warning elsewhere no_example,

        /// The CSV's labels promise a platform that the operator's image is not built for.
        PlatformMissing "platform-missing" Error elsewhere no_example,

        /// An image, the CSV's labels and the node affinity disagree on platforms, or an image \
        /// could not be looked up.
        PlatformDiffers "platform-differs" Warning elsewhere no_example,

        /// An image has no digest. OpenShift's mirror settings usually apply only to images that \
        /// are pulled by digest.
        ImageUnpinned "image-unpinned" Warning elsewhere no_example,

        /// An image is missing from `relatedImages`, which is what mirroring tools copy.
        ImageUnlisted "image-unlisted" Warning elsewhere no_example,

        /// An annotation says that the operator works on disconnected clusters, but an image has \
        /// no digest or is not listed. It is a warning unless that image is certainly pulled.
        DisconnectedClaim "disconnected-claim" Error elsewhere no_example,

        /// A private GKE cluster lets its control plane reach pods only on ports 443 and 10250 by \
        /// default.
        PortFirewalled "port-firewalled" Warning elsewhere no_example,

        /// A program in `--alpha-select-external` reported an error.
        ExternalError "external-error" Error elsewhere no_example,

        /// A program in `--alpha-select-external` reported a warning.
        ExternalWarning "external-warning" Warning elsewhere no_example,
    }
}
