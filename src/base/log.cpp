#include "base/log.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "base/json_writer.h"
#include "base/text.h"

namespace berth::base {
namespace {

std::atomic<LogFormat> log_format = LogFormat::Text;
std::atomic<int> log_verbosity = 0;

std::string_view name_of(LogLevel level) {
  if (level == LogLevel::Error) return "error";
  return level == LogLevel::Warning ? "warning" : "info";
}

char letter_of(LogLevel level) {
  if (level == LogLevel::Error) return 'E';
  return level == LogLevel::Warning ? 'W' : 'I';
}

std::string in_quotes(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') escaped += '\\';
    escaped += byte;
  }
  return '"' + printable(escaped) + '"';
}

// klog's header, which log collectors parse: "I0102 03:04:05.000006    1234 berth:0] ".
std::string text_line(Time time, LogLevel level, std::string_view message, LogFields fields) {
  const std::string stamp = format_micro_time(time);
  std::string line = fmt::format("{}{}{} {} {:7} berth:0] {}", letter_of(level), stamp.substr(5, 2),
                                 stamp.substr(8, 2), stamp.substr(11, 15), getpid(), in_quotes(message));
  for (const LogField& field : fields) {
    line += fmt::format(" {}={}", printable(field.key), field.is_text ? in_quotes(field.value) : field.value);
  }
  return line;
}

std::string json_line(Time time, LogLevel level, std::string_view message, LogFields fields) {
  const int64_t microseconds = time.time_since_epoch().count();
  JsonWriter json;
  json.open_map().key("ts").raw(fmt::format("{}.{:03}", microseconds / 1000, microseconds % 1000));
  json.field("level", name_of(level)).field("msg", message);
  for (const LogField& field : fields) {
    json.key(field.key);
    field.is_text ? json.value(field.value) : json.raw(field.value);
  }
  return json.close_map().take();
}

void write_line(LogLevel level, std::string_view message, LogFields fields) {
  const Time now = std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
  const std::string line = format_log_line(log_format, now, level, message, fields);
  // One call, under the stream's own lock, so that threads' lines never mix.
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace

void configure_logs(LogFormat format, int verbosity) {
  log_format = format;
  log_verbosity = verbosity;
}

bool log_enabled(int verbosity) { return verbosity <= log_verbosity.load(std::memory_order_relaxed); }

void log_info(std::string_view message, LogFields fields) { write_line(LogLevel::Info, message, fields); }

void log_warning(std::string_view message, LogFields fields) {
  write_line(LogLevel::Warning, message, fields);
}

void log_error(std::string_view message, LogFields fields) { write_line(LogLevel::Error, message, fields); }

std::string format_log_line(LogFormat format, Time time, LogLevel level, std::string_view message,
                            LogFields fields) {
  const auto line = format == LogFormat::Json ? json_line : text_line;
  return line(time, level, message, fields) + '\n';
}

}  // namespace berth::base
