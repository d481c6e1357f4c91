#include "client/credential.h"

#include <algorithm>

#include "client/pem.h"

namespace berth::client {

Result<> Credential::check() const {
  if (!fits_header(authorization)) return fail("the token holds a control character");
  if (certificate.empty() != key.empty()) return fail("a client certificate and its key go together");
  if (!key.empty() && !is_key_pair(certificate, key)) {
    return fail("the client certificate and key are not PEM, or are not a pair");
  }
  return {};
}

bool fits_header(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char each) { return each < ' ' || each == '\x7f'; });
}

}  // namespace berth::client
