#include "cel/regex.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <limits>

namespace berth::cel {
namespace {

// RE2 divides this between a pattern's program and the states that it caches while matching.
constexpr int64_t kSmallRegexMemory = 256 << 10;
constexpr int64_t kLargeRegexMemory = 8 << 20;
constexpr int64_t kBytesPerInstruction = 12;
constexpr uint64_t kStepsPerInstruction = 64;

// Parsing is slow where it expands Unicode's classes, or folds the case of wide ranges.
uint64_t steps_to_parse(std::string_view pattern) {
  uint64_t steps = 2048 + 64 * pattern.size();
  const bool has_flags = pattern.find("(?") != std::string_view::npos;
  for (size_t i = 1; i < pattern.size(); ++i) {
    const bool is_class = pattern[i - 1] == '\\' && (pattern[i] == 'p' || pattern[i] == 'P');
    const bool is_wide_range = pattern[i - 1] == '-' && (pattern[i] == '\\' || (pattern[i] & 0x80) != 0);
    if (is_class || (has_flags && is_wide_range)) steps += has_flags ? 131072 : 16384;
  }
  return steps;
}

// Go also takes (?<name>...), which older releases of RE2 know only as (?P<name>...).
std::string with_old_group_names(std::string_view pattern) {
  std::string text;
  bool is_in_class = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const std::string_view rest = pattern.substr(i);
    if (!is_in_class && rest.starts_with("(?<") && !rest.starts_with("(?<=") && !rest.starts_with("(?<!")) {
      text += "(?P";
      ++i;
      continue;
    }
    text += rest[0];
    if (rest[0] == '\\' && rest.size() > 1) text += pattern[++i];
    if (rest[0] == '[' || rest[0] == ']') is_in_class = rest[0] == '[';
  }
  return text;
}

std::string_view go_words_for(RE2::ErrorCode code) {
  switch (code) {
    case RE2::ErrorBadEscape:
      return "invalid escape sequence";
    case RE2::ErrorBadCharClass:
    case RE2::ErrorBadCharRange:
      return "invalid character class range";
    case RE2::ErrorMissingBracket:
      return "missing closing ]";
    case RE2::ErrorMissingParen:
      return "missing closing )";
    case RE2::ErrorUnexpectedParen:
      return "unexpected )";
    case RE2::ErrorTrailingBackslash:
      return "trailing backslash at end of expression";
    case RE2::ErrorRepeatArgument:
      return "missing argument to repetition operator";
    case RE2::ErrorRepeatSize:
      return "invalid repeat count";
    case RE2::ErrorRepeatOp:
      return "invalid nested repetition operator";
    case RE2::ErrorBadUTF8:
      return "invalid UTF-8";
    case RE2::ErrorBadNamedCapture:
      return "invalid named capture";
    default:
      return "invalid or unsupported Perl syntax";
  }
}

}  // namespace

Regex::Regex(std::string_view pattern, int64_t memory, Meter& meter) {
  meter.work(steps_to_parse(pattern));
  RE2::Options options;
  options.set_log_errors(false);
  options.set_never_capture(true);
  options.set_max_mem(memory);
  compiled_ = std::make_unique<RE2>(with_old_group_names(pattern), options);
  if (compiled_->ok()) {
    meter.work(kStepsPerInstruction * compiled_->ProgramSize());
  } else if (is_too_large()) {
    meter.work(kStepsPerInstruction * (memory / kBytesPerInstruction));
  } else {
    error_ = fmt::format("error parsing regexp: {}: `{}`", go_words_for(compiled_->error_code()),
                         compiled_->error_arg());
  }
}

Regex::~Regex() = default;

bool Regex::is_too_large() const { return compiled_->error_code() == RE2::ErrorPatternTooLarge; }

std::shared_ptr<const Regex> Regex::compile_small(std::string_view pattern, Meter& meter) {
  auto regex = std::make_shared<const Regex>(pattern, kSmallRegexMemory, meter);
  return regex->is_too_large() ? nullptr : regex;
}

std::shared_ptr<const Regex> Regex::compile(std::string_view pattern, Meter& meter) {
  if (auto small = compile_small(pattern, meter)) return small;
  auto large = std::make_shared<const Regex>(pattern, kLargeRegexMemory, meter);
  // Go may yet take it, so this is no error.
  if (large->is_too_large()) meter.work(std::numeric_limits<uint64_t>::max());
  return large;
}

// At worst every instruction runs for every byte.
uint64_t Regex::steps_for(size_t bytes) const {
  return (bytes + 1) * (1 + static_cast<uint64_t>(compiled_->ProgramSize()) / 2);
}

bool Regex::matches(std::string_view text, Meter& meter) const {
  meter.work(steps_for(text.size()));
  return compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, nullptr, 0);
}

std::optional<std::string_view> Regex::find(std::string_view text, size_t from, Meter& meter) const {
  meter.work(steps_for(text.size() - from));
  re2::StringPiece match;
  if (!compiled_->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, &match, 1))
    return std::nullopt;
  return std::string_view(match.data(), match.size());
}

const Regex& RegexCache::get(std::string_view pattern, Meter& meter) {
  constexpr size_t kMostCached = 64;
  meter.work(pattern.size());
  if (const auto found = known_.find(pattern); found != known_.end()) return *found->second;
  if (known_.size() == kMostCached) known_.erase(known_.begin());
  return *known_.emplace(pattern, Regex::compile(pattern, meter)).first->second;
}

}  // namespace berth::cel
