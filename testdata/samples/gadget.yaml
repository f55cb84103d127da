# A CRD that uses every keyword and many kinds of rule, and a sample that fits it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  names: {kind: Gadget, plural: gadgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        x-kubernetes-validations:
        - rule: self.metadata.name.startsWith('ga')
        properties:
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 20}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              ready: {type: boolean}
          spec:
            type: object
            required: [mode]
            properties:
              mode: {type: string, enum: [Always, None], default: None}
              note: {type: string, nullable: true, minLength: 2, maxLength: 10}
              owner: {type: string, pattern: '^\pL[\w-]*$'}
              share: {x-kubernetes-int-or-string: true, pattern: '^\d+%$', maximum: 100}
              free: {x-kubernetes-preserve-unknown-fields: true}
              flat: {type: object, additionalProperties: true}
              numbers:
                type: object
                properties:
                  blocks: {type: integer, multipleOf: 2, minimum: 0, exclusiveMinimum: true}
                  ratio: {type: number, multipleOf: 0.5, maximum: 31, exclusiveMaximum: true}
                  small: {type: integer, format: int32}
                  level: {type: number, enum: [1, 2.5]}
                  part: {type: number, minimum: 0.5}
              formats:
                type: object
                properties:
                  bson: {type: string, format: bsonobjectid}
                  byte: {type: string, format: byte}
                  card: {type: string, format: creditcard}
                  cidr: {type: string, format: cidr}
                  date: {type: string, format: date}
                  duration: {type: string, format: duration}
                  email: {type: string, format: email}
                  hex: {type: string, format: hexcolor}
                  host: {type: string, format: hostname}
                  isbn: {type: string, format: isbn}
                  mac: {type: string, format: mac}
                  other: {type: string, format: unheard-of}
                  rgb: {type: string, format: rgbcolor}
                  ssn: {type: string, format: ssn}
                  time: {type: string, format: date-time}
                  uri: {type: string, format: uri}
                  uuid: {type: string, format: uuid4}
              addresses:
                type: array
                maxItems: 3
                items:
                  type: string
                  oneOf: [{format: ipv4}, {format: ipv6}]
              origin:
                type: object
                properties:
                  url: {type: string}
                  inline: {type: string}
                  user: {type: string}
                anyOf: [{required: [url]}, {required: [inline]}]
                allOf: [{properties: {user: {minLength: 3}}}]
                not: {properties: {user: {maxLength: 3}}, required: [user]}
              tags:
                type: array
                minItems: 1
                x-kubernetes-list-type: set
                items: {type: string}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port]
                  properties:
                    port: {type: integer}
                    protocol: {type: string, default: TCP}
              weights:
                type: object
                minProperties: 1
                maxProperties: 2
                additionalProperties: {type: integer, default: 1}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                properties:
                  data: {type: object, additionalProperties: {type: string}}
              ruled:
                type: object
                x-kubernetes-validations:
                - {rule: self.least <= self.most, message: least is above most, fieldPath: .least}
                - rule: 100 / self.most >= 0
                - rule: has(self.max__dash__age) == has(self.__namespace__)
                - rule: self.?namespace.orValue('ab').size() > 1
                - rule: '!has(self.maybe) || self.maybe.endsWith(''z'')'
                - rule: "!has(self.zones) || self.zones == ['b', 'a']"
                - rule: self.least == oldSelf.least + 1
                - {rule: oldSelf.hasValue() || self.least != 0, optionalOldSelf: true}
                properties:
                  least: {type: integer}
                  most: {type: integer, default: 40}
                  namespace: {type: string}
                  maybe: {type: string, nullable: true}
                  zones: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: string, maxLength: 9}}
                  max-age:
                    type: string
                    format: duration
                    x-kubernetes-validations: [{rule: self >= duration('1h')}]
                  since:
                    type: string
                    format: date-time
                    x-kubernetes-validations: [{rule: self > timestamp('2029-01-01T00:00:00Z') && self.getHours() != 14}]
                  half:
                    type: number
                    x-kubernetes-validations: [{rule: self / 2.0 < 10.0}]
                  either:
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations: [{rule: "type(self) == string ? self.endsWith('%') : self < 10"}]
                  memory:
                    type: string
                    maxLength: 20
                    x-kubernetes-validations: [{rule: "isQuantity(self) && quantity(self).isGreaterThan(quantity('1Mi'))"}]
                  link:
                    type: string
                    maxLength: 60
                    x-kubernetes-validations: [{rule: "url(self).getScheme() == 'https' && url(self).getPort() == '8443'"}]
                  network:
                    type: string
                    maxLength: 60
                    x-kubernetes-validations: [{rule: isCIDR(self) && cidr(self).containsIP('10.1.2.3')}]
                  label:
                    type: string
                    maxLength: 80
                    x-kubernetes-validations: [{rule: '!format.dns1123Label().validate(self).hasValue()'}]
                  path:
                    type: string
                    maxLength: 60
                    x-kubernetes-validations:
                    - rule: self.split('/').all(part, part != '') && self.matches('^\\w+/')
                    - rule: self.lowerAscii().replace('/', '-').startsWith('a-')
                    - rule: int(self.find('[0-9]+')) < 50
                  steps:
                    type: array
                    maxItems: 5
                    items: {type: integer}
                    x-kubernetes-validations:
                    - rule: self.isSorted() && self.sum() < 100 && self[0] == self.min()
                    - rule: self.all(a, self.exists_one(b, a == b))
                    - rule: self.filter(a, a > 0).map(a, a * 2).size() > 1
                  selector:
                    type: object
                    maxProperties: 5
                    additionalProperties: {type: string, maxLength: 20}
                    x-kubernetes-validations:
                    - rule: self['example.com/app'] != ''
                    - rule: self.all(key, value, value != 'a')
---
apiVersion: example.com/v1
kind: Gadget
metadata:
  name: gadget
  labels: {app: gadget}
  annotations: {example.com/note: text}
  finalizers: [example.com/cleanup]
status: {ready: true}
spec:
  mode: Always
  note: short
  owner: team-a
  share: 50%
  free: {anything: [1, {goes: true}]}
  flat: {key: value}
  numbers: {blocks: 4, ratio: 2.5, small: 1, level: 2.5, part: 1}
  formats:
    bson: 0123456789abcdef01234567
    byte: aGk=
    card: 4111 1111 1111 1111
    cidr: 10.0.0.0/8
    date: '2030-01-31'
    duration: 90m
    email: team@example.com
    hex: '#00aaff'
    host: www.example.com
    isbn: 0-00-000001-9
    mac: '02:00:00:00:00:0a'
    other: anything
    rgb: rgb(0, 170, 255)
    ssn: 000-00-0000
    time: '2030-01-31T12:00:00.5+01:00'
    uri: https://me@example.com:8443/path?query
    uuid: 00000000-0000-4000-8000-00000000000a
  addresses: [10.0.0.1, 'fd00::1']
  origin: {inline: text, user: anna}
  tags: [a, b]
  ports: [{port: 1}, {port: 1, protocol: UDP}]
  weights: {a: 2}
  template:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: inner, namespace: other, labels: {app: inner}}
    data: {key: value}
  ruled:
    least: 2
    most: 30
    namespace: home
    maybe: xyz
    zones: [a, b]
    max-age: 2h
    since: '2030-01-31T14:00:00+02:00'
    half: 3
    either: 5%
    memory: 1Gi
    link: https://example.com:8443/a
    network: 10.0.0.0/8
    label: a-name
    path: a/b1
    steps: [1, 2, 31]
    selector: {example.com/app: gadget, tier: web}
