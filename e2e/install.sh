# shellcheck shell=bash
# Installs as a user would, outside the checkout. The git route installs the last commit.
# It builds without optimisation, since `e2e/run` has made the optimised build already.
source e2e/lib.sh
repository=$PWD

# The README's first `kustomize build`, and then the lines of its output that the README shows.
mapfile -t example < <(awk '/^\$ .*kustomize build/ { found = 1 } found && /^```/ { exit } found' README.md)
((${#example[@]} > 1)) || fail "the README shows no kustomize build with its output"
command=${example[0]#'$ '}
expected=$(bash -o pipefail -c "$command")
export CARGO_TARGET_DIR=$repository/target/install

cargo package --quiet --locked --allow-dirty --no-verify
tar -xzf "$CARGO_TARGET_DIR/package/$(hcp-identity --version | tr ' ' -).crate" -C "$SCRATCH"
git clone --quiet --bare . "$SCRATCH/repository.git"
cp -r examples functions "$SCRATCH"
cd "$SCRATCH" || exit

# runs_the_example ROOT: with the binary that was installed there.
runs_the_example() {
  [[ -x $1/bin/hcp-identity ]] || fail "$1 has no binary"
  PATH=$PWD/$1/bin:$PATH shows "$command" "${example[@]:1}"
  same "the README's first example, installed $1" "$expected" "$(PATH=$PWD/$1/bin:$PATH bash -o pipefail -c "$command")"
}

cargo install --quiet --locked --debug --root from-archive --path hcp-identity-*/
runs_the_example from-archive
cargo install --quiet --locked --debug --root from-git --git "file://$SCRATCH/repository.git" hcp-identity
runs_the_example from-git

# shellcheck source=/dev/null
source <(from-git/bin/hcp-identity completions bash)
COMP_WORDS=(hcp-identity check --previous-) COMP_CWORD=2
completer=$(complete -p hcp-identity | sed -E 's/.*-F ([^ ]+).*/\1/')
"$completer" hcp-identity --previous- check
same "bash completes a flag" --previous-ref "${COMPREPLY[*]}"
