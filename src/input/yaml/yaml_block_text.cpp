#include "input/yaml/yaml_block_text.h"

#include <string>

namespace berth::input {
namespace {

enum class QuotedLine : uint8_t { Closed, Open, Odd };

// Adds one line's share of a quoted scalar to text, with the space that its line break stands for.
QuotedLine unquote(std::string_view rest, char quote, std::string& text) {
  constexpr std::string_view kEscapes = "nrt\"\\ ";
  constexpr std::string_view kEscaped = "\n\r\t\"\\ ";
  const char escape = quote == '"' ? '\\' : quote;
  if (rest.empty() || rest.back() == ' ') return QuotedLine::Odd;
  for (size_t i = 0; i < rest.size(); ++i) {
    if (rest[i] != quote && rest[i] != escape) {
      text += rest[i];
      continue;
    }
    if (i + 1 == rest.size()) return rest[i] == quote ? QuotedLine::Closed : QuotedLine::Open;
    if (rest[i++] != escape) return QuotedLine::Odd;
    const size_t meaning = kEscapes.find(rest[i]);
    if (escape == quote ? rest[i] != quote : meaning == std::string_view::npos) return QuotedLine::Odd;
    text += escape == quote ? quote : kEscaped[meaning];
  }
  text += ' ';
  return QuotedLine::Open;
}

}  // namespace

std::string_view read_folded_plain(YamlLines& lines, std::string_view first_line, int parent,
                                   Document& document) {
  std::string text(first_line);
  while (lines.indent() > parent) {
    const char* at = lines.content();
    const char* end = lines.plain_end(at);
    if (*end != '\n' || end[-1] == ' ') lines.give_up();
    text.append(1, ' ').append(at, end);
    lines.next_line(end);
  }
  return document.store(text);
}

std::string_view read_quoted(YamlLines& lines, const char* at, int parent, Document& document) {
  const char quote = *at++;
  std::string_view rest(at, lines.line_end(at));
  if (!rest.empty() && rest.find(quote) == rest.size() - 1 && rest.find('\\') == std::string_view::npos) {
    lines.next_line(rest.end());
    return rest.substr(0, rest.size() - 1);
  }
  for (std::string text;;) {
    const QuotedLine outcome = unquote(rest, quote, text);
    lines.next_line(rest.end());
    if (outcome == QuotedLine::Closed) return document.store(text);
    if (outcome == QuotedLine::Odd || lines.indent() <= parent) break;
    at = lines.content();
    rest = {at, lines.line_end(at)};
  }
  lines.give_up();
  return {};
}

std::string_view read_literal(YamlLines& lines, const char* at, int parent, Document& document) {
  const bool strips = at[1] == '-';
  at += strips ? 2 : 1;
  if (*at != '\n') lines.give_up();
  lines.next_line(at);
  const int margin = lines.indent();
  if (margin <= parent) lines.give_up();
  std::string text;
  while (!lines.is_stuck() && (lines.indent() >= margin || *lines.start() == '\n')) {
    const char* start = lines.start();
    const char* content = lines.content();
    const char* end = lines.line_end(content);
    if (end != start) text.append(start + margin, end);
    if (end != start && end == content) lines.give_up();  // only spaces
    text += '\n';
    lines.next_line(end);
  }
  if (lines.is_stuck()) return {};
  text.resize(text.find_last_not_of('\n') + (strips ? 1 : 2));
  return document.store(text);
}

}  // namespace berth::input
