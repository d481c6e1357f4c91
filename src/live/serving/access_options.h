// Who may call the scheduler's endpoints: the values of kube-scheduler's authentication and authorization
// flags.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "client/endpoint.h"
#include "live/room.h"

namespace berth::live {

// --requestheader-*: a proxy with a certificate from this authority may name the caller in headers.
struct FrontProxy {
  // PEM.
  std::string authority;
  // Of the proxy's certificate. If there are none, any name will do.
  std::vector<std::string> allowed_names;
  std::vector<std::string> username_headers = {"x-remote-user"};
  std::vector<std::string> group_headers = {"x-remote-group"};
  std::vector<std::string> extra_headers_prefix = {"x-remote-extra-"};
};

struct AuthenticationOptions {
  // From --authentication-kubeconfig, else in-cluster credentials. Without it, tokens are ignored.
  std::optional<Endpoint> api_server;
  // What these two leave out is looked up in the ConfigMap kube-system/extension-apiserver-authentication.
  // The files are read again when they change; the second supplies front_proxy.authority.
  std::string client_ca_file;
  std::string requestheader_client_ca_file;
  FrontProxy front_proxy;
  bool skip_lookup = false;
  bool tolerate_lookup_failure = true;
  Duration token_ttl = std::chrono::seconds(10);
};

struct AuthorizationOptions {
  // From --authorization-kubeconfig, else in-cluster credentials. Without it, only the paths below and the
  // group system:masters are allowed.
  std::optional<Endpoint> api_server;
  // A final * matches any rest.
  std::vector<std::string> always_allow_paths = {"/healthz", "/readyz", "/livez"};
  Duration authorized_ttl = std::chrono::seconds(10);
  Duration unauthorized_ttl = std::chrono::seconds(10);
};

}  // namespace berth::live
