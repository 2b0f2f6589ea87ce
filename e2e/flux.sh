# shellcheck shell=bash
source e2e/lib.sh
source e2e/github.sh

cp -r examples/flux "$SCRATCH"
cd "$SCRATCH/flux" || exit
workflow=.github/workflows/clusters.yaml
mkdir -p .github/workflows && mv workflow.yaml $workflow
echo $'/rendered\n*.tgz' > .gitignore
git init --quiet && git remote add origin . && commit first

same "the gate comes before the render and the push" 'base gate render push' \
  "$(yq '[.jobs.clusters.steps[] | select(.name or .uses == "*/hcp-identity@*") | .name // "gate"] | join(" ")' $workflow)"
gate() {
  : > "$GITHUB_OUTPUT"
  step $workflow base
  action review "$(inputs_in $workflow | sed "s/\${{ steps.base.outputs.revision }}/$(sed 's/^revision=//' "$GITHUB_OUTPUT")/")"
}

export BEFORE=0000000000000000000000000000000000000000
gate >/dev/null || fail "a first push"
step $workflow render 2>/dev/null
step $workflow tag 2>/dev/null
built=$(flux build kustomization clusters --path rendered --kustomization-file sync.yaml --dry-run)
# Flux adds labels that name the owner.
same "flux builds what was rendered" "$(hcp-identity render clusters 2>/dev/null | canonical)" \
  "$(canonical 'del(.metadata.labels)' <<< "$built")"

flux build artifact --path rendered --output first.tgz 2>/dev/null
step $workflow render 2>/dev/null
flux build artifact --path rendered --output second.tgz 2>/dev/null
same "a second render gives the same artifact" "$(sha256sum < first.tgz)" "$(sha256sum < second.tgz)"

yq --inplace '.spec.secretEncryption.kms.azure.activeKey.keyVersion = "v2"' clusters/cluster.yaml
BEFORE=$(git rev-parse HEAD) && commit change
refuses "the gate stops a swapped key" 'title=kms/stranded-key' gate
BEFORE=$(git rev-parse HEAD) && commit change
refuses "and the push after it" 'title=kms/stranded-key' gate
refuses "so does render, where its earlier output is kept" 'error[kms/stranded-key]' step $workflow render

git checkout --quiet published -- clusters
yq --inplace '.metadata.name = "other" | .spec.infraID = "other-1"' clusters/cluster.yaml && commit replacement
refuses "the gate stops the removal of a cluster" 'title=cluster/removed' gate
