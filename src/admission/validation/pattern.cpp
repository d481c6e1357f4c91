#include "admission/validation/pattern.h"

#include <algorithm>
#include <bitset>
#include <vector>

#include "base/text.h"

namespace berth::admission {
namespace {

using Letters = std::bitset<128>;

// A state of Thompson's automaton. Jumps are relative, so that a piece can be copied.
struct PatternState {
  enum class Type : uint8_t { Letter, Fork, Start, End };
  Type type = Type::Fork;
  int next = 1;
  int other = 1;
  Letters letters;
};
using Automaton = std::vector<PatternState>;

class PatternCompiler {
 public:
  PatternCompiler(std::string_view pattern, int64_t& budget) : rest_(pattern), budget_(budget) {}

  std::optional<Automaton> compile() {
    Automaton all = alternatives(0);
    return failed_ || !rest_.empty() ? std::nullopt : std::optional(std::move(all));
  }

 private:
  static constexpr size_t kMostStates = 20000;
  static constexpr int kDeepest = 50;

  static int length(const Automaton& piece) { return static_cast<int>(piece.size()); }
  static Letters span_of(char first, char last) {
    Letters letters;
    for (int c = first; c <= last; ++c) letters.set(c);
    return letters;
  }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  char next() {
    failed_ = failed_ || rest_.empty();
    if (failed_) return 0;
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  void append(Automaton& to, const Automaton& piece) {
    budget_ -= length(piece) + 1;
    failed_ = failed_ || budget_ < 0 || to.size() + piece.size() > kMostStates;
    if (!failed_) to.insert(to.end(), piece.begin(), piece.end());
  }

  Automaton alternatives(int depth) {
    failed_ = failed_ || depth > kDeepest;
    Automaton all = sequence(depth);
    while (!failed_ && take("|")) {
      const Automaton second = sequence(depth);
      Automaton both = {{.other = length(all) + 2}};
      append(both, all);
      both.push_back({.next = length(second) + 1, .other = length(second) + 1});
      append(both, second);
      all = std::move(both);
    }
    return all;
  }

  Automaton sequence(int depth) {
    Automaton all;
    while (!failed_ && !rest_.empty() && rest_.front() != '|' && rest_.front() != ')')
      append(all, repeated(atom(depth)));
    return all;
  }

  Automaton repeated(const Automaton& piece) {
    int64_t least = 0;
    int64_t most = -1;
    if (take("+")) {
      least = 1;
    } else if (take("?")) {
      most = 1;
    } else if (take("{")) {
      const std::vector<std::string_view> bounds = split(rest_.substr(0, rest_.find('}')), ',');
      rest_.remove_prefix(std::min(rest_.find('}'), rest_.size()));
      failed_ = failed_ || !take("}") || bounds.empty() || bounds.size() > 2;
      if (failed_) return {};
      least = parse_integer(bounds.front()).value_or(-1);
      most = bounds.back().empty() ? -1 : parse_integer(bounds.back()).value_or(-2);
      failed_ = least < 0 || most < -1;
    } else if (!take("*")) {
      return piece;
    }
    take("?");  // how much it takes does not matter here
    Automaton all;
    for (int64_t i = 0; !failed_ && i < std::max(least, most); ++i) {
      if (i >= least) all.push_back({.other = length(piece) + 1});
      append(all, piece);
    }
    if (most >= 0) return all;
    all.push_back({.other = length(piece) + 2});
    append(all, piece);
    all.push_back({.next = -length(piece) - 1});
    return all;
  }

  Automaton atom(int depth) {
    using enum PatternState::Type;
    if (take("^") || take("\\A")) return {{Start}};
    if (take("$") || take("\\z")) return {{End}};
    if (take("(?:") || take("(")) {
      Automaton inner = alternatives(depth + 1);
      failed_ = failed_ || !take(")");
      return inner;
    }
    if (take(".")) return {{.type = Letter, .letters = ~span_of('\n', '\n')}};
    if (take("[")) return {{.type = Letter, .letters = bracket()}};
    failed_ = failed_ || std::string_view("*+?{").find(rest_.front()) != std::string_view::npos;
    char single = 0;
    return {{.type = Letter, .letters = letter(single)}};
  }

  Letters bracket() {
    const bool is_negated = take("^");
    Letters letters;
    do {
      failed_ = failed_ || rest_.starts_with("[:");
      char first = 0;
      char last = 0;
      letters |= letter(first);
      if (first != 0 && !rest_.starts_with("-]") && take("-")) {
        letter(last);
        letters |= span_of(first, last);
      }
    } while (!failed_ && !take("]"));
    return is_negated ? ~letters : letters;
  }

  // single is set unless it is a class.
  Letters letter(char& single) {
    const bool is_escaped = take("\\");
    char c = next();
    const Letters digits = span_of('0', '9');
    const Letters word = digits | span_of('a', 'z') | span_of('A', 'Z') | span_of('_', '_');
    if (is_escaped && c != '_' && word[c]) {
      const Letters space = span_of('\t', '\n') | span_of('\f', '\r') | span_of(' ', ' ');
      if (const size_t at = std::string_view("dwsDWS").find(c); at != std::string_view::npos) {
        const Letters letters = std::array{digits, word, space}[at % 3];
        return at < 3 ? letters : ~letters;
      }
      const size_t at = std::string_view("tnvfr").find(c);
      failed_ = failed_ || at == std::string_view::npos;
      c = static_cast<char>('\t' + (failed_ ? 0 : at));
    }
    single = c;
    return span_of(c, c);
  }

  std::string_view rest_;
  int64_t& budget_;
  bool failed_ = false;
};

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 128; });
}

}  // namespace

std::optional<bool> matches_pattern(std::string_view pattern, std::string_view text, int64_t& budget) {
  using enum PatternState::Type;
  budget -= std::ssize(pattern);
  if (budget < 0 || !is_ascii(text)) return std::nullopt;
  // A letter beyond ASCII, such as the "µ" of durations, matches nothing in this text; nor does DEL, in its
  // place.
  std::string plain;
  for (const unsigned char c : pattern) {
    if (c < 0x80 || c >= 0xc0) plain += c < 0x80 ? static_cast<char>(c) : '\x7f';
  }
  const std::optional<Automaton> states = PatternCompiler(plain, budget).compile();
  if (!states) return std::nullopt;
  std::vector<size_t> visited(states->size(), std::string_view::npos);
  std::vector<int> now;
  std::vector<int> later;
  for (size_t at = 0; at <= text.size(); ++at, now.swap(later)) {
    for (now.push_back(0); !now.empty();) {
      const int index = now.back();
      now.pop_back();
      if (--budget < 0) return std::nullopt;
      if (index == std::ssize(*states)) return true;
      if (std::exchange(visited[index], at) == at) continue;
      const PatternState& state = (*states)[index];
      if (state.type == Fork) now.insert(now.end(), {index + state.next, index + state.other});
      if ((state.type == Start && at == 0) || (state.type == End && at == text.size()))
        now.push_back(index + 1);
      if (state.type == Letter && at < text.size() && state.letters[text[at]]) later.push_back(index + 1);
    }
  }
  return false;
}

}  // namespace berth::admission
