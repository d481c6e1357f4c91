// Puts one kind of question about a caller to the API server, and remembers the answers for a while.
// For the loop's thread. However many strangers call, its memory and its requests in flight are bounded.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "client/loop.h"
#include "live/room.h"

namespace berth::live {

struct Caller {
  std::string name;
  std::vector<std::string> groups;
  std::string uid;
  std::map<std::string, std::vector<std::string>> extra;
};

// The status of a TokenReview or a SubjectAccessReview.
struct Review {
  bool passed = false;
  // Whose token it is.
  Caller caller;
};

struct ReviewKind {
  std::string path;
  // The field of the status that says whether it passed.
  std::string verdict;
  Duration passed_ttl;
  Duration failed_ttl;
};

class Reviewer {
 public:
  static constexpr size_t kMostRemembered = 1024;
  static constexpr size_t kMostInFlight = 32;
  static constexpr size_t kMostWaitingForOne = 512;

  // An error means that there is no answer, and is not remembered.
  using OnReview = std::function<void(const Result<Review>&)>;

  Reviewer(Loop& loop, const Endpoint& api_server, ReviewKind kind);

  // body is the object to create. on_review may be called before this returns.
  void ask(std::string body, OnReview on_review);

 private:
  struct Remembered {
    Review review;
    Instant expiry;
  };

  void on_reply(const std::string& key, const Reply& reply);
  void remember(const std::string& key, const Review& review);

  const Loop& loop_;
  ReviewKind kind_;
  // Both by the SHA-256 of the question, so that no token is kept.
  std::map<std::string, Remembered> remembered_;
  std::map<std::string, std::vector<OnReview>> waiting_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace berth::live
