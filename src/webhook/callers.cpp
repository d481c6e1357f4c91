#include "webhook/callers.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <array>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "client/credentials.h"
#include "server/certificates.h"
#include "server/openssl.h"

namespace berth::webhook {
namespace {

Result<std::string> read_tokens(const std::string& path) {
  Result<std::string> text = read_small_file(path);
  if (text && trim(*text).empty()) return fail("holds no token", {path});
  return text;
}

Result<std::string> read_authorities(const std::string& path) {
  Result<std::string> text = read_small_file(path);
  if (text && read_certificates(*text).empty()) return fail("holds no PEM certificate", {path});
  return text;
}

// Empty if the file could not be used, with one warning for each new cause.
std::string content_or_warning(const Result<std::string>& content, std::string& last_complaint) {
  const std::string complaint = content ? "" : content.error().text();
  if (std::exchange(last_complaint, complaint) != complaint && !content)
    log_warning("Admitting no caller by this file", {{"err", complaint}});
  return content.value_or("");
}

std::array<unsigned char, SHA256_DIGEST_LENGTH> token_digest(std::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

// Digests are compared, and all of them, so that the time taken tells nothing of how near a guess is.
bool is_among(std::string_view token, std::string_view lines) {
  const auto given = token_digest(token);
  bool found = false;
  for (const std::string_view line : split(lines, '\n'))
    found |= CRYPTO_memcmp(given.data(), token_digest(trim(line)).data(), given.size()) == 0;
  return found && !token.empty();
}

}  // namespace

Result<Callers> Callers::open(CallerFiles files) {
  if (!files.tokens.empty()) {
    if (const auto read = read_tokens(files.tokens); !read) return fail(read.error());
  }
  if (!files.client_ca.empty()) {
    if (const auto read = read_authorities(files.client_ca); !read) return fail(read.error());
  }
  return Callers(std::move(files));
}

bool Callers::admit(std::string_view token, std::span<const std::string> certificates) {
  if (files_.empty()) return true;
  if (!files_.tokens.empty() &&
      is_among(token, content_or_warning(read_tokens(files_.tokens), tokens_complaint_)))
    return true;
  if (files_.client_ca.empty() || certificates.empty()) return false;
  const std::string authorities =
      content_or_warning(read_authorities(files_.client_ca), client_ca_complaint_);
  return verify_client(certificates, authorities).has_value();
}

}  // namespace berth::webhook
