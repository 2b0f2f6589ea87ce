# shellcheck shell=bash
# kpt cannot be installed here. `kustomize fn run` shares its function runner and its file writer.
source e2e/lib.sh
package=$SCRATCH/package
cp -r examples/kpt "$package"

# Runs each step of the Kptfile's pipeline, in its image and with its config.
render() {
  local image config step
  yq '.pipeline | (.mutators + .validators)[] | .image + " " + .configPath' "$package/Kptfile" |
    while read -r image config; do
      step=$(mktemp -d -p "$SCRATCH")
      yq ".metadata.annotations.\"config.kubernetes.io/function\" = \"container: {image: '$image'}\"" \
        "$package/$config" > "$step/config.yaml"
      kustomize fn run "$package" --fn-path "$step" < /dev/null || exit
    done
}
checksums() { (cd "$package" && find . -type f | sort | xargs sha256sum); }
objects() { find "$package" -name '*.yaml' -print0 | xargs -0 yq 'select(.apiVersion != "hcp-identity.io/v1")' | canonical; }
credentials=$package/generated/clusters-demo/secret_azure-ingress-credentials.yaml

render
same "in place gives what render gives" "$(hcp-identity render examples/kpt 2>/dev/null | canonical)" "$(objects)"
same "a generated object has its own file" azure-ingress-credentials "$(yq .metadata.name "$credentials")"
same "comments stay" "$(grep -o '# .*' examples/kpt/ingress-operator.yaml)" "$(grep -o '# .*' "$package/ingress-operator.yaml")"
first=$(checksums)
render
same "a second run changes no file" "$first" "$(checksums)"

yq --inplace '.spec.capabilities.disabled = ["Ingress", "Console"]' "$package/cluster.yaml"
render
[[ ! -e $credentials ]] || fail "a stale file was left"
same "pruning restores the Deployment" "$(cat examples/kpt/ingress-operator.yaml)" "$(cat "$package/ingress-operator.yaml")"

yq --inplace '.spec.platform.azure.tenantID = "wrong"' "$package/cluster.yaml"
before=$(checksums)
refuses "an error fails the run" 'error[cluster/invalid-field]' render
same "and writes no file" "$before" "$(checksums)"

cp -r examples/kpt "$SCRATCH/eval"
kustomize fn run "$SCRATCH/eval" --enable-exec --exec-path hcp-identity -- images.tokenMinter=minter:1 nativeSidecars=false
same "key=value" minter:1 "$(yq '.spec.template.spec.containers[1].image' "$SCRATCH/eval/ingress-operator.yaml")"
