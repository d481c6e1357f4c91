#include "admission/policies/redaction.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/base64.h"
#include "base/map.h"

namespace berth::admission {
namespace {

// Shorter ones, such as "true" or "8080", stand in messages by chance.
constexpr size_t kShortestSecret = 6;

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
  // The longest first, since one may be part of another.
  std::ranges::sort(texts.secret, std::greater(), &std::string::size);
  for (const std::string& value : texts.secret) {
    if (value.size() >= kShortestSecret && !texts.plain.contains(std::string_view(value)))
      boost::replace_all(message, value, "[hidden]");
  }
  return message;
}

}  // namespace berth::admission
