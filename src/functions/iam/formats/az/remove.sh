# shellcheck shell=bash
# first_unknown QUERY SUBSCRIPTION GROUP IDENTITY VALUE...
# Asks QUERY of each credential of the identity, and prints the first answer that is none of the VALUEs.
first_unknown() {
  local found value
  found=$(if_found az identity federated-credential list --subscription="$2" --resource-group="$3" \
    --identity-name="$4" --query "[].$1" --output tsv) || return
  while IFS=$'\r' read -r value; do
    if [[ -n $value && " ${*:5} " != *" $value "* ]]; then
      echo "$value"
      return
    fi
  done <<<"$found"
}

# require_only SUBSCRIPTION GROUP IDENTITY CREDENTIAL=ISSUER...
# Stops if the identity has any other credential: then someone else signs in as it.
require_only() {
  local other
  other=$(first_unknown "join('=', [name, issuer])" "$@")
  if [[ -n $other ]]; then
    echo "Nothing was deleted: the identity $3 has the federated credential ${other%%=*} for ${other#*=}," >&2
    echo "which is not this cluster's. Delete that credential, or keep the identity by listing it under 'existing'." >&2
    exit 1
  fi
}

# grants_of SUBSCRIPTION GROUP IDENTITY [ISSUER...]
# Looks up the identity whose role assignments the next lines delete. One that stays comes with the issuers known to
# use it. If it trusts another, that one may need the same roles.
grants_of() {
  name=$3 other_issuer=
  principal_id=$(if_found az identity show --subscription="$1" --resource-group="$2" --name="$3" \
    --query principalId --output tsv)
  if (($# > 3)); then
    other_issuer=$(first_unknown issuer "$@")
  fi
}

# delete_grant GUID SUBSCRIPTION SCOPE
delete_grant() {
  local holder
  holder=$(if_found az role assignment list --subscription="$2" --scope="$3" --fill-principal-name false \
    --fill-role-definition-name false --query "[?name=='$1'].principalId" --output tsv)
  if [[ -z $holder ]]; then
    return
  elif [[ $holder != "$principal_id" ]]; then
    echo "keeping the assignment $1 on $3: it is for the principal $holder, which is not $name" >&2
  elif [[ -n $other_issuer ]]; then
    echo "keeping the assignment $1 on $3: $name also trusts $other_issuer" >&2
  else
    echo "deleting the assignment $1 on $3" >&2
    az role assignment delete --subscription="$2" --ids="$3/providers/Microsoft.Authorization/roleAssignments/$1"
  fi
}

# delete_other_assignments SUBSCRIPTION GROUP IDENTITY SUBSCRIPTION...
# Azure keeps a role assignment when its identity is deleted, so those that others made in these subscriptions go too.
delete_other_assignments() {
  local principal subscription found id
  principal=$(if_found az identity show --subscription="$1" --resource-group="$2" --name="$3" \
    --query principalId --output tsv)
  principal=${principal%$'\r'}
  # az takes an empty principal for no filter.
  [[ -n $principal ]] || return 0
  for subscription in "${@:4}"; do
    found=$(az role assignment list --subscription="$subscription" --all --assignee-object-id="$principal" \
      --fill-principal-name false --fill-role-definition-name false --query "[?principalId=='$principal'].id" --output tsv)
    while IFS=$'\r' read -r id; do
      [[ -n $id ]] || continue
      echo "deleting $id, which someone else made for $3" >&2
      az role assignment delete --subscription="$subscription" --ids="$id" </dev/null ||
        echo "could not delete $id: ask the owner of its scope to" >&2
    done <<<"$found"
  done
}

# delete_credential SUBSCRIPTION GROUP IDENTITY NAME ISSUER
# A cluster of the same name elsewhere has a credential of the same name, but not of the same issuer.
delete_credential() {
  local issuer arguments=(--subscription="$1" --resource-group="$2" --identity-name="$3" --name="$4")
  issuer=$(if_found az identity federated-credential show "${arguments[@]}" --query issuer --output tsv)
  if [[ ${issuer%$'\r'} == "$5" ]]; then
    echo "deleting the federated credential $4" >&2
    az identity federated-credential delete "${arguments[@]}" --yes
  elif [[ -n $issuer ]]; then
    echo "keeping the federated credential $4: it trusts $issuer" >&2
  fi
}

# delete_identity SUBSCRIPTION GROUP NAME
delete_identity() {
  echo "deleting the identity $3" >&2
  if_found az identity delete --subscription="$1" --resource-group="$2" --name="$3"
}
