// What proves who we are, kept fresh: files are read again, and a plugin is run when its answer expires.
// Safe on any thread. No message here ever holds a secret.
#pragma once

#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "base/error.h"
#include "client/exec_plugin.h"
#include "client/http.h"

namespace berth::client {

// A kubeconfig's user. What a file holds replaces the field before it.
struct Login {
  Credential fixed;
  std::string token_file;
  std::string certificate_file;
  std::string key_file;
  std::optional<ExecPlugin> plugin;
};

class Credentials {
 public:
  // Fails if a file cannot be read, or holds no usable secret. A token stands in for its file.
  static Result<std::shared_ptr<Credentials>> open(Login login);
  Credentials(Login login, Credential first);

  // Never waits for the plugin: it gives null while that runs. Equal credentials give the same pointer.
  Result<std::shared_ptr<const Credential>> current(Instant now);
  // The server answered 401 to this credential, so the next call looks for a new one.
  void refused(const std::shared_ptr<const Credential>& credential);

 private:
  void reread_files(Instant now);
  Result<std::shared_ptr<const Credential>> from_plugin(Instant now);

  const Login login_;
  std::mutex mutex_;
  Result<std::shared_ptr<const Credential>> current_;
  Instant fresh_until_ = Instant::min();
  Instant refreshed_ = Instant::min();
  std::future<Result<ExecCredential>> answer_;
  std::jthread runner_;
};

// The whole of a file of settings or secrets.
Result<std::string> read_small_file(const std::string& path);

}  // namespace berth::client
