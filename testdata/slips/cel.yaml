# A valid CRD with CEL rules of every sort, for slips to be made in.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ferries.harbour.example.com
spec:
  group: harbour.example.com
  scope: Namespaced
  names: {kind: Ferry, plural: ferries}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations:
        - {rule: "self.metadata.name.size() <= 40", message: the name is too long}
        properties:
          spec:
            type: object
            required: [seats]
            x-kubernetes-validations:
            - rule: "!has(self.booked) || self.booked <= self.seats"
              messageExpression: "'only %d seats'.format([self.seats])"
              reason: FieldValueForbidden
              fieldPath: .booked
            - rule: "[has(self.home__dash__port), has(self.__namespace__)].exists_one(it, it)"
              fieldPath: "['home-port']"
            - rule: "self.?crossing.orValue(duration('1h')) < duration('24h')"
            properties:
              seats: {type: integer}
              booked: {type: integer}
              crossing: {type: string, format: duration}
              namespace: {type: string, maxLength: 63}
              home-port:
                type: string
                maxLength: 63
                x-kubernetes-validations:
                - {rule: "!oldSelf.hasValue() || self == oldSelf.value()", optionalOldSelf: true}
                - rule: "!format.dns1123Label().validate(self).hasValue()"
              load:
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - rule: "type(self) == int ? self > 0 : isQuantity(self)"
              stops:
                type: array
                maxItems: 200
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                x-kubernetes-validations:
                - rule: "self.all(a, self.exists_one(b, a.name.lowerAscii() == b.name.lowerAscii()))"
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, maxLength: 63}
                    opened:
                      type: string
                      format: date
                      x-kubernetes-validations: [{rule: self >= oldSelf}]
                    networks:
                      type: array
                      maxItems: 16
                      items:
                        type: string
                        maxLength: 43
                        x-kubernetes-validations:
                        - rule: "isCIDR(self) && cidr(self).prefixLength() >= 8"
              fares:
                type: object
                maxProperties: 50
                x-kubernetes-validations:
                - rule: "self.all(class, fare, class != '' && fare.matches('^[0-9]+$'))"
                additionalProperties: {type: string, maxLength: 10}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-validations:
                - rule: "self.kind in ['Pod', 'Job']"
