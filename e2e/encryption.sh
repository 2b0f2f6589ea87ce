# shellcheck shell=bash
# Proves the table of safe steps on real data. kube-apiserver runs with the encryption config that `wire` generates, and
# with a stand-in KMS plugin for each of its sidecars. Only the folder of the sockets is changed, from /opt.
source e2e/lib.sh
CRDS='' source e2e/control-plane.sh
plugin=$PWD/e2e/keys/plugin.py parts=$PWD/testdata/parts plugins=() written=()
trap '{ kill -KILL $server $etcd "${plugins[@]}"; wait; } 2>/dev/null' EXIT
cd "$SCRATCH" || exit
mkdir s

# revision NAME [active=VERSION] [backup=VERSION] [retired=VERSION] [release=VERSION]
# Writes the cluster alone into NAME/operator, with its kube-apiserver into NAME/wired, and what `wire` makes of that.
revision() {
  local active='' backup='' retired='' release=4.20.5 azure=.spec.secretEncryption.kms.azure edit
  local "${@:2}"
  edit=".spec.release.image = \"example.com/release:$release\" | $azure.activeKey.keyVersion = \"$active\""
  [[ -z $backup ]] || edit+=" | $azure.backupKey = $azure.activeKey | $azure.backupKey.keyVersion = \"$backup\""
  [[ -z $retired ]] || edit+=" | .metadata.annotations.\"hcp-identity.io/retired-keys\" = \"demo-etcd/etcd/$retired\""
  [[ -n $active ]] || edit+=' | del(.spec.secretEncryption)'
  mkdir -p "$1"/{operator,wired}
  yq "$edit" "$parts/managed-kms.yaml" | tee "$1/operator/cluster.yaml" > "$1/wired/cluster.yaml"
  cp "$parts"/{config,deployments}.yaml "$1/wired"
  hcp-identity render "$1/wired" 2>/dev/null > "$1/rendered.yaml"
  field Secret/kas-secret-encryption-config '.data."config.yaml" | @base64d' < "$1/rendered.yaml" > "$1/config.yaml"
}

# edited NAME FROM EXPRESSION: a revision with an encryption config that someone has edited by hand.
edited() {
  mkdir -p "$1/secret"
  cp "$2/rendered.yaml" "$1"
  yq "$3" "$2/config.yaml" > "$1/config.yaml"
  kubectl create secret generic kas-secret-encryption-config --namespace clusters-demo --from-file "$1/config.yaml" \
    --dry-run=client --output yaml > "$1/secret/secret.yaml"
}

