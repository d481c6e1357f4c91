// kube-scheduler's flags, as they were given. An optional that is empty leaves the default.
#pragma once

#include <deque>

#include "cli/profiles.h"

namespace berth::cli {

struct RunFlags {
  using Text = std::optional<std::string>;
  // Each value may hold several items, separated by commas.
  using List = std::vector<std::string>;

  ProfileFlags profile;
  List emulated_versions;
  std::string policy_configmap;
  std::string policy_namespace = "kube-system";
  std::string write_config_to;
  WordedSwitch version;

  Text kubeconfig;
  std::string context;
  std::string master;
  double qps = 0;
  int64_t burst = 0;
  Text max_in_unschedulable;
  Text gang_hold_time;

  std::optional<bool> leader_elect;
  Text lease_duration;
  Text renew_deadline;
  Text retry_period;
  Text lease_name;
  Text lease_namespace;
  std::string lease_kind;

  std::string bind_address = "0.0.0.0";
  int64_t secure_port = 10259;
  int64_t plain_port = 0;
  bool share_port = false;
  std::string tls_cert_file;
  std::string tls_key_file;
  std::string tls_min_version;
  List tls_cipher_suites;

  std::string authentication_kubeconfig;
  bool skip_lookup = false;
  bool tolerate_lookup_failure = true;
  Text token_ttl;
  std::string client_ca_file;
  std::string proxy_ca_file;
  List proxy_names;
  List proxy_username_headers;
  List proxy_group_headers;
  List proxy_extra_prefixes;
  std::string authorization_kubeconfig;
  List always_allow_paths;
  Text authorized_ttl;
  Text unauthorized_ttl;

  std::string logging_format = "text";
  int64_t verbosity = 0;
  std::string decision_log;

  std::vector<Flag> describe();
  // The flags that were given and mean nothing to berth.
  std::vector<std::string> ignored() const;

 private:
  struct Ignored {
    std::string name;
    Text text;
    std::optional<bool> on;
  };

  std::deque<Ignored> ignored_;
};

// Leaves duration as it is if the flag was not given.
Result<> read_duration_flag(std::string_view name, const RunFlags::Text& text, Duration& duration);

}  // namespace berth::cli
