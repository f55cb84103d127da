version: 1
channels: [stable]
csv:
  containerImage: auto
  minKubeVersion: 1.28.0
