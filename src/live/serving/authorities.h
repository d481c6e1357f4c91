// The authorities that vouch for callers' certificates: those of the flags' files, and otherwise those that
// the API server publishes in a ConfigMap. Both are kept fresh. For the loop's thread.
#pragma once

#include "base/error.h"
#include "client/loop.h"
#include "live/serving/access_options.h"

namespace berth::live {

class Authorities {
 public:
  // The options must outlive it.
  Authorities(Loop& loop, const AuthenticationOptions& options);

  // Nothing until the ConfigMap has been asked for once, if it is needed. Then the latest outcome.
  const std::optional<Result<>>& lookup() const { return lookup_; }
  // A file that cannot be read, or holds no certificate, leaves what it held before.
  Result<> read_files();

  // Either authority is empty while none is known.
  const std::string& client() const { return client_; }
  const FrontProxy& front_proxy() const { return front_proxy_; }

 private:
  void look_up();
  Result<> adopt(const Reply& reply);

  const AuthenticationOptions& options_;
  std::string client_;
  FrontProxy front_proxy_;
  std::optional<Result<>> lookup_;
  Timer next_lookup_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace berth::live
