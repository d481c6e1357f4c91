// Levelled logs on standard error, a line each, in kube-scheduler's two formats. Safe on any thread.
// Any text is safe in a message or a field: it can neither start a line nor command a terminal.
//
//   log_info("Bound pod", {{"pod", name}, {"attempts", 2}});
//   if (log_enabled(3)) log_info(...);
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/symbol.h"
#include "base/time.h"

namespace berth::base {

enum class LogFormat : uint8_t { Text, Json };
enum class LogLevel : uint8_t { Info, Warning, Error };

// The values of --logging-format and -v. Until it is called they are Text and 0.
void configure_logs(LogFormat format, int verbosity);
// Whether -v is at least verbosity.
bool log_enabled(int verbosity);

struct LogField {
  LogField(std::string_view name, std::string_view text) : key(name), value(text) {}
  LogField(std::string_view name, const Symbol& text) : LogField(name, text.view()) {}
  LogField(std::string_view name, Duration duration) : key(name), value(format_duration(duration)) {}
  template <std::integral Number>
  LogField(std::string_view name, Number number) : key(name), is_text(false) {
    if constexpr (std::same_as<Number, bool>) {
      value = number ? "true" : "false";
    } else {
      value = std::to_string(number);
    }
  }

  std::string_view key;
  std::string value;
  bool is_text = true;
};

using LogFields = std::initializer_list<LogField>;

void log_info(std::string_view message, LogFields fields = {});
void log_warning(std::string_view message, LogFields fields = {});
void log_error(std::string_view message, LogFields fields = {});

// The line that those write, with its newline.
std::string format_log_line(LogFormat format, Time time, LogLevel level, std::string_view message,
                            LogFields fields);

}  // namespace berth::base