# run NAME: restarts kube-apiserver and its sidecars as that revision has them.
run() {
  local arguments flags=()
  { kill -KILL "$server" "${plugins[@]}"; wait "$server" "${plugins[@]}"; } 2>/dev/null || true
  plugins=()
  rm -f s/*
  while read -r -a arguments; do
    kms-python -B "$plugin" "${arguments[@]/\/opt\//$SCRATCH/s/}" &
    plugins+=($!)
  done < <(field Deployment/kube-apiserver '.spec.template.spec.containers[] | select(.name == "azure-kms-provider-*").args | join(" ")' \
    < "$1/rendered.yaml" | grep .)
  if grep -q . "$1/config.yaml"; then
    sed "s|/opt/|$SCRATCH/s/|" "$1/config.yaml" > encryption.yaml
    flags=(--encryption-provider-config "$SCRATCH/encryption.yaml")
  fi
  start_api_server "${flags[@]}"
}

# gate STATUS FROM TO: both commands exit so, in each form that the two revisions have.
gate() {
  local form command status forms=0
  for form in operator wired secret; do
    [[ -d $2/$form && -d $3/$form ]] || continue
    ((++forms))
    for command in check 'diff --fail-on destructive'; do
      status=0
      # shellcheck disable=SC2086
      hcp-identity $command --previous "$2/$form" "$3/$form" &> gate.log || status=$?
      [[ $status == "$1" ]] || fail "$2 to $3, as $form: $command exits $status: $(cat gate.log)"
      [[ $1 == 0 ]] || grep -qE 'stranded-key|key that encrypts|not-compared' gate.log || fail "$2 to $3: $(cat gate.log)"
    done
  done
  ((forms > 0)) || fail "$2 and $3 have no form in common"
}

# The Secrets that were written, as NAME=VALUE.
read_back() { kubectl get secrets "${written[@]}" --ignore-not-found --output json | jq -r '.items[]? // . | .metadata.name + "=" + (.data.value | @base64d)'; }
# stored SECRET: the provider that etcd has it under.
stored() { etcdctl --endpoints "$store" get --print-value-only "/registry/secrets/default/$1" | grep -aoP '^k8s:enc:kms:v2:\K[\w-]+' || echo plain; }
write() {
  kubectl create secret generic "$1" --from-literal "value=secret-of-$1" >/dev/null
  written+=("$1")
}

# safe FROM TO: the gate passes it, all that was written is read back, and a new Secret is under the first provider.
safe() {
  gate 0 "$1" "$2"
  run "$2"
  wait_until_ready
  write "$2"
  same "$1 to $2 keeps every Secret" "$(for name in "${written[@]}"; do echo "$name=secret-of-$name"; done)" "$(read_back)"
  same "and writes with its active key" "$(yq '.resources[0].providers[0].kms.name' "$2/config.yaml")" "$(stored "$2")"
}

# eventually WHAT WORDS COMMAND...
eventually() {
  local attempts=0
  until [[ $("${@:3}" 2>&1) == *"$2"* ]]; do
    ((++attempts < 120)) || fail "$1: no '$2' in: $("${@:3}" 2>&1)"
    sleep 1
  done
  echo "ok: $1"
}

# loses FROM TO SECRET [ERROR]: the gate refuses it, and when it is applied all the same, the Secret cannot be read.
loses() {
  gate 1 "$1" "$2"
  run "$2"
  eventually "$1 to $2 is refused, and loses the Secret $3" "${4:-$UNREADABLE}" kubectl get secret "$3"
}
UNREADABLE='no matching prefix found'

revision off active=
revision on active=v1
revision added active=v1 backup=v2
revision midway active=v1 backup=v2 release=4.21.5
revision exchanged active=v2 backup=v1 release=4.21.5
revision renewed active=v2 backup=v3 retired=v1 release=4.21.5
revision retired active=v2 retired=v1 release=4.21.5
revision upgraded active=v2 retired=v1 release=4.22.3
revision unstaged active=v3 backup=v2 release=4.22.3
revision swapped active=v2 release=4.21.5
revision replaced active=v2 backup=v3 release=4.21.5
revision equal active=v1 backup=v1

eventually "the API server is up" default kubectl get namespace default
write off
same "without encryption a Secret is plain text" plain "$(stored off)"
safe off on
same "turning encryption on rewrites nothing" plain "$(stored off)"

loses on swapped on
loses on retired on
loses on off on 'tried to read encrypted data'
edited plain-first on '.resources[0].providers |= reverse'
edited no-identity on 'del(.resources[0].providers[-1])'
loses plain-first no-identity off

# `wire` serves equal keys once. The operator lists both.
gate 1 on equal
edited doubled on '.resources[0].providers |= [.[0]] + .'
gate 1 plain-first doubled
run doubled
eventually "equal keys are refused, and kube-apiserver does not start with them" "duplicate KMS provider name" cat server.log

safe on added
safe added midway
safe midway exchanged
loses exchanged swapped on
loses exchanged replaced on

run exchanged
wait_until_ready
kubectl get secrets,configmaps --all-namespaces --output json | kubectl replace --filename - >/dev/null
same "writing every object again moves it to the new key" "$(stored exchanged)" "$(for name in "${written[@]}"; do stored "$name"; done | sort -u)"
safe exchanged renewed
safe exchanged retired
safe retired upgraded
safe upgraded unstaged
run upgraded
eventually "without the first stage, a replica that has not rolled cannot read what is new" "$UNREADABLE" kubectl get secret unstaged
