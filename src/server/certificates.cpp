#include "server/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include "server/openssl.h"

namespace berth::server {
namespace {

constexpr long kHour = 3600;
constexpr long kYear = kHour * 24 * 365;

bool add_extension(X509* certificate, int nid, const char* value) {
  X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, nullptr, nid, value);
  const bool added = extension != nullptr && X509_add_ext(certificate, extension, -1) == 1;
  X509_EXTENSION_free(extension);
  return added;
}

bool sign_as_localhost(X509* certificate, EVP_PKEY* key) {
  uint64_t serial = 0;
  X509_NAME* name = X509_get_subject_name(certificate);
  const auto* localhost = reinterpret_cast<const unsigned char*>("localhost");
  // Valid from an hour ago, for clients whose clocks are behind.
  return RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof(serial)) == 1 &&
         ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) == 1 &&
         X509_set_version(certificate, X509_VERSION_3) == 1 &&
         X509_gmtime_adj(X509_getm_notBefore(certificate), -kHour) != nullptr &&
         X509_gmtime_adj(X509_getm_notAfter(certificate), kYear) != nullptr &&
         X509_NAME_add_entry_by_NID(name, NID_commonName, MBSTRING_ASC, localhost, -1, -1, 0) == 1 &&
         X509_set_issuer_name(certificate, name) == 1 && X509_set_pubkey(certificate, key) == 1 &&
         add_extension(certificate, NID_subject_alt_name, "DNS:localhost,IP:127.0.0.1,IP:::1") &&
         add_extension(certificate, NID_ext_key_usage, "serverAuth") &&
         X509_sign(certificate, key, EVP_sha256()) > 0;
}

std::string text_of(const Owned<BIO>& memory) {
  char* text = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &text);
  return {text, static_cast<size_t>(size)};
}

std::vector<std::string> entries_of(const X509_NAME* name, int nid) {
  std::vector<std::string> entries;
  for (int at = X509_NAME_get_index_by_NID(name, nid, -1); at >= 0;
       at = X509_NAME_get_index_by_NID(name, nid, at)) {
    unsigned char* text = nullptr;
    const int size = ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(name, at)));
    if (size >= 0) entries.emplace_back(text, text + size);
    OPENSSL_free(text);
  }
  return entries;
}

Owned<STACK_OF(X509)> decode_chain(std::span<const std::string> certificates) {
  Owned<STACK_OF(X509)> chain(sk_X509_new_null());
  for (const std::string& der : certificates) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(der.data());
    X509* certificate = d2i_X509(nullptr, &bytes, static_cast<long>(der.size()));
    if (certificate == nullptr) return nullptr;
    sk_X509_push(chain.get(), certificate);
  }
  return chain;
}

}  // namespace

Result<KeyPair> make_self_signed() {
  const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  const Owned<X509> certificate(X509_new());
  const Owned<BIO> certificate_pem(BIO_new(BIO_s_mem()));
  const Owned<BIO> key_pem(BIO_new(BIO_s_mem()));
  if (!key || !sign_as_localhost(certificate.get(), key.get()) ||
      PEM_write_bio_X509(certificate_pem.get(), certificate.get()) != 1 ||
      PEM_write_bio_PrivateKey(key_pem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) != 1) {
    return fail("cannot make a self-signed certificate: " + take_openssl_error());
  }
  return KeyPair{text_of(certificate_pem), text_of(key_pem)};
}

Result<Subject> verify_client(std::span<const std::string> certificates, std::string_view authorities) {
  if (certificates.empty()) return fail("the client sent no certificate");
  const Owned<STACK_OF(X509)> chain = decode_chain(certificates);
  if (!chain) return fail("the client's certificate is malformed: " + take_openssl_error());
  X509* leaf = sk_X509_value(chain.get(), 0);

  const Owned<X509_STORE> trusted(X509_STORE_new());
  for (const Owned<X509>& authority : read_certificates(authorities)) {
    X509_STORE_add_cert(trusted.get(), authority.get());
  }
  // As in Go, an authority need not be a root.
  X509_STORE_set_flags(trusted.get(), X509_V_FLAG_PARTIAL_CHAIN);
  X509_STORE_set_purpose(trusted.get(), X509_PURPOSE_SSL_CLIENT);
  const Owned<X509_STORE_CTX> check(X509_STORE_CTX_new());
  if (X509_STORE_CTX_init(check.get(), trusted.get(), leaf, chain.get()) != 1 ||
      X509_verify_cert(check.get()) != 1) {
    ERR_clear_error();
    return fail(std::string("the client's certificate is not trusted: ") +
                X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get())));
  }

  const X509_NAME* name = X509_get_subject_name(leaf);
  const std::vector<std::string> common_names = entries_of(name, NID_commonName);
  return Subject{common_names.empty() ? "" : common_names.back(), entries_of(name, NID_organizationName)};
}

}  // namespace berth::server
