apiVersion: v2
name: widget-works
version: 0.1.0
description: Keeps widgets in shape
keywords: [widgets, 2030]
home: https://widget.example.com
sources: [https://example.com/source]
icon: data:image/svg+xml;base64,PHN2Zy8+
kubeVersion: ">= v1.29.0-0"
maintainers:
- {name: widget-team, email: team@example.com, url: https://example.com/team}
annotations:
  artifacthub.io/category: storage
  artifacthub.io/operatorCapabilities: seamless upgrades
  artifacthub.io/links: |
    - {name: Code, url: https://example.com/source}
  artifacthub.io/maintainers: |
    - {name: Widget Team, email: team@example.com}
  artifacthub.io/crds: |
    - {name: gears.example.com, version: v1, kind: Gear, displayName: Cog}
  artifacthub.io/crdsExamples: |
    - {apiVersion: example.com/v1, kind: Gear, metadata: {name: from-chart}, teeth: 12}
