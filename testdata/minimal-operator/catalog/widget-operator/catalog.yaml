schema: olm.package
name: widget-operator
defaultChannel: stable
---
schema: olm.channel
package: widget-operator
name: stable
entries:
- name: widget-operator.v0.9.0
- name: widget-operator.v1.0.0
  replaces: widget-operator.v0.9.0
---
schema: olm.bundle
package: widget-operator
name: widget-operator.v0.9.0
image: example.com/widget-bundle:0.9.0
properties:
- {type: olm.package, value: {packageName: widget-operator, version: 0.9.0}}
---
schema: olm.bundle
package: widget-operator
name: widget-operator.v1.0.0
image: example.com/widget-bundle:1.0.0
properties:
- {type: olm.package, value: {packageName: widget-operator, version: 1.0.0}}
- {type: olm.csv.metadata, value: {displayName: Widget Operator}}
