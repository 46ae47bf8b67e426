# shellcheck shell=bash
# Writes the configuration of the node's programs into the current folder.

# One self-signed certificate and one admin token serve every component: for tests only.
openssl req -x509 -newkey rsa:2048 -nodes -days 365 -keyout key.pem -out cert.pem -subj /CN=cluster \
  -addext "subjectAltName=IP:$NODE_IP,IP:10.96.0.1,DNS:kubernetes.default.svc"
token=$(openssl rand -hex 16)
echo "$token,admin,admin,system:masters" >tokens.csv
cat >kubeconfig <<END
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: admin}}]
clusters: [{name: test, cluster: {server: "https://$NODE_IP:6443", certificate-authority: cert.pem}}]
users: [{name: admin, user: {token: "$token"}}]
END

mkdir cni
cat >cni/bridge.conflist <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "isDefaultGateway": true,
 "hairpinMode": true, "ipam": {"type": "host-local", "subnet": "10.244.0.0/24"}}]}
END

cat >containerd.toml <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"] # it would create a directory on the host
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "dev.local/pause:local"
restrict_oom_score_adj = true     # lowering the score needs CAP_SYS_RESOURCE
disable_apparmor = true           # profiles would be loaded into the host's kernel
disable_hugetlb_controller = true # that controller may not be mounted
cni = { bin_dir = "$NODE_ENV/lib/cni", conf_dir = "$RUN/cni" }
registry.mirrors."$REGISTRY".endpoint = ["http://$REGISTRY"]
END

cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: cgroupfs # there is no systemd
failSwapOn: false
oomScoreAdj: 0 # the defaults of these two need CAP_SYS_RESOURCE
maxOpenFiles: $(ulimit -Hn)
imageGCHighThresholdPercent: 100 # a collected image could not be pulled again
evictionHard: {memory.available: 100Mi} # no disk thresholds, for the same reason
resolvConf: "" # the host's resolver is out of reach
clusterDNS: [$NODE_IP]
clusterDomain: cluster.local
volumePluginDir: /var/lib/volume-plugins # the default is a directory on the host
tlsCertFile: cert.pem
tlsPrivateKeyFile: key.pem
authentication: {x509: {clientCAFile: cert.pem}}
authorization: {mode: AlwaysAllow} # the API server's certificate has no RBAC role
END

# Knative's external names are under example.test, and lead to the ingress.
cat >Corefile <<END
. {
  bind $NODE_IP
  kubernetes cluster.local in-addr.arpa {
    kubeconfig $KUBECONFIG
  }
  template IN A example.test {
    answer "{{ .Name }} 60 IN A $INGRESS_IP"
  }
  template IN AAAA example.test
}
END
