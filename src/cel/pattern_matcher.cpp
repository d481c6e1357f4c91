#include "cel/pattern_matcher.h"

#include "cel/program.h"
#include "cel/regex.h"

namespace berth::cel {

struct PatternMatcher::State {
  Meter meter{2 * kCostLimit};
  RegexCache regexes;
};

PatternMatcher::PatternMatcher() : state_(std::make_unique<State>()) {}
PatternMatcher::~PatternMatcher() = default;

std::optional<bool> PatternMatcher::matches(std::string_view pattern, std::string_view text) {
  try {
    const Regex& regex = state_->regexes.get(pattern, state_->meter);
    return regex.error() ? std::nullopt : std::optional(regex.matches(text, state_->meter));
  } catch (const Meter::Exhausted&) {
    return std::nullopt;
  }
}

}  // namespace berth::cel
