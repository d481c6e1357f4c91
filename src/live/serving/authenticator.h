// Who is calling: by a front proxy's headers, a client certificate, or a bearer token, in that order.
// For the loop's thread.
#pragma once

#include "live/serving/authorities.h"
#include "live/serving/reviewer.h"
#include "server/message.h"

namespace berth::live {

class Authenticator {
 public:
  // A caller who offers nothing is system:anonymous. One whose proof fails, or cannot be checked, is an
  // error.
  using OnCaller = std::function<void(const Result<Caller>&)>;

  Authenticator(Loop& loop, const AuthenticationOptions& options, Authorities& authorities);

  // on_caller may be called before this returns.
  void identify(const HttpRequest& request, OnCaller on_caller);

 private:
  Result<std::optional<Caller>> by_certificate(const HttpRequest& request);

  Authorities& authorities_;
  std::optional<Reviewer> tokens_;
};

}  // namespace berth::live
