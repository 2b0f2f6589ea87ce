# shellcheck shell=bash
# require_unused SUBSCRIPTION GROUP IDENTITY, with the client IDs of all clusters on stdin
# Stops if the identity's is among them.
require_unused() {
  local client_id
  client_id=$(if_found az identity show --subscription="$1" --resource-group="$2" --name="$3" \
    --query clientId --output tsv </dev/null)
  if [[ -z $client_id ]]; then
    echo "there is no identity $3 in the resource group $2" >&2
  elif grep -qixF -e "${client_id%$'\r'}"; then
    echo "Nothing was deleted: a cluster still has the client ID of $3." >&2
    echo "Import the new one with 'import-ids --replace', merge that, and print this script again." >&2
    exit 1
  fi
}
