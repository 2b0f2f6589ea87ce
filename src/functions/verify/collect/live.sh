# shellcheck shell=bash
# cluster NAME ENTRY...: starts the file of one cluster, which only its owner can read.
# Of its Secrets, only these entries are saved. No private key is among them.
# shellcheck disable=SC2016 # The variables are the template's.
cluster() {
  live_file=live/$1.yaml
  rm -f "$live_file"
  (umask 077 && : >"$live_file")
  secret_template='{{define "secret"}}---
apiVersion: v1
kind: Secret
metadata:
  namespace: "{{.metadata.namespace}}"
  name: "{{.metadata.name}}"
  resourceVersion: "{{.metadata.resourceVersion}}"
data:{{range $key, $value := .data}}{{if eq $key'$(printf ' "%s"' "${@:2}")'}}
  {{$key}}: "{{$value}}"{{end}}{{end}}
{{end}}{{if eq .kind "Secret"}}{{template "secret" .}}{{else}}{{range .items}}{{template "secret" .}}{{end}}{{end}}'
}

# objects NAMESPACE KIND RESOURCE NAME...: from kubectl's current context, with a record of what was asked for.
objects() {
  local output format=yaml
  if [[ $2 == Secret ]]; then format=go-template=$secret_template; fi
  if ! output=$(kubectl --namespace "$1" get "$3" "${@:4}" --ignore-not-found --output "$format" </dev/null); then
    failed "$3 in $1"
    return
  fi
  {
    printf -- '---\n%s\n---\n' "$output"
    printf 'apiVersion: hcp-identity.io/v1\nkind: LiveQuery\nmetadata: {namespace: "%s", name: "%s"}\nnames:\n' "$1" "$2"
    printf -- '- "%s"\n' "${@:4}"
  } >>"$live_file"
}

# They only decide a note, so the dump is complete without the right to list them.
admission_policies() {
  local file=live/_admission-policies.yaml kinds=validatingadmissionpolicies,validatingadmissionpolicybindings
  rm -f "$file"
  if ! (umask 077 && kubectl get "$kinds" --output yaml </dev/null >"$file"); then
    echo "the admission policies are left out" >&2
    rm -f "$file"
  fi
}
