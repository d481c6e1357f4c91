#include "input/yaml/yaml_block.h"

#include <cassert>

#include "input/bytes/text_stream.h"
#include "input/yaml/scalars.h"
#include "input/yaml/yaml_block_text.h"

namespace berth::input {
namespace {

// Both are well inside libyaml's limits and berth's.
constexpr int kDeepestBlock = 64;
constexpr size_t kLongestKey = 512;
constexpr std::string_view kSeparator = "---\n";

bool is_dash(const char* at) { return at[0] == '-' && at[1] == ' '; }

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool starts_plain(const char* at) {
  if (is_letter(*at) || (*at >= '0' && *at <= '9') || *at == '/') return true;
  if (*at == '-' || *at == ':' || *at == '?') return at[1] != ' ' && at[1] != '\n';
  return std::string_view("\n ,[]{}#&*!|>'\"%@`").find(*at) == std::string_view::npos;
}

// Each step starts at a byte of the current line, and ends with the cursor on the first line after what it
// read. A line that no open block has a place for ends them all, and so is noticed at the end.
class BlockScanner {
 public:
  BlockScanner(std::string_view text, int first_line, Document& tree)
      : lines_(text, first_line), tree_(tree) {}

  ScannedItem scan(int column) {
    const char* first = lines_.start();
    const int first_line = lines_.line();
    if (lines_.indent() != column || !is_dash(lines_.content())) return {};
    entry(column, 0);
    const bool is_followed = (lines_.indent() == column && is_dash(lines_.content())) ||
                             (lines_.indent() == 0 && is_letter(*lines_.content()));
    if (!is_followed || !tree_.root().is_map()) return {};
    return {static_cast<size_t>(lines_.start() - first), lines_.line() - first_line};
  }

  ScannedItem scan_document() {
    const char* first = lines_.start();
    const int first_line = lines_.line();
    if (!is_at_separator()) return {};
    do {
      lines_.next_line(lines_.line_end(lines_.start()));
    } while (lines_.indent() == 0 && *lines_.start() == '#');
    tree_.open(Value::Kind::Map, {}, lines_.line());
    // Only a letter is sure not to start a marker or a directive.
    while (lines_.indent() == 0 && is_letter(*lines_.start())) member(lines_.start(), 0, 1);
    tree_.close();
    if (!is_at_separator() || tree_.slots().size() == 1) return {};
    return {static_cast<size_t>(lines_.start() - first), lines_.line() - first_line};
  }

 private:
  bool is_at_separator() const {
    return lines_.indent() == 0 && std::string_view(lines_.start(), kSeparator.size()) == kSeparator;
  }

  void list(std::string_view key, int line, int depth) {
    const int column = lines_.indent();
    tree_.open(Value::Kind::List, key, line);
    while (lines_.indent() == column && is_dash(lines_.content())) entry(column, depth + 1);
    tree_.close();
  }

  void entry(int column, int depth) {
    const char* at = lines_.content() + 2;
    if (starts_plain(at) && *lines_.plain_end(at) == ':') return map({}, lines_.line(), at, depth);
    scalar({}, at, column);
  }

  void map(std::string_view key, int line, const char* at, int depth) {
    if (depth > kDeepestBlock) return lines_.give_up();
    const auto column = static_cast<int>(at - lines_.start());
    tree_.open(Value::Kind::Map, key, line);
    for (;; at = lines_.content()) {
      member(at, column, depth + 1);
      if (lines_.indent() != column) break;
    }
    tree_.close();
  }

  void member(const char* at, int column, int depth) {
    const char* colon = lines_.plain_end(at);
    const std::string_view written(at, colon);
    if (*colon != ':' || written.empty() || written.size() > kLongestKey) return lines_.give_up();
    const std::string_view key = starts_plain(at) ? plain_key(written) : quoted_key(written);
    if (colon[1] == ' ') return scalar(key, colon + 2, column);
    const int line = lines_.line();
    lines_.next_line(colon + 1);
    if (lines_.indent() >= column && is_dash(lines_.content())) return list(key, line, depth);
    if (lines_.indent() > column) return map(key, line, lines_.content(), depth);
    tree_.add(Value::Kind::Null, key, {}, line);
  }

  std::string_view plain_key(std::string_view written) {
    const bool is_text =
        is_surely_text(written) || !(resolve_plain_scalar(written) || is_non_finite_scalar(written));
    if (!is_text || written.back() == ' ' || written == "<<" || starts_invisibly(written)) lines_.give_up();
    return written;
  }

  std::string_view quoted_key(std::string_view written) {
    const char quote = written.front();
    if ((quote != '"' && quote != '\'') || written.find(quote, 1) != written.size() - 1 ||
        written.find('\\') != std::string_view::npos)
      lines_.give_up();
    return written.substr(1, written.size() - 2);
  }

  void scalar(std::string_view key, const char* at, int parent) {
    const int line = lines_.line();
    if (starts_plain(at)) return plain(key, at, parent);
    if (*at == '"' || *at == '\'')
      return tree_.add(Value::Kind::String, key, read_quoted(lines_, at, parent, tree_), line);
    if (*at == '|') return tree_.add(Value::Kind::String, key, read_literal(lines_, at, parent, tree_), line);
    const std::string_view rest(at, 3);
    if (rest != "{}\n" && rest != "[]\n") return lines_.give_up();
    tree_.add(*at == '{' ? Value::Kind::Map : Value::Kind::List, key, {}, line);
    lines_.next_line(&rest.back());
  }

  void plain(std::string_view key, const char* at, int parent) {
    const int line = lines_.line();
    std::string_view text(at, lines_.plain_end(at));
    if (at[text.size()] != '\n' || text.back() == ' ') return lines_.give_up();
    lines_.next_line(text.end());
    if (lines_.indent() > parent) text = read_folded_plain(lines_, text, parent, tree_);
    if (is_surely_text(text)) return tree_.add(Value::Kind::String, key, text, line);
    if (is_non_finite_scalar(text)) return lines_.give_up();
    const std::optional<Scalar> typed = resolve_plain_scalar(text);
    if (typed && typed->text != text) text = tree_.store(typed->text);
    tree_.add(typed ? typed->kind : Value::Kind::String, key, text, line);
  }

  YamlLines lines_;
  Document& tree_;
};

}  // namespace

ScannedItem scan_block_item(std::string_view text, int column, int first_line, Document& tree) {
  tree.clear();
  const ScannedItem item = BlockScanner(text, first_line, tree).scan(column);
  if (item.bytes == 0) return item;
  assert(item.bytes < text.size() && text[item.bytes - 1] == '\n');
  assert(item.lines == count_lines(text.substr(0, item.bytes)));
  assert(tree.root().line() == first_line && tree.root().slot()->extent == tree.slots().size());
  return item;
}

ScannedItem scan_block_document(std::string_view text, int first_line, Document& tree) {
  tree.clear();
  const ScannedItem document = BlockScanner(text, first_line, tree).scan_document();
  assert(document.lines == count_lines(text.substr(0, document.bytes)));
  return document;
}

}  // namespace berth::input
