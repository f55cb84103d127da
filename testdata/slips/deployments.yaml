# Valid Deployments that use every field of a pod between them. Only the list is read.
kind: ClusterServiceVersion
spec:
  install:
    spec:
      deployments:
      - name: containers
        label: {app.kubernetes.io/part-of: slips}
        spec:
          replicas: 2
          minReadySeconds: 30
          progressDeadlineSeconds: 100
          revisionHistoryLimit: 3
          paused: false
          strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 25%}}
          selector:
            matchLabels: {app: containers}
            matchExpressions:
            - {key: tier, operator: In, values: [control, data]}
            - {key: retired, operator: DoesNotExist}
          template:
            metadata:
              labels: {app: containers, tier: control}
              annotations: {controller.kubernetes.io/pod-deletion-cost: "-10"}
            spec:
              serviceAccountName: manager
              restartPolicy: Always
              terminationGracePeriodSeconds: 20
              imagePullSecrets: [{name: registry}]
              initContainers:
              - name: migrate
                image: example.com/migrate:1
                command: [migrate]
                workingDir: /work
                resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
              - name: proxy
                image: example.com/proxy:1
                restartPolicy: Always
                ports: [{name: proxy, containerPort: 8443, hostPort: 8443}]
                startupProbe: {grpc: {port: 9000, service: health}, successThreshold: 1}
                lifecycle: {postStart: {exec: {command: [warm]}}}
              containers:
              - name: manager
                image: example.com/manager:1
                imagePullPolicy: IfNotPresent
                args: [--leader-elect]
                stdin: true
                tty: true
                terminationMessagePath: /dev/termination-log
                terminationMessagePolicy: FallbackToLogsOnError
                ports:
                - {name: health-endpoint, containerPort: 8081, protocol: TCP}
                - {name: dns, containerPort: 5353, hostPort: 53, hostIP: 10.0.0.1, protocol: UDP}
                resizePolicy:
                - {resourceName: cpu, restartPolicy: NotRequired}
                - {resourceName: memory, restartPolicy: RestartContainer}
                livenessProbe:
                  httpGet:
                    path: /healthz
                    port: health-endpoint
                    host: localhost
                    scheme: HTTPS
                    httpHeaders: [{name: X-Probe, value: live}]
                  initialDelaySeconds: 15
                  timeoutSeconds: 2
                  periodSeconds: 20
                  successThreshold: 1
                  failureThreshold: 3
                  terminationGracePeriodSeconds: 5
                readinessProbe: {tcpSocket: {port: 8081}, successThreshold: 2}
                startupProbe: {exec: {command: [ready]}}
                lifecycle:
                  postStart: {httpGet: {port: 8081}}
                  preStop: {sleep: {seconds: 20}}
              - name: helper
                image: example.com/helper:1
                ports: [{containerPort: 5354, hostPort: 53, protocol: SCTP}]
                lifecycle: {preStop: {tcpSocket: {port: admin}}}
      - name: variables
        spec:
          strategy: {rollingUpdate: {maxSurge: 150%, maxUnavailable: 0}}
          selector: {matchLabels: {app: variables}}
          template:
            metadata: {labels: {app: variables}}
            spec:
              serviceAccount: manager
              containers:
              - name: manager
                image: example.com/manager:1
                env:
                - {name: log.level 1, value: debug}
                - {name: POD, value: "", valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
                - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
                - {name: WATCH, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}}}
                - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
                - {name: IPS, valueFrom: {fieldRef: {fieldPath: status.podIPs}}}
                - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
                - name: MEMORY
                  valueFrom: {resourceFieldRef: {containerName: manager, resource: requests.memory, divisor: 1Mi}}
                - {name: PAGES, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi}}}
                - {name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode, optional: true}}}
                - {name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: .token, optional: true}}}
                envFrom:
                - {prefix: APP_, configMapRef: {name: settings}}
                - {secretRef: {name: token, optional: true}}
      - name: resources
        spec:
          strategy: {type: Recreate}
          selector: {matchExpressions: [{key: app, operator: Exists}]}
          template:
            metadata: {labels: {app: resources}}
            spec:
              runtimeClassName: sandbox
              overhead: {cpu: 250m, memory: 120Mi}
              resources:
                requests: {cpu: "2", memory: 1Gi}
                limits: {cpu: "4", memory: 2Gi, hugepages-2Mi: 8Mi}
              resourceClaims:
              - {name: gpu, resourceClaimName: shared-gpu}
              - {name: nic, resourceClaimTemplateName: nic}
              initContainers:
              - name: proxy
                image: example.com/proxy:1
                restartPolicy: Always
                resources: {requests: {cpu: 500m}}
              - name: migrate
                image: example.com/migrate:1
                resources: {requests: {cpu: 1500m}, limits: {cpu: "2"}}
              containers:
              - name: manager
                image: example.com/manager:1
                resources:
                  requests: {cpu: 1000m, memory: 1024Mi, ephemeral-storage: 1G, example.com/gpu: 1, hugepages-2Mi: 4Mi}
                  limits: {cpu: 1, memory: 1Gi, ephemeral-storage: 2e9, example.com/gpu: 1, hugepages-2Mi: 4Mi}
                  claims: [{name: gpu, request: first}, {name: nic}]
              - name: helper
                image: example.com/helper:1
                resources: {limits: {cpu: 0.25, hugepages-2Mi: 2Mi}}
      - name: scheduling
        spec:
          selector: {matchLabels: {app: scheduling}}
          template:
            metadata: {labels: {app: scheduling, tenant: first}}
            spec:
              containers: [{name: manager, image: example.com/manager:1}]
              schedulerName: default-scheduler
              priorityClassName: system-cluster-critical
              priority: 2000000000
              preemptionPolicy: PreemptLowerPriority
              nodeSelector: {kubernetes.io/os: linux}
              schedulingGates: [{name: example.com/quota}]
              readinessGates: [{conditionType: example.com/ready}]
              tolerations:
              - {operator: Exists}
              - {key: dedicated, operator: Equal, value: operators, effect: NoSchedule}
              - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
              topologySpreadConstraints:
              - maxSkew: 1
                minDomains: 2
                topologyKey: topology.kubernetes.io/zone
                whenUnsatisfiable: DoNotSchedule
                nodeAffinityPolicy: Honor
                nodeTaintsPolicy: Ignore
                labelSelector: {matchLabels: {app: scheduling}}
                matchLabelKeys: [pod-template-hash]
              - {maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                    - matchExpressions:
                      - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                      - {key: example.com/cores, operator: Gt, values: ["4"]}
                    - matchFields: [{key: metadata.name, operator: NotIn, values: [small]}]
                  preferredDuringSchedulingIgnoredDuringExecution:
                  - weight: 100
                    preference:
                      matchExpressions: [{key: ssd, operator: Exists}, {key: rack, operator: NotIn, values: [a b]}]
                podAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: topology.kubernetes.io/zone
                    labelSelector: {matchExpressions: [{key: app, operator: In, values: [cache]}]}
                    namespaces: [storage]
                    namespaceSelector: {matchLabels: {team: storage}}
                    matchLabelKeys: [tenant]
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                  - weight: 1
                    podAffinityTerm:
                      topologyKey: kubernetes.io/hostname
                      labelSelector: {matchLabels: {app: scheduling}}
                      matchLabelKeys: [pod-template-hash]
                      mismatchLabelKeys: [tenant]
      - name: security
        spec:
          selector: {matchLabels: {app: security}}
          template:
            metadata:
              labels: {app: security}
              annotations:
                seccomp.security.alpha.kubernetes.io/pod: runtime/default
                container.seccomp.security.alpha.kubernetes.io/manager: localhost/profiles/manager.json
                container.apparmor.security.beta.kubernetes.io/manager: localhost/manager
                container.apparmor.security.beta.kubernetes.io/helper: runtime/default
            spec:
              os: {name: linux}
              hostUsers: false
              shareProcessNamespace: true
              automountServiceAccountToken: false
              securityContext:
                runAsUser: 1000
                runAsGroup: 1000
                runAsNonRoot: true
                fsGroup: 2000
                fsGroupChangePolicy: OnRootMismatch
                supplementalGroups: [0, 3000]
                supplementalGroupsPolicy: Strict
                seLinuxOptions: {level: "s0:c1,c2"}
                seLinuxChangePolicy: Recursive
                seccompProfile: {type: RuntimeDefault}
                appArmorProfile: {type: RuntimeDefault}
                sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel/shm_rmid_forced, value: "1"}]
              containers:
              - name: manager
                image: example.com/manager:1
                securityContext:
                  runAsUser: 0
                  runAsGroup: 0
                  privileged: false
                  allowPrivilegeEscalation: false
                  readOnlyRootFilesystem: true
                  procMount: Unmasked
                  capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
                  seccompProfile: {type: Localhost, localhostProfile: profiles/manager.json}
                  appArmorProfile: {type: Localhost, localhostProfile: manager}
              - name: helper
                image: example.com/helper:1
                securityContext:
                  allowPrivilegeEscalation: true
                  capabilities: {add: [CAP_SYS_ADMIN]}
                  seccompProfile: {type: Unconfined}
      - name: host
        spec:
          selector: {matchLabels: {app: host}}
          template:
            metadata: {labels: {app: host}}
            spec:
              nodeName: first.example.com
              hostNetwork: true
              hostPID: true
              hostIPC: true
              hostUsers: true
              shareProcessNamespace: false
              hostname: manager
              subdomain: operators
              setHostnameAsFQDN: true
              enableServiceLinks: false
              hostAliases: [{ip: 10.0.0.1, hostnames: [db.example.com]}, {ip: "fd00::1", hostnames: [cache]}]
              dnsPolicy: None
              dnsConfig:
                nameservers: [10.0.0.10, "fd00::10", 10.0.0.11]
                searches: [example.com., _sip.example.com, .]
                options: [{name: ndots, value: "2"}, {name: edns0}]
              securityContext: {sysctls: [{name: kernel.domainname, value: example}]}
              volumes: [{name: root, hostPath: {path: /var/lib, type: Directory}}]
              initContainers:
              - {name: probe, image: example.com/probe:1, ports: [{containerPort: 9100, hostPort: 9100}]}
              containers:
              - name: agent
                image: example.com/agent:1
                ports: [{containerPort: 9100, hostPort: 9100}, {containerPort: 9101}]
                securityContext: {privileged: true, procMount: Default}
                volumeMounts: [{name: root, mountPath: /host, mountPropagation: Bidirectional}]
      - name: windows
        spec:
          selector: {matchLabels: {app: windows}}
          template:
            metadata: {labels: {app: windows}}
            spec:
              os: {name: windows}
              hostNetwork: true
              dnsPolicy: ClusterFirstWithHostNet
              securityContext:
                runAsNonRoot: true
                windowsOptions: {hostProcess: true, runAsUserName: NT AUTHORITY\SYSTEM}
              containers:
              - name: agent
                image: example.com/agent:1
                securityContext:
                  windowsOptions: {hostProcess: true, gmsaCredentialSpecName: agent, gmsaCredentialSpec: "{}"}
              - name: helper
                image: example.com/helper:1
                securityContext: {windowsOptions: {runAsUserName: ContainerUser}}
      - name: files
        spec:
          selector: {matchLabels: {app: files}}
          template:
            metadata: {labels: {app: files}}
            spec:
              containers:
              - name: manager
                image: example.com/manager:1
                volumeMounts:
                - {name: scratch, mountPath: /tmp, subPathExpr: $(POD)}
                - {name: settings, mountPath: /etc/app.yaml, subPath: app.yaml}
                - {name: keys, mountPath: /keys, readOnly: true, recursiveReadOnly: Enabled, mountPropagation: None}
                volumeDevices: [{name: data, devicePath: /dev/data}, {name: cache, devicePath: /dev/cache}]
              volumes:
              - {name: plain}
              - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
              - name: settings
                configMap: {name: settings, defaultMode: 420, items: [{key: app, path: app.yaml, mode: 256}]}
              - name: keys
                secret: {secretName: keys, optional: true, defaultMode: 511, items: [{key: a, path: keys/a}]}
              - name: about
                downwardAPI:
                  defaultMode: 292
                  items:
                  - {path: labels, mode: 292, fieldRef: {fieldPath: metadata.labels}}
                  - {path: cpu, resourceFieldRef: {containerName: manager, resource: limits.cpu}}
              - name: access
                projected:
                  defaultMode: 420
                  sources:
                  - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 600}
                  - configMap: {name: roots, items: [{key: ca.crt, path: ca.crt}]}
                  - secret: {name: keys, items: [{key: a, path: key}]}
                  - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}
              - {name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}
              - name: cache
                ephemeral:
                  volumeClaimTemplate:
                    metadata: {labels: {use: cache}, annotations: {example.com/Note: fast}}
                    spec:
                      accessModes: [ReadWriteOncePod]
                      volumeMode: Block
                      storageClassName: fast
                      volumeAttributesClassName: gold
                      selector: {matchLabels: {disk: ssd}}
                      resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
                      dataSource: {kind: PersistentVolumeClaim, name: seed}
                      dataSourceRef: {kind: PersistentVolumeClaim, name: seed}
              - name: restored
                ephemeral:
                  volumeClaimTemplate:
                    spec:
                      accessModes: [ReadWriteOnce, ReadOnlyMany]
                      storageClassName: ""
                      resources: {requests: {storage: 1Gi}}
                      dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: last, namespace: backups}
      - name: storage
        spec:
          selector: {matchLabels: {app: storage}}
          template:
            metadata: {labels: {app: storage}}
            spec:
              containers: [{name: manager, image: example.com/manager:1}]
              volumes:
              - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1, fsType: ext4}}
              - {name: blob, azureDisk: {diskName: a, diskURI: "https://example.com/a.vhd", cachingMode: ReadOnly}}
              - {name: managed, azureDisk: {diskName: a, diskURI: /subscriptions/a, kind: Managed}}
              - {name: share, azureFile: {secretName: azure, shareName: share}}
              - {name: ceph, cephfs: {monitors: ["10.0.0.1:6789"], path: /a, secretRef: {name: ceph}}}
              - {name: cinder, cinder: {volumeID: a, secretRef: {name: cinder}}}
              - {name: csi, csi: {driver: csi.example.com, volumeAttributes: {a: b}, nodePublishSecretRef: {name: csi}}}
              - {name: wwn, fc: {targetWWNs: [500a0982991b8dc5], lun: 0}}
              - {name: wwid, fc: {wwids: [3600508b400105e21]}}
              - {name: flex, flexVolume: {driver: example/lvm, options: {example.com/size: 1g}}}
              - {name: dataset, flocker: {datasetName: a}}
              - {name: uuid, flocker: {datasetUUID: a}}
              - {name: gce, gcePersistentDisk: {pdName: a, partition: 255}}
              - {name: git, gitRepo: {repository: "https://example.com/a.git", directory: ., revision: main}}
              - {name: gluster, glusterfs: {endpoints: gluster, path: a}}
              - name: iscsi
                iscsi:
                  targetPortal: 10.0.0.1:3260
                  iqn: iqn.2026-01.com.example:disk
                  initiatorName: eui.0123456789abcdef
                  lun: 1
                  chapAuthDiscovery: true
                  chapAuthSession: true
                  secretRef: {name: chap}
              - {name: nfs, nfs: {server: nfs.example.com, path: /exports}}
              - {name: photon, photonPersistentDisk: {pdID: a}}
              - {name: portworx, portworxVolume: {volumeID: a}}
              - {name: quobyte, quobyte: {registry: "a:7861,[fd00::1]:7861", volume: a, tenant: a}}
              - {name: rbd, rbd: {monitors: ["10.0.0.1:6789"], image: a, pool: kube}}
              - {name: scale, scaleIO: {gateway: "https://example.com", system: a, volumeName: a, secretRef: {name: scale}}}
              - {name: storageos, storageos: {volumeName: a, volumeNamespace: a, secretRef: {name: storageos}}}
              - {name: vsphere, vsphereVolume: {volumePath: "[store] a.vmdk"}}
