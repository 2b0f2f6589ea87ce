# shellcheck shell=bash
# The formats and recipes for GitLab CI, Azure Pipelines and JUnit, and the hook under pre-commit.
source e2e/lib.sh
repository=$PWD
tools=$(dirname "$(command -v check-jsonschema)")/../pipelines
check-jsonschema --builtin-schema vendor.gitlab-ci examples/gitlab/.gitlab-ci.yml
check-jsonschema --builtin-schema vendor.azure-pipelines --regex-variant nonunicode --data-transform azure-pipelines \
  examples/azure-pipelines/azure-pipelines.yml

export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.com
cp -r examples/fleet "$SCRATCH"
cd "$SCRATCH/fleet" || exit
git init --quiet

# An error, a warning and a note, with each character that one of the formats has to escape.
file='a;b]%0A <&> "ü".yaml'
{
  cat "$repository/testdata/parts/broken.yaml"
  echo ---
  sed '/serviceAccountSigningKey/d; s/demo/other/g; s/c11e/c22e/g' "$repository/testdata/parts/workload.yaml"
  printf '%s\n' '--- {apiVersion: v1, kind: ServiceAccount, metadata: {name: "]]>%0A\n\x01\uFFFF##vso[task.complete]"}}'
} > "$file"
findings() { hcp-identity check --format "$1" "${2:-$file}" || (($? == 1)); }
# expected FILTER: applied to each finding, as JSON has it.
expected() { findings json | jq --raw-output ".results[] | $1"; }
same "the input has each severity" $'error\ninfo\nwarning' "$(expected .severity | sort -u)"

findings junit > "$SCRATCH/findings.xml"
findings junit clusters/none.yaml > /dev/null 2>&1 && fail "a missing file gives a report"
echo '{apiVersion: v1, kind: Namespace, metadata: {name: a}}' | findings junit - > "$SCRATCH/clean.xml"
validate() { "$tools/bin/xmlschema-validate" --schema "$tools/junit.xsd" "$@"; }
validate "$SCRATCH"/{findings,clean}.xml
sed 's/ tests="[0-9]*"//' "$SCRATCH/clean.xml" > "$SCRATCH/wrong.xml"
refuses "JUnit's schema refuses a wrong report" 'not valid' validate "$SCRATCH/wrong.xml"
same "JUnit has a failed test for each error" "$(expected 'select(.severity == "error") | .tags.rule')" \
  "$(yq --input-format xml --output-format yaml '.testsuites.testsuite.testcase[] | select(.failure) | ."+@classname"' "$SCRATCH/findings.xml")"

# The fields that GitLab's documentation requires of a code quality report.
same "GitLab has each finding at its place" "$(expected '[.tags.rule, .file.path, (.tags.line | tonumber)] | tojson')" \
  "$(findings gitlab | jq --compact-output '.[] | select((.description | type) == "string" and (.fingerprint | type) == "string"
    and (.severity | IN("info", "minor", "major", "critical", "blocker"))) | [.check_name, .location.path, .location.lines.begin]')"
same "and a fingerprint of its own" true "$(findings gitlab | jq 'length == (map(.fingerprint) | unique | length)')"

# Microsoft's own reader of logging commands. The agent gives it each line from its first `##vso[` on.
commands() {
  "$tools/../sarif/bin/node" -e '
    const { commandFromString } = require(process.argv[1]);
    for (const [line] of require("fs").readFileSync(0, "utf8").matchAll(/##vso\[.*/g)) console.log(JSON.stringify(commandFromString(line)));
  ' "$tools/taskcommand.js"
}
same "Azure Pipelines has an issue for each error and warning, and no other command" \
  "$(expected 'select(.severity != "info") | ["task.logissue", .severity, .tags.rule, .file.path, .tags.line] | tojson')" \
  "$(findings azure | commands | jq --compact-output '[.command, (.properties | .type, .code, .sourcepath, .linenumber)]')"
rm "$file"

# The hook as it is published, but with the binary under test in place of one that pre-commit would compile.
export PRE_COMMIT_HOME=$SCRATCH/pre-commit
"$tools/bin/pre-commit" validate-manifest "$repository/.pre-commit-hooks.yaml"
yq '{"repos": [{"repo": "local", "hooks": map(.language = "system")}]}' "$repository/.pre-commit-hooks.yaml" > .pre-commit-config.yaml
"$tools/bin/pre-commit" install >/dev/null
cp "$repository/testdata/parts/broken.yaml" . && git add --all
refuses "the hook checks a first commit" 'federation/issuer-unreachable' git commit --message first
git rm --quiet --force broken.yaml
git commit --quiet --message first 2> "$SCRATCH/hook.log" || fail "a sound first commit: $(cat "$SCRATCH/hook.log")"
git rm --quiet -r clusters/dev
refuses "the hook stops a commit that only deletes" 'cluster/removed' git commit --message removal
git reset --quiet --hard
yq --inplace 'del(.spec.secretEncryption)' clusters/prod/cluster.yaml
refuses "and one that loses a key" 'kms/stranded-key' git commit --all --message 'lose a key'
git reset --quiet --hard
"$tools/bin/pre-commit" uninstall >/dev/null

export AGENT_TEMPDIRECTORY=$SCRATCH CI_MERGE_REQUEST_DIFF_BASE_SHA
CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD)
gitlab() { bash -e -c "$(yq --exit-status ".review.$1[]" "$repository/examples/gitlab/.gitlab-ci.yml")"; }
azure() { bash -c "$(yq --exit-status ".steps[] | select(.displayName == \"$1\") | .bash" "$repository/examples/azure-pipelines/azure-pipelines.yml")"; }
echo '# A comment.' >> base/cluster.yaml && git commit --quiet --all --message comment
{ gitlab script && azure check; } >/dev/null || fail "both recipes pass a comment"
git rm --quiet -r clusters/dev && git commit --quiet --message removal
refuses "GitLab's recipe stops a removal" 'cluster/removed' gitlab script
gitlab after_script || (($? == 1))
same "and reports it" cluster/removed "$(jq --raw-output '.[] | select(.severity == "critical") | .check_name' findings.json)"
refuses "so does that for Azure Pipelines" 'code=cluster/removed' azure check
same "and it shows the diff" 1 "$(grep -c 'the cluster is removed' "$(azure diff | commands | jq --raw-output .message)")"
