#!/usr/bin/env bash
# Process 1 of the node's namespaces. When it ends, the whole cluster ends.
. "$(dirname "$0")/lib.sh"
. "$NODE/cgroups.sh"
[ $$ = 1 ] || die "start this with hack/cluster up: anywhere else it would change the host"
cd "$RUN"
export KUBECONFIG=$RUN/kubeconfig
echo node >/proc/sys/kernel/hostname

# kubelet needs shared mounts. unshare has made them private first, so none reaches the host.
mount --make-rshared /
# kubelet, containerd and CNI write to fixed paths under these three.
mount -t tmpfs tmpfs /run
for dir in lib log; do mkdir -p "var/$dir" && mount --bind "var/$dir" "/var/$dir"; done
mount_cgroups
# kubelet insists on setting these, and they have no namespace: give it copies to write to.
for key in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops,keys/root_max{keys,bytes}}; do
  cat "/proc/sys/$key" >"/run/${key##*/}"
  mount --bind "/run/${key##*/}" "/proc/sys/$key"
done

# Both ends stay here. The default route leads nowhere, but Service addresses need some route.
ip link add eth0 type veth peer name deadend
ip address add "$NODE_IP/24" dev eth0
for link in lo eth0 deadend; do ip link set "$link" up; done
ip route add default via 10.99.0.2

# Commands on the node resolve names as pods do. With systemd-resolved the file is a link into /run.
printf 'nameserver %s\nsearch svc.cluster.local\n' "$NODE_IP" >resolv.conf
resolver=$(realpath -m /etc/resolv.conf)
case $resolver in /run/*) install -D /dev/null "$resolver" ;; esac
mount --bind resolv.conf "$resolver"

mkdir bin
ln -s "$(command -v kubectl)" "$(command -v mc)" bin/
. "$NODE/configure.sh"

start() { "$@" >"log/${1##*/}.log" 2>&1 & }
# supervise starts a program again when it has been killed, once there is no file NAME.held. The chaos
# suite takes the control plane down that way.
supervise() {
  while :; do
    while [ -e "$1.held" ]; do sleep 0.1; done
    "$@" &
    echo $! >"$1.pid"
    wait $! || sleep 0.1
  done >"log/$1.log" 2>&1 &
}
start containerd --config containerd.toml
# The data is thrown away. Without the notices, clients are slow to watch an API server that has restarted.
supervise etcd --data-dir /var/lib/etcd --unsafe-no-fsync --experimental-watch-progress-notify-interval 5s
MINIO_ROOT_USER=$S3_USER MINIO_ROOT_PASSWORD=$S3_PASSWORD MINIO_BROWSER=off MINIO_UPDATE=off \
  start minio server --address "${S3_URL#http://}" /var/lib/minio
start "$REGISTRY_PROGRAM" "$REGISTRY" /var/lib/registry
# The requestheader and proxy-client flags let aggregated APIs, such as metrics, work.
# OwnerReferencesPermissionEnforcement is on in strict clusters, so Salver's role must satisfy it.
supervise kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$NODE_IP" \
  --service-cluster-ip-range 10.96.0.0/16 --tls-cert-file cert.pem --tls-private-key-file key.pem \
  --token-auth-file tokens.csv --authorization-mode RBAC \
  --enable-admission-plugins OwnerReferencesPermissionEnforcement \
  --service-account-issuer https://kubernetes.default.svc \
  --service-account-key-file key.pem --service-account-signing-key-file key.pem \
  --kubelet-preferred-address-types InternalIP \
  --kubelet-client-certificate cert.pem --kubelet-client-key key.pem \
  --requestheader-client-ca-file cert.pem --requestheader-username-headers X-Remote-User \
  --requestheader-group-headers X-Remote-Group \
  --proxy-client-cert-file cert.pem --proxy-client-key-file key.pem
retry 30 ctr version
retry 90 kubectl get --raw /readyz
supervise kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --root-ca-file cert.pem \
  --service-account-private-key-file key.pem --flex-volume-plugin-dir /var/lib/volume-plugins
start kube-scheduler --kubeconfig kubeconfig --leader-elect=false
# The conntrack table's size belongs to the host. Masquerading spares it the br_netfilter module.
start kube-proxy --kubeconfig kubeconfig --proxy-mode iptables --conntrack-max-per-core 0 \
  --masquerade-all --oom-score-adj 0
start kubelet --kubeconfig kubeconfig --config kubelet.yaml --node-ip "$NODE_IP"
start coredns -conf Corefile
touch started
wait
