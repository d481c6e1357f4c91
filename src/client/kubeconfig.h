// Finds the API server and our credentials: in kubeconfig files, by kubectl's rules, or in the pod we run in.
#pragma once

#include <string>

#include "base/error.h"
#include "client/endpoint.h"
#include "client/url.h"

namespace berth::client {

struct ClusterAccess {
  Endpoint endpoint;
  // The context's namespace or the pod's, and failing those "default".
  std::string default_namespace;
};

struct KubeconfigChoice {
  // --kubeconfig. Without it: the files of $KUBECONFIG merged, or else ~/.kube/config, or else the pod's own.
  std::string file;
  // --context. Without it: current-context.
  std::string context;
  // --master, which replaces the cluster's server.
  std::string server;
  // Whether a credential plugin may read standard input, if that is a terminal.
  bool interactive = false;
};

Result<ClusterAccess> load_kubeconfig(const KubeconfigChoice& choice,
                                      const Environment& environment = process_environment);

// Whether the choice names a cluster, or there is one to fall back on. It may still fail to load.
bool finds_kubeconfig(const KubeconfigChoice& choice, const Environment& environment = process_environment);

inline constexpr const char* kServiceAccountFolder = "/var/run/secrets/kubernetes.io/serviceaccount";

bool is_in_cluster(const Environment& environment = process_environment);
// The service account of the pod that we run in.
Result<ClusterAccess> load_in_cluster(const Environment& environment = process_environment,
                                      const std::string& folder = kServiceAccountFolder);

// A server to which we give no credentials.
Result<Endpoint> anonymous_endpoint(std::string_view server,
                                    const Environment& environment = process_environment);

}  // namespace berth::client
