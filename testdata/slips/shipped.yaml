# Valid objects for tests/real/cluster_slips to make slips in.
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: quiet}
