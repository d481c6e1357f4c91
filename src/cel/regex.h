// Go's regular expressions, by RE2. All that they do is counted as work.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cel/meter.h"

namespace re2 {
class RE2;
}

namespace berth::cel {

class Regex {
 public:
  // Null if it needs more memory than a pattern that is kept for long may have.
  static std::shared_ptr<const Regex> compile_small(std::string_view pattern, Meter& meter);
  static std::shared_ptr<const Regex> compile(std::string_view pattern, Meter& meter);

  Regex(std::string_view pattern, int64_t memory, Meter& meter);
  ~Regex();

  // In Go's words. Only a pattern without one may be matched.
  const std::optional<std::string>& error() const { return error_; }
  bool matches(std::string_view text, Meter& meter) const;
  // The leftmost match that starts at `from` or later, as a part of text.
  std::optional<std::string_view> find(std::string_view text, size_t from, Meter& meter) const;

 private:
  bool is_too_large() const;
  uint64_t steps_for(size_t bytes) const;

  std::unique_ptr<re2::RE2> compiled_;
  std::optional<std::string> error_;
};

// Compiles a pattern that is met often only once.
class RegexCache {
 public:
  // Valid until the next call.
  const Regex& get(std::string_view pattern, Meter& meter);

 private:
  std::map<std::string, std::shared_ptr<const Regex>, std::less<>> known_;
};

}  // namespace berth::cel
