#include "client/pem.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <memory>
#include <set>

namespace berth::client {
namespace {

// Reads with one of OpenSSL's PEM_read_bio functions. A key with a passphrase fails, and never prompts.
template <class T, class Reader>
std::unique_ptr<T, void (*)(T*)> read_pem(const std::string& pem, Reader reader, void (*release)(T*)) {
  const std::unique_ptr<BIO, int (*)(BIO*)> input(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                                  BIO_free);
  T* found = reader(input.get(), nullptr, [](char*, int, int, void*) { return -1; }, nullptr);
  ERR_clear_error();
  return {found, release};
}

}  // namespace

bool has_certificate(const std::string& pem) {
  return read_pem(pem, PEM_read_bio_X509, X509_free) != nullptr;
}

// libcurl refuses a whole bundle for one bad block, so each is judged alone.
std::string certificates_in(std::span<const std::string> texts) {
  constexpr std::string_view kBegin = "-----BEGIN CERTIFICATE-----";
  constexpr std::string_view kEnd = "-----END CERTIFICATE-----";
  std::set<std::string_view> seen;
  std::string bundle;
  for (std::string_view rest : texts) {
    for (size_t end = rest.find(kEnd); end != std::string_view::npos; end = rest.find(kEnd)) {
      const std::string_view piece = rest.substr(0, end + kEnd.size());
      rest.remove_prefix(piece.size());
      const std::string_view block = piece.substr(std::min(piece.rfind(kBegin), piece.size()));
      if (seen.insert(block).second && has_certificate(std::string(block))) (bundle += block) += '\n';
    }
  }
  return bundle;
}

bool is_key_pair(const std::string& certificate, const std::string& key) {
  const auto leaf = read_pem(certificate, PEM_read_bio_X509, X509_free);
  const auto secret = read_pem(key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  const bool match = leaf && secret && X509_check_private_key(leaf.get(), secret.get()) == 1;
  ERR_clear_error();
  return match;
}

}  // namespace berth::client
