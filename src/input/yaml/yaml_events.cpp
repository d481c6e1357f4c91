#include "input/yaml/yaml_events.h"

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <optional>
#include <utility>

#include "input/limits.h"
#include "input/remedies.h"
#include "input/yaml/yaml_dialect.h"

namespace berth::input {
namespace {

std::string_view view(const yaml_char_t* text) {
  return text == nullptr ? std::string_view() : reinterpret_cast<const char*>(text);
}

// Nothing for the events that carry no meaning here.
std::optional<YamlEvent> translate(const yaml_event_t& event) {
  using Type = YamlEvent::Type;
  const auto& data = event.data;
  switch (event.type) {
    case YAML_DOCUMENT_START_EVENT:
      return YamlEvent{Type::Document};
    case YAML_SCALAR_EVENT:
      return YamlEvent{Type::Scalar,
                       {reinterpret_cast<const char*>(data.scalar.value), data.scalar.length},
                       view(data.scalar.anchor),
                       view(data.scalar.tag),
                       data.scalar.style == YAML_PLAIN_SCALAR_STYLE};
    case YAML_ALIAS_EVENT:
      return YamlEvent{Type::Alias, {}, view(data.alias.anchor)};
    case YAML_SEQUENCE_START_EVENT:
      return YamlEvent{Type::List, {}, view(data.sequence_start.anchor)};
    case YAML_MAPPING_START_EVENT:
      return YamlEvent{.type = Type::Map,
                       .anchor = view(data.mapping_start.anchor),
                       .column = data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE
                                     ? static_cast<int>(event.end_mark.column)
                                     : -1};
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
      return YamlEvent{Type::Close};
    case YAML_STREAM_START_EVENT:
    case YAML_DOCUMENT_END_EVENT:
      return std::nullopt;
    default:
      return YamlEvent{Type::End};
  }
}

constexpr std::string_view kNoColon = "could not find expected ':'";
constexpr std::string_view kNoComma = "did not find expected ',' or";
constexpr std::string_view kNoQuote = "found unexpected end of stream";
constexpr std::string_view kNoSeparator = "did not find expected <document start>";

// By the start of libyaml's words.
constexpr auto kProblemRemedies = std::to_array<std::pair<std::string_view, std::string_view>>({
    {kNoQuote, "; is a quote missing, or the file cut short?"},
    {kNoComma, "; is a comma or a bracket missing, or the file cut short?"},
    {kNoColon, "; a key needs a colon and a space after it, unless the file is cut short"},
    {kNoSeparator, "; put --- between objects, or kubectl ignores what follows"},
    {"mapping values are not allowed", "; check the indentation, or quote a value that holds \": \""},
    {"did not find expected key", "; check the indentation"},
    {"did not find expected '-' indicator", "; check the indentation"},
    {"did not find expected node content", "; is there a stray comma or bracket, or is the file cut short?"},
    {"found character that cannot start any token", "; quote a value that starts with @, % or `"},
    {"block sequence entries are not allowed", "; start the list on a new line, or quote the dash"},
    {"found unknown escape character", "; double the backslash, or use single quotes"},
    {"did not find expected alphabetic or numeric", "; quote a value that starts with * or &"},
});

// libyaml may take a spoilt line for text, and stumble only on the next.
std::string_view remedy(std::string_view problem, std::string_view first_line, std::string_view line,
                        std::string_view line_before) {
  const bool runs_on = problem.starts_with("mapping values") && !line_before.starts_with("---");
  for (const std::string_view visible :
       {remedy_for_start(first_line), remedy_for_line(line), remedy_for_line(runs_on ? line_before : "")}) {
    if (!visible.empty()) return visible;
  }
  for (const auto& [start, advice] : kProblemRemedies) {
    if (problem.starts_with(start)) return advice;
  }
  return {};
}

// libyaml counts these as lines too, and then its lines are not those of the text.
bool has_other_line_breaks(std::string_view text) {
  return std::ranges::any_of(
      std::array{"\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"},
      [text](const char* other) { return text.find(other) != std::string_view::npos; });
}

}  // namespace

struct YamlEvents::State {
  void start(int line);
  Result<size_t> read(unsigned char* buffer, size_t room);
  Result<> check_tag_directives() const;
  std::string_view recent_from(int line) const;
  std::string_view recent_line(int line) const;
  int last_line() const;
  Error error() const;

