# Whether the server renews its certificate and keeps the webhook's caBundle in step.
rotateCerts: true
runAsUser: 1000
# How the webhook skips its own server's pods: by their `namespace`, or by their `label`.
skipServerBy: namespace
