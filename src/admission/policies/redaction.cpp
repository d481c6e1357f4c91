#include "admission/policies/redaction.h"

#include <cctype>

#include "admission/faults.h"
#include "base/base64.h"
#include "base/map.h"
#include "base/text.h"

namespace berth::admission {
namespace {

// Shorter values stand within other words by chance, so they are hidden only as whole words.
constexpr size_t kShortestAnywhere = 6;
constexpr size_t kShortestWord = 3;
constexpr std::string_view kHidden = "[hidden]";

void hide(std::string& message, std::string_view value) {
  const auto is_in_word = [&](size_t at) {
    return at < message.size() && std::isalnum(static_cast<unsigned char>(message[at])) != 0;
  };
  for (size_t at = message.find(value); at != std::string::npos; at = message.find(value, at + 1)) {
    if (value.size() < kShortestAnywhere && (is_in_word(at - 1) || is_in_word(at + value.size()))) continue;
    message.replace(at, value.size(), kHidden);
    at += kHidden.size() - 1;
  }
}

// A message may have a value in quotes, in the quotes of a quoted object, or a line at a time.
std::vector<std::string> spellings_of(const std::string& value) {
  std::vector<std::string> all = {value};
  for (int depth = 0; depth < 2; ++depth) {
    const std::string quoted = in_quotes(all.back());
    all.push_back(quoted.substr(1, quoted.size() - 2));
  }
  // Go's JSON escapes these too.
  for (const char separator : {'\n', '"', '<', '>', '&'}) {
    for (const std::string_view part : split(value, separator)) {
      if (part.size() >= kShortestAnywhere && part.size() < value.size()) all.emplace_back(part);
    }
  }
  return all;
}

struct RequestTexts {
  std::vector<std::string> secret;
  Set<std::string_view> plain;

  void add(Value value) {
    if (value.key() != "env" || !value.is_list()) {
      plain.insert(value.text());
      for (const Value child : value) add(child);
      return;
    }
    for (const Value variable : value) secret.emplace_back(variable["value"].text());
  }

  void add_secret(Value object) {
    add(object["metadata"]);
    for (const std::string_view field : {"data", "stringData"}) {
      for (const Value entry : object[field]) {
        secret.emplace_back(entry.text());
        secret.push_back(field == "data" ? decode_base64(entry.text()).value_or("")
                                         : encode_base64(entry.text()));
      }
    }
  }
};

}  // namespace

std::string without_secrets(std::string message, const AdmissionRequest& request) {
  RequestTexts texts;
  for (const Value object : {root_of(request.document), root_of(request.stored)}) {
    if (request.kind == "Secret") {
      texts.add_secret(object);
    } else {
      texts.add(object);
    }
  }
  std::vector<std::string> all;
  for (const std::string& value : texts.secret) {
    if (value.size() >= kShortestWord && value != "true" && value != "false" &&
        !texts.plain.contains(std::string_view(value)))
      std::ranges::move(spellings_of(value), std::back_inserter(all));
  }
  // The longest first, since one may be part of another.
  std::ranges::sort(all, std::greater(), &std::string::size);
  for (const std::string& value : all) hide(message, value);
  return message;
}

}  // namespace berth::admission
