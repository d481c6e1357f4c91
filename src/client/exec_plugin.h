// A kubeconfig's `exec`: a program that prints a credential.
#pragma once

#include <optional>
#include <stop_token>
#include <vector>

#include "base/time.h"
#include "client/credential.h"

namespace berth::client {

struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> arguments;
  // "NAME=value", on top of our own environment.
  std::vector<std::string> environment;
  std::string install_hint;
  // JSON for spec.cluster, under provideClusterInfo.
  std::string cluster;
  // Whether it gets our standard input, and all the time it wants.
  bool interactive = false;
};

struct ExecCredential {
  Credential credential;
  std::optional<Time> expires;
};

// Waits for the program, and kills it on a stop. What it prints on standard error passes through.
Result<ExecCredential> run_exec_plugin(const ExecPlugin& plugin, const std::stop_token& stop);

}  // namespace berth::client
