# Whether the server renews its certificate and keeps the webhook's caBundle in step.
rotateCerts: true
runAsUser: 1000
