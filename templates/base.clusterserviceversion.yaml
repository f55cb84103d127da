# The base of an operator that has none. Every value that is filled in is a quoted YAML string.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: '[]'
    capabilities: Basic Install
  name: {{ name }}
  namespace: placeholder
spec:
  description: {{ description }}
  displayName: {{ title }}
  icon:
  - base64data: ""
    mediatype: ""
  installModes:
  - {type: OwnNamespace, supported: false}
  - {type: SingleNamespace, supported: false}
  - {type: MultiNamespace, supported: false}
  - {type: AllNamespaces, supported: true}
  keywords:
  - {{ package }}
  links:
  - name: {{ title }}
    url: {{ url }}
  maintainers:
  - email: your@email.com
    name: Maintainer Name
  maturity: alpha
  provider:
    name: Provider Name
    url: https://your.domain
