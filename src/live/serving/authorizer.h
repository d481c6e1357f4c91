// Whether a caller may use a path. For the loop's thread.
#pragma once

#include "live/serving/access_options.h"
#include "live/serving/reviewer.h"

namespace berth::live {

class Authorizer {
 public:
  // An error means that the API server could not be asked, which allows nothing.
  using OnDecision = std::function<void(const Result<bool>& allowed)>;

  Authorizer(Loop& loop, const AuthorizationOptions& options);

  // verb is the method in lower case. on_decision may be called before this returns.
  void decide(const Caller& caller, std::string_view verb, std::string_view path, OnDecision on_decision);

 private:
  std::vector<std::string> open_paths_;
  std::optional<Reviewer> reviews_;
};

// Fails for a * anywhere but at the end.
Result<> check_path_patterns(const std::vector<std::string>& patterns);

}  // namespace berth::live
