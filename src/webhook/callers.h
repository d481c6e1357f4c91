// Who may ask for a review. An answer tells of a namespace's limits and quota usage, so only the API server
// should.
#pragma once

#include <span>
#include <string>

#include "base/error.h"
#include "webhook/room.h"

namespace berth::webhook {

// With neither file, anyone may ask. With both, either proof will do.
struct CallerFiles {
  // A token on each line. Any of them is good, so that a new one can overlap the old.
  std::string tokens;
  // The authorities of client certificates, in PEM.
  std::string client_ca;

  bool empty() const { return tokens.empty() && client_ca.empty(); }
};

// For one thread.
class Callers {
 public:
  // Fails if a file is unusable. No error or log holds a token.
  static Result<Callers> open(CallerFiles files);

  // The files are read for each call, so a change counts at once. While one is unusable, it admits nobody.
  bool admit(std::string_view token, std::span<const std::string> certificates);

 private:
  explicit Callers(CallerFiles files) : files_(std::move(files)) {}

  CallerFiles files_;
  std::string tokens_complaint_;
  std::string client_ca_complaint_;
};

}  // namespace berth::webhook
