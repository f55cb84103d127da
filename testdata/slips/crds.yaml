# Valid CRDs that between them use every feature but CEL, for slips to be made in.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kilns.pottery.example.com
spec:
  group: pottery.example.com
  scope: Namespaced
  names: {kind: Kiln, listKind: KilnList, plural: kilns, singular: kiln, shortNames: [kn, kiln], categories: [all]}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1, v1beta1]
      clientConfig:
        caBundle: Cg==
        service: {name: pottery, namespace: system, path: /convert/kilns/, port: 443}
  versions:
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns:
    - {name: Heat, type: integer, format: int32, priority: 1, jsonPath: .spec.heat, description: In degrees.}
    - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    selectableFields: [{jsonPath: .spec.fuel}, {jsonPath: .spec.heat}, {jsonPath: .spec.tags.owner}]
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.shelves, statusReplicasPath: .status.shelves, labelSelectorPath: .status.selector}
    schema:
      openAPIV3Schema:
        type: object
        title: Kiln
        required: [spec]
        externalDocs: {url: 'https://example.com/kilns'}
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 40, pattern: '^\p{Ll}[\w-.]{0,39}$'}
          spec:
            type: object
            properties:
              fuel: {type: string, enum: [Gas, Wood], default: Gas}
              heat: {type: integer, format: int32, minimum: 0, maximum: 1400, multipleOf: 10, default: 900}
              shelves: {type: integer, nullable: true}
              soak: {type: string, format: duration, default: 1h}
              tags: {type: object, additionalProperties: {type: string, default: none}, default: {owner: studio}}
              load:
                x-kubernetes-int-or-string: true
                anyOf: [{type: integer}, {type: string}]
                pattern: '^\d+%?$'
                default: 50%
              margin:
                x-kubernetes-int-or-string: true
                allOf: [{anyOf: [{type: integer}, {type: string}]}, {maxLength: 4}]
              glazes: {type: array, x-kubernetes-list-type: set, items: {type: string}, default: [clear]}
              pairs:
                type: array
                x-kubernetes-list-type: set
                items: {type: array, x-kubernetes-list-type: atomic, items: {type: number}}
              cones:
                type: array
                x-kubernetes-list-type: set
                items: {type: object, x-kubernetes-map-type: atomic, properties: {size: {type: integer}}}
              vents:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name, side]
                default: [{name: main, side: Top}]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, minLength: 1}
                    side: {type: string, default: Top}
          status:
            type: object
            default: {shelves: 0}
            properties:
              shelves: {type: integer}
              selector: {type: string}
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: Use v1, s'il vous plaît.
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: firings.pottery.k8s.io
  annotations: {api-approved.kubernetes.io: 'https://example.com/reviews/1'}
spec:
  group: pottery.k8s.io
  scope: Cluster
  preserveUnknownFields: false
  names: {kind: Firing, plural: firings, shortNames: [kn]}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {url: 'https://pottery.example.com:8443/convert'}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        oneOf:
        - required: [job]
        - {required: [steps], properties: {steps: {minItems: 1, items: {minLength: 1}}}}
        not: {required: [job, steps]}
        properties:
          steps: {type: array, items: {type: string}}
          extras: {x-kubernetes-preserve-unknown-fields: true, default: {any: [thing]}}
          notes:
            type: object
            additionalProperties: true
            properties: {author: {type: string}}
            anyOf: [{required: [author]}, {properties: {editor: {pattern: '^\Qa.b\E$'}}}]
          job:
            type: object
            x-kubernetes-embedded-resource: true
            x-kubernetes-preserve-unknown-fields: true
            default: {apiVersion: batch/v1, kind: Job, metadata: {name: fire, labels: {app: kiln}}}
          template:
            type: object
            x-kubernetes-embedded-resource: true
            properties:
              apiVersion: {type: string, default: v1}
              kind: {type: string, default: Pod}
              metadata:
                type: object
                properties:
                  name: {type: string, default: pot}
                  labels: {type: object, additionalProperties: {type: string}, default: {app: kiln}}
              spec: {type: object, x-kubernetes-map-type: granular}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: wheels.pottery.example.com
spec:
  group: pottery.example.com
  scope: Namespaced
  names: {kind: Wheel, plural: wheels}
  conversion: {strategy: None}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          metadata: {type: object}
          spec: {type: object, default: {}, properties: {speed: {type: number, default: 0.5}}}
