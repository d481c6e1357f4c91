// The parts of a configuration that concern the live scheduler alone, with kube-scheduler's defaults.
#pragma once

#include <string>
#include <vector>

#include "base/time.h"
#include "config/room.h"

namespace berth::api {
struct PodSpec;
}  // namespace berth::api

namespace berth::config {

struct ClientConnection {
  std::string kubeconfig;
  std::string accept_content_types;
  std::string content_type = "application/vnd.kubernetes.protobuf";
  // 0 if it was not set. A negative rate means no limit.
  double qps = 0;
  int32_t burst = 0;
};

struct LeaderElectionSettings {
  bool leader_elect = true;
  Duration lease_duration = std::chrono::seconds(15);
  Duration renew_deadline = std::chrono::seconds(10);
  Duration retry_period = std::chrono::seconds(2);
  std::string resource_name = "kube-scheduler";
  std::string resource_namespace = "kube-system";
};

// The locks that Kubernetes had before Leases. berth takes them to mean a Lease.
inline bool is_retired_lock(std::string_view lock) {
  return lock == "configmaps" || lock == "endpoints" || lock == "configmapsleases" ||
         lock == "endpointsleases";
}

struct BackoffSettings {
  Duration initial = std::chrono::seconds(1);
  Duration max = std::chrono::seconds(10);
};

struct ExtenderTls {
  bool insecure = false;
  std::string server_name;
  std::string cert_file;
  std::string key_file;
  std::string ca_file;
  // PEM in base64. Never print the key.
  std::string cert_data;
  std::string key_data;
  std::string ca_data;

  bool operator==(const ExtenderTls&) const = default;
};

struct ManagedResource {
  std::string name;
  bool ignored_by_scheduler = false;

  bool operator==(const ManagedResource&) const = default;
};

// Less any "user:password@".
std::string without_password(std::string url);

// An empty verb is a call that the extender does not take.
struct ExtenderSettings {
  std::string url_prefix;
  std::string filter_verb;
  std::string prioritize_verb;
  std::string preempt_verb;
  std::string bind_verb;
  int64_t weight = 0;
  bool enable_https = false;
  ExtenderTls tls;
  Duration http_timeout = std::chrono::seconds(5);
  bool node_cache_capable = false;
  bool ignorable = false;
  std::vector<ManagedResource> managed_resources;

  // Its URL, less any user and password.
  std::string name() const;
  // Whether it is asked about the pod.
  bool manages(const PodSpec& spec) const;
  // Whether it has a say in which node that is.
  bool decides() const { return !filter_verb.empty() || !prioritize_verb.empty() || !preempt_verb.empty(); }
  bool operator==(const ExtenderSettings&) const = default;
};

}  // namespace berth::config
