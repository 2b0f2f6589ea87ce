a sidecar and its endpoint:
  sound: [api-server]
a sidecar on another socket:
  sound: [api-server]
  edit: {"addr=unix:///opt/active": "addr=unix:///opt/aws"}
  finds: [error kms/socket no sidecar listens]
a sidecar on the default socket:
  sound: [api-server]
  edit: {' "--listen-addr=unix:///opt/active.socket",': "", opt/active.socket: opt/azurekms.socket}
a sidecar that does not share its socket:
  sound: [api-server]
  edit: {"[{mountPath: /opt, name: sockets}]": "[]"}
  finds: [error kms/socket on no volume]
a sidecar that mounts the socket elsewhere:
  sound: [api-server]
  edit: {"addr=unix:///opt/": "addr=unix:///run/", "{mountPath: /opt,": "{mountPath: /run,"}
a sidecar whose socket is yet to be filled in:
  sound: [api-server]
  edit: {"addr=unix:///opt/active.socket": "addr=${SOCKET}"}
two sidecars that leave their metrics port at its default:
  sound: [api-server]
  edit: {"  volumes:": "  - {name: old, image: kms, args: [--keyvault-name=etcd, --healthz-port=8788], volumeMounts: [{name: sockets, mountPath: /opt}]}\n  volumes:"}
  finds: [error kms/socket 8095]
a sidecar whose metrics are on the health port of another:
  sound: [api-server]
  edit: {"  volumes:": "  - {name: old, image: kms, args: [--keyvault-name=etcd, --healthz-port=8788, --metrics-addr=8787], volumeMounts: [{name: sockets, mountPath: /opt}]}\n  volumes:"}
  finds: [error kms/socket 8787]
an encryption config without a KMS provider:
  sound: [api-server]
  edit: {'{kms: {apiVersion: v2, name: azure, endpoint: "unix:///opt/active.socket"}}': "{identity: {}}"}

# kms/stranded-key
an encryption config that is removed:
  sound: [api-server]
  after: true
  edit: {"{name: kas-secret-encryption-config,": "{name: unused,"}
  finds: [error kms/stranded-key removed with this Secret]
an encryption config that could not be read before:
  sound: [api-server]
  before: {"    kind: EncryptionConfiguration\n": "    [\n"}
  finds: [error kms/stranded-key were not compared]
an encryption config that stays unreadable:
  sound: [api-server]
  before: &unreadable {"    kind: EncryptionConfiguration\n": "    [\n"}
  edit: *unreadable
