# shellcheck shell=bash
# Each dump comes with a receipt of what was asked for, so that an empty list tells `verify` that nothing exists.
receipt() {
  printf '{"hcp-identity.io/collected": {%s}}\n' "$1"
}

# save FILE RECEIPT AZ_ARGUMENT...
save() {
  local output
  if ! output=$(az "${@:3}" --output json --only-show-errors </dev/null); then
    failed az "${@:3}"
    return
  fi
  {
    if [[ -n $2 ]]; then receipt "$2"; fi
    printf '%s\n' "$output"
  } >>"azure/$1.json"
}

# On Windows, az ends a line with a carriage return.
current_subscription() {
  az account show --query id --output tsv --only-show-errors </dev/null | tr -d '\r'
}

# identities SUBSCRIPTION WANTED...: all of them, and the credentials of those that are wanted, by ID or name.
identities() {
  local rows name group id
  save identities "\"list\": \"identities\", \"scope\": \"/subscriptions/$1\"" identity list --subscription "$1"
  (($# > 1)) || return 0
  if ! rows=$(az identity list --subscription "$1" --output tsv --only-show-errors \
    --query '[].[name, resourceGroup, id, clientId, principalId]' </dev/null); then
    failed "the federated credentials in $1"
    return
  fi
  while IFS=$'\t' read -r name group id _; do
    save credentials "\"list\": \"credentials\", \"scope\": \"$id\"" identity federated-credential list \
      --identity-name "$name" --resource-group "$group" --subscription "$1"
  done < <(grep -i -w -F -f <(printf '%s\n' "${@:2}") <<<"$rows")
}

# grants SUBSCRIPTION: the role assignments in it and above it, and what each role allows.
grants() {
  save assignments "\"list\": \"grants\", \"scope\": \"/subscriptions/$1\"" role assignment list \
    --all --fill-principal-name false --subscription "$1"
  save assignments '' role assignment list \
    --scope "/subscriptions/$1" --include-inherited --fill-principal-name false --subscription "$1"
  save roles '' role definition list --subscription "$1"
}

# vault NAME SUBSCRIPTION: its settings, and none of its keys or secrets.
vault() {
  save vaults '' keyvault show --name "$1" --subscription "$2"
}

# subnet ID: for its route table and NAT gateway.
subnet() {
  save subnets '' network vnet subnet show --ids "$1"
}

# document ISSUER URL: without signing in, as Entra ID fetches it.
document() {
  local reply status
  reply=$(curl --silent --show-error --location --globoff --proto =https --max-time 30 \
    --write-out '\n%{http_code}' --url "$2" </dev/null) || return
  status=${reply##*$'\n'}
  if [[ $status == 200 ]]; then
    printf '%s\n' "${reply%$'\n'*}"
  else
    receipt "\"issuer\": \"$1\", \"url\": \"$2\", \"status\": $status"
  fi
}

# issuer NUMBER URL: its discovery document, and the keys that this points to.
issuer() {
  local file=azure/issuer-$1.json keys
  receipt "\"issuer\": \"$2\"" >"$file"
  document "$2" "${2%/}/.well-known/openid-configuration" >>"$file" || failed "the discovery document of $2"
  keys=$(sed -n -e 's|\\/|/|g' -e 's|.*"jwks_uri" *: *"\(https://[^"\\]*\)".*|\1|p' "$file")
  if [[ -n $keys ]]; then
    document "$2" "$keys" >>"$file" || failed "the keys of $2"
  fi
}
