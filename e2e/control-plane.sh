# shellcheck shell=bash
# Gives the suite that sources it an API server of its own, with the CRDs of CRDS if any, until the suite ends.
# The suite may first set `issuer`, and `signing_keys` to files of which the first signs.

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }
store=http://127.0.0.1:$(free_port) peers=http://127.0.0.1:$(free_port) port=$(free_port) token=$(openssl rand -hex 16)
openssl genrsa -out "$SCRATCH/signing.key" 2048 2>/dev/null
[[ -v signing_keys ]] || signing_keys=("$SCRATCH/signing.key")
: "${issuer:=https://localhost}"
echo "$token,admin,1,system:masters" > "$SCRATCH/tokens.csv"

etcd --data-dir "$SCRATCH/etcd" --listen-client-urls "$store" --advertise-client-urls "$store" \
  --listen-peer-urls "$peers" &> "$SCRATCH/etcd.log" &
etcd=$!

# start_api_server [FLAG...]
# shellcheck disable=SC2120 # A suite may restart it with flags.
start_api_server() {
  kube-apiserver --etcd-servers "$store" --bind-address 127.0.0.1 --secure-port "$port" --cert-dir "$SCRATCH/certs" \
    "${signing_keys[@]/#/--service-account-key-file=}" --service-account-signing-key-file "${signing_keys[0]}" \
    --service-account-issuer "$issuer" --service-account-jwks-uri "$issuer/openid/v1/jwks" \
    --token-auth-file "$SCRATCH/tokens.csv" \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none "$@" &> "$SCRATCH/server.log" &
  server=$!
}
start_api_server
# Nothing in them is kept, and a graceful stop takes seconds.
trap '{ kill -KILL $server $etcd; wait; } 2>/dev/null' EXIT

export KUBECONFIG=$SCRATCH/kubeconfig KUBECACHEDIR=$SCRATCH/cache
cat > "$KUBECONFIG" <<END
clusters: [{name: e2e, cluster: {server: "https://127.0.0.1:$port", certificate-authority: certs/apiserver.crt}}]
users: [{name: e2e, user: {token: "$token"}}]
contexts: [{name: e2e, context: {cluster: e2e, user: e2e}}]
current-context: e2e
END

wait_until_ready() {
  local attempts=0
  until kubectl get --raw /readyz &>/dev/null; do
    ((++attempts < 120)) || fail "the API server did not start: $(tail "$SCRATCH/server.log")"
    sleep 1
  done
}
wait_until_ready
if [[ -n $CRDS ]]; then
  kubectl create --filename "$CRDS" >/dev/null
  kubectl wait --for condition=Established --timeout 120s --filename "$CRDS" >/dev/null
fi
