// Go's regular expressions outside any expression, such as the patterns of a CustomResourceDefinition.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "cel/room.h"

namespace berth::cel {

// All its matches together have a budget of work. For one thread.
class PatternMatcher {
 public:
  PatternMatcher();
  ~PatternMatcher();

  // Whether some part of text matches. Nothing if the pattern is invalid, or the budget is spent.
  std::optional<bool> matches(std::string_view pattern, std::string_view text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace berth::cel
