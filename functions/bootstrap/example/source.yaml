# An unsigned token that opens nothing. A real one never belongs in Git.
apiVersion: v1
kind: Secret
metadata:
  name: node-bootstrapper-token
  namespace: openshift-machine-config-operator
  annotations:
    config.kubernetes.io/local-config: "true"
stringData:
  token: eyJhbGciOiJub25lIn0.eyJzdWIiOiJzeXN0ZW06c2VydmljZWFjY291bnQ6b3BlbnNoaWZ0LW1hY2hpbmUtY29uZmlnLW9wZXJhdG9yOm5vZGUtYm9vdHN0cmFwcGVyIn0.unsigned
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIBgjCCASegAwIBAgIUBGXxydM5B78uRLPiM7l8YmLFcu4wCgYIKoZIzj0EAwIw
    FTETMBEGA1UEAwwKZXhhbXBsZS1jYTAgFw0yNjEyMjUwNzIyMjJaGA8yMTI2MTIw
    MTA3MjIyMlowFTETMBEGA1UEAwwKZXhhbXBsZS1jYTBZMBMGByqGSM49AgEGCCqG
    SM49AwEHA0IABLVkzWbuv+oI45cKwdZzjNQ9Gwtl+hXV9xnkEngUNhwmCBY12fz0
    VcAntbMSMz2gISDljo0pxX3D0+zSIzLqlw+jUzBRMB0GA1UdDgQWBBS/U01GI+sI
    aK5XPe1ZB3rnH0O88TAfBgNVHSMEGDAWgBS/U01GI+sIaK5XPe1ZB3rnH0O88TAP
    BgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0kAMEYCIQCCzkzJzzRJar+O3D6z
    1K3tTO6mchZNTfcT/HkWCUfJ9wIhAJxexKr8F0FP8HAt5b/LmrwF3nQggYWeGDRZ
    q036c/XV
    -----END CERTIFICATE-----