  TextStream* text = nullptr;
  int first_line = 1;
  yaml_parser_t parser{};
  yaml_event_t event{};
  std::optional<Error> read_error;
  size_t bytes_read = 0;
  size_t parser_start = 0;
  size_t object_start = 0;
  int object_line = 0;
  // The last text that libyaml was given. It knows only the offset of a bad character.
  std::string recent;
  int recent_first_line = 1;
  // Whether a new parser could take over, given the text from some line on.
  bool can_start_anew = true;
  bool ends_last_line = false;
  bool has_marks = false;
  bool has_ended = false;
  std::string unmarked;  // the current scalar
};

// libyaml takes all of a document's in one step, so they are looked at whenever it asks for text.
Result<> YamlEvents::State::check_tag_directives() const {
  constexpr size_t kBuiltIn = 2;
  const std::span directives(parser.tag_directives.start, parser.tag_directives.top);
  const auto is_long = [](const yaml_tag_directive_t& each) {
    return view(each.prefix).size() > kMaxTagPrefixBytes;
  };
  if (directives.size() <= kMaxTagDirectives + kBuiltIn && std::ranges::none_of(directives, is_long))
    return {};
  return fail(fmt::format("a document has more than {} %TAG directives, or one of more than {} bytes",
                          kMaxTagDirectives, kMaxTagPrefixBytes),
              {{}, first_line + static_cast<int>(parser.mark.line)});
}

Result<size_t> YamlEvents::State::read(unsigned char* buffer, size_t room) {
  if (bytes_read - object_start > kMaxObjectBytes) {
    return fail(fmt::format("an object is larger than {} MiB", kMaxObjectMebibytes), {{}, object_line});
  }
  if (auto checked = check_tag_directives(); !checked) return fail(checked.error());
  while (text->window().empty()) {
    const Result<bool> more = text->extend();
    if (!more) return fail(more.error());
    if (*more) continue;
    const bool adds_break = !std::exchange(has_ended, true) && ends_last_line && !recent.ends_with('\n');
    *buffer = '\n';
    return adds_break ? 1 : 0;
  }
  const std::string_view piece = text->window().substr(0, room / kMostMarkedBytes);
  const size_t stale = recent.size() - std::min(recent.size(), room);
  recent_first_line += count_lines(std::string_view(recent).substr(0, stale));
  const size_t kept = recent.erase(0, stale).size();
  has_marks = add_marks(recent.append(piece), kept) || has_marks;
  text->consume(piece.size());
  // One of them may have begun in the last piece.
  const std::string_view fresh = std::string_view(recent).substr(kept - std::min<size_t>(kept, 2));
  can_start_anew = can_start_anew && !has_other_line_breaks(fresh);
  const size_t size = recent.size() - kept;
  std::memcpy(buffer, &recent[kept], size);
  bytes_read += size;
  return size;
}

std::string_view YamlEvents::State::recent_from(int line) const {
  std::string_view rest = recent;
  for (int at = recent_first_line; at < line && !rest.empty(); ++at) {
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  return line < recent_first_line ? std::string_view() : rest;
}

std::string_view YamlEvents::State::recent_line(int line) const {
  const std::string_view rest = recent_from(line);
  return rest.substr(0, rest.find('\n'));
}

int YamlEvents::State::last_line() const {
  return recent_first_line + count_lines(recent) - (recent.ends_with('\n') ? 1 : 0);
}

Error YamlEvents::State::error() const {
  if (read_error) return *read_error;
  const std::string_view problem = parser.problem == nullptr ? "out of memory" : parser.problem;
  if (parser.error == YAML_READER_ERROR) {
    const std::string_view seen = recent;
    const size_t offset =
        std::min(parser.problem_offset - (bytes_read - parser_start - seen.size()), seen.size());
    return syntax_error("YAML", fmt::format("{}{}", problem, remedy_for_character(seen.substr(offset))),
                        recent_first_line + count_lines(seen.substr(0, offset)));
  }
  // These two are noticed long after the line that is at fault.
  const bool late = problem == kNoQuote || problem == kNoColon;
  const yaml_mark_t& mark = late ? parser.context_mark : parser.problem_mark;
  // The end of the text counts as its last line.
  const int line = std::min(first_line + static_cast<int>(mark.line), can_start_anew ? last_line() : INT_MAX);
  return syntax_error(
      "YAML",
      fmt::format("{}{}", problem, remedy(problem, recent_line(1), recent_line(line), recent_line(line - 1))),
      line);
}

void YamlEvents::State::start(int line) {
  first_line = recent_first_line = object_line = line;
  parser_start = object_start = bytes_read;
  recent.clear();
  has_marks = has_ended = false;
  const auto feed = [](void* data, unsigned char* buffer, size_t room, size_t* size) {
    auto& state = *static_cast<State*>(data);
    const Result<size_t> count = state.read(buffer, room);
    if (!count) state.read_error = count.error();
    *size = count.value_or(0);
    return count ? 1 : 0;
  };
  yaml_parser_initialize(&parser);
  yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
  yaml_parser_set_input(&parser, feed, this);
}

YamlEvents::YamlEvents(TextStream& text, int first_line, bool ends_last_line)
    : state_(std::make_unique<State>()) {
  state_->text = &text;
  state_->ends_last_line = ends_last_line;
  state_->start(first_line);
}

YamlEvents::~YamlEvents() {
  yaml_event_delete(&state_->event);
  yaml_parser_delete(&state_->parser);
}

Result<> YamlEvents::advance() {
  while (true) {
    yaml_event_delete(&state_->event);
    if (yaml_parser_parse(&state_->parser, &state_->event) == 0) return fail(state_->error());
    if (state_->event.type == YAML_DOCUMENT_START_EVENT &&
        state_->event.data.document_start.tag_directives.start != nullptr) {
      state_->can_start_anew = false;
      if (auto checked = state_->check_tag_directives(); !checked) return checked;
    }
    if (const std::optional<YamlEvent> event = translate(state_->event)) {
      current_ = *event;
      if (state_->has_marks) current_.text = state_->unmarked = without_marks(event->text);
      current_.line = state_->first_line + static_cast<int>(state_->event.start_mark.line);
      return {};
    }
  }
}

size_t YamlEvents::bytes_read() const { return state_->bytes_read; }

bool YamlEvents::is_at_end() const { return state_->has_ended && current_.line > state_->last_line(); }

bool YamlEvents::ends_in_mid_line() const { return is_at_end() && !state_->recent.ends_with('\n'); }

void YamlEvents::start_object() {
  state_->object_start = state_->bytes_read;
  state_->object_line = current_.line;
}

bool YamlEvents::give_back(std::string_view start) {
  // The first of the recent lines may lack its start.
  if (!state_->can_start_anew || current_.line <= state_->recent_first_line) return false;
  const std::string_view rest = state_->recent_from(current_.line);
  if (!rest.starts_with(start)) return false;
  state_->text->unread(without_marks(rest));
  state_->bytes_read -= rest.size();
  return true;
}

std::optional<int> YamlEvents::give_back_item() {
  const int column = current_.column - 2;
  return column >= 0 && give_back(std::string(column, ' ') + "- ") ? std::optional(column) : std::nullopt;
}

bool YamlEvents::give_back_document() { return give_back("---\n"); }

void YamlEvents::resume_documents(int line, size_t bytes) {
  state_->bytes_read += bytes;
  yaml_parser_delete(&state_->parser);
  state_->start(line);
}

// A new parser is led into the list by way of a made-up item.
Result<> YamlEvents::resume_items(int column, int line, size_t bytes) {
  const std::string lead_in = "items:\n" + std::string(column, ' ') + "- {}\n";
  state_->text->unread(lead_in);
  resume_documents(line - count_lines(lead_in), bytes);
  Result<> next = advance();
  while (next && current_.type != YamlEvent::Type::Close) next = advance();
  return next;
}

}  // namespace berth::input
