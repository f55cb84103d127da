apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: widget-operator.v0.0.0
  namespace: placeholder
  annotations:
    capabilities: Basic Install
    categories: Developer Tools
spec:
  displayName: Widget Operator
  description: Keeps widgets at the size that their owners ask for.
  minKubeVersion: 1.28.0
  provider: {name: Example}
  maintainers: [{name: Widget team, email: widgets@example.com}]
  links: [{name: Home, url: "https://example.com/widgets"}]
  icon: [{base64data: PHN2Zy8+, mediatype: image/svg+xml}]
  installModes:
  - {type: OwnNamespace, supported: false}
  - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
    - {name: widgets.example.com, kind: Widget, version: v1, displayName: Widget, description: A widget.}
    - {name: widgets.example.com, kind: Widget, version: v1beta1, displayName: Widget, description: An older widget.}
