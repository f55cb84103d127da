# The settings of the README's tour. In a project, this file is bundlesmith.yaml.
package: widget-operator
channels: [stable]
# OpenShift's community hub wants a range that goes with the base's minKubeVersion, 1.28.0.
openshiftVersions: v4.15
csv:
  containerImage: auto
  annotations:
    description: Keeps widgets at the right size.
    repository: https://example.com/widgets/source
    support: Example
patches:
- target: {kind: ClusterServiceVersion}
  patch: |
    spec:
      keywords: [widgets]
