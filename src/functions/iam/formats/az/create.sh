# shellcheck shell=bash
# [key=KEY] [tags=JSON] identity SUBSCRIPTION GROUP NAME [LOCATION]
# Looks up the identity that the next lines are about. With a location, creates it if it is missing.
# Its client ID is printed under KEY, or else under its name. It gains the tags, and keeps its others.
identity() {
  subscription=$1 group=$2 name=$3
  echo "identity $name" >&2
  local ids client_id arguments=(--subscription="$subscription" --resource-group="$group" --name="$name"
    --query "join(' ', [principalId, clientId])" --output tsv)
  # Creating one that exists would drop its tags.
  ids=$(if_found az identity show "${arguments[@]}")
  if [[ -z $ids && -z ${4:-} ]]; then
    echo "The identity $name is listed under 'existing', and is not in the resource group $group. Create it first." >&2
    exit 1
  elif [[ -z $ids ]]; then
    ids=$(az identity create "${arguments[@]}" --location="$4" ${tags:+--tags="$tags"})
  elif [[ -n $tags ]]; then
    local id=/subscriptions/$subscription/resourceGroups/$group/providers/Microsoft.ManagedIdentity/userAssignedIdentities/$name
    az rest --method patch --url="$id/providers/Microsoft.Resources/tags/default?api-version=2021-04-01" \
      --subscription="$subscription" --body="{\"operation\": \"Merge\", \"properties\": {\"tags\": $tags}}" --output none
  fi
  IFS=$' \r' read -r principal_id client_id <<<"$ids"
  client_ids+="${client_ids:+,}"$'\n'"  \"${key:-$name}\": \"$client_id\""
}

# credential NAME ISSUER SUBJECT AUDIENCE
credential() {
  echo "  credential $1" >&2
  az identity federated-credential create --subscription="$subscription" --resource-group="$group" \
    --identity-name="$name" --name="$1" --issuer="$2" --subject="$3" --audiences="$4" --output none
}

# grant GUID ROLE SUBSCRIPTION SCOPE
grant() {
  echo "  role $2 on $4" >&2
  az role assignment create --name="$1" --role="$2" --subscription="$3" --scope="$4" \
    --assignee-object-id="$principal_id" --assignee-principal-type ServicePrincipal --output none
}

# print_client_ids [MEMBER]: as JSON, with one more member if it is given.
# shellcheck disable=SC2120
print_client_ids() {
  printf '{"clientIds": {%s\n}%s}\n' "$client_ids" "${1:+, $1}"
}

client_ids=
key=
tags=
