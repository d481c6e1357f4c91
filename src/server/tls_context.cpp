#include "server/tls_context.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "client/credentials.h"

namespace berth::server {
namespace {

constexpr const char* kDefaultCiphers = "ECDHE+AESGCM:ECDHE+CHACHA20";

Result<int> least_version(std::string_view name) {
  constexpr std::array<std::string_view, 4> kUpTo12 = {"", "VersionTLS10", "VersionTLS11", "VersionTLS12"};
  if (std::ranges::count(kUpTo12, name) != 0) return TLS1_2_VERSION;
  if (name == "VersionTLS13") return TLS1_3_VERSION;
  return fail(fmt::format("unknown TLS version \"{}\"; use VersionTLS12 or VersionTLS13", printable(name)));
}

Result<> set_ciphers(SSL_CTX* context, const std::vector<std::string>& suites) {
  std::vector<std::string> names;
  for (const std::string& suite : suites) {
    // Go also knows the ChaCha suites without their suffix.
    const std::string standard = suite.ends_with("_POLY1305") ? suite + "_SHA256" : suite;
    const std::string name = OPENSSL_cipher_name(standard.c_str());
    if (name == "(NONE)") {
      log_warning("Ignoring a cipher suite that OpenSSL does not have", {{"suite", suite}});
    } else if (!name.starts_with("TLS_")) {
      names.push_back(name);
    }
  }
  if (suites.empty()) names = {kDefaultCiphers};
  // With no suite for TLS 1.2, only 1.3 is left.
  const bool set = names.empty() ? SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) == 1
                                 : SSL_CTX_set_cipher_list(context, join(names, ":").c_str()) == 1;
  if (!set) return fail("cannot use the cipher suites: " + take_openssl_error());
  return {};
}

Result<> set_key_pair(SSL_CTX* context, const KeyPair& pair, const TlsOptions& options) {
  const std::vector<Owned<X509>> chain = read_certificates(pair.certificate);
  if (chain.empty()) return fail("holds no PEM certificate", {options.cert_file});
  const Owned<EVP_PKEY> key = read_private_key(pair.key);
  if (!key) return fail("holds no PEM private key, or one with a passphrase", {options.key_file});
  bool set = SSL_CTX_use_cert_and_key(context, chain.front().get(), key.get(), nullptr, 1) == 1;
  for (const Owned<X509>& issuer : std::span(chain).subspan(1)) {
    set = set && SSL_CTX_add1_chain_cert(context, issuer.get()) == 1;
  }
  if (set) return {};
  return fail(fmt::format("cannot be used with the key {}: {}", options.key_file, take_openssl_error()),
              {options.cert_file});
}

Result<Owned<SSL_CTX>> make_context(const KeyPair& pair, const TlsOptions& options) {
  const Result<int> version = least_version(options.min_version);
  if (!version) return fail(version.error());
  Owned<SSL_CTX> context(SSL_CTX_new(TLS_server_method()));
  if (!context) return fail("cannot set up TLS: " + take_openssl_error());
  SSL_CTX_set_min_proto_version(context.get(), *version);
  // A resumed session would lack the client's chain, and outlive a replaced certificate.
  SSL_CTX_set_options(context.get(),
                      SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION | SSL_OP_CIPHER_SERVER_PREFERENCE);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context.get(), 0);
  if (options.ask_for_client_certificate) {
    // The handshake proves that the client holds the key. Whether to trust it is the handler's question.
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_cert_verify_callback(context.get(), [](X509_STORE_CTX*, void*) { return 1; }, nullptr);
  }
  if (auto set = set_ciphers(context.get(), options.cipher_suites); !set) return fail(set.error());
  if (auto set = set_key_pair(context.get(), pair, options); !set) return fail(set.error());
  return context;
}

Result<KeyPair> read_key_pair(const TlsOptions& options) {
  const Result<std::string> certificate = read_small_file(options.cert_file);
  if (!certificate) return fail(certificate.error());
  return read_small_file(options.key_file).map([&](const std::string& key) {
    return KeyPair{*certificate, key};
  });
}

std::string der_of(X509* certificate) {
  unsigned char* bytes = nullptr;
  const int size = i2d_X509(certificate, &bytes);
  std::string der(bytes, bytes + std::max(size, 0));
  OPENSSL_free(bytes);
  return der;
}

}  // namespace

Result<TlsContext> TlsContext::open(const TlsOptions& options) {
  if (options.cert_file.empty() != options.key_file.empty()) {
    return fail("a certificate file and a private key file must be given together");
  }
  TlsContext tls(options);
  if (const Result<> loaded = tls.load(); !loaded) return fail(loaded.error());
  return tls;
}

Result<> TlsContext::load() {
  const Result<KeyPair> pair = options_.cert_file.empty() ? make_self_signed() : read_key_pair(options_);
  if (!pair) return fail(pair.error());
  if (context_ && *pair == loaded_) return {};
  Result<Owned<SSL_CTX>> context = make_context(*pair, options_);
  if (!context) return fail(context.error());
  if (context_) log_info("Loaded a new serving certificate", {{"file", options_.cert_file}});
  context_ = std::move(*context);
  loaded_ = *pair;
  return {};
}

Owned<SSL_CTX> TlsContext::current() {
  // Reading two small files costs far less than the handshake that follows.
  const Result<> loaded = options_.cert_file.empty() ? Result<>() : load();
  const std::string complaint = loaded ? "" : loaded.error().text();
  if (std::exchange(last_complaint_, complaint) != complaint && !loaded) {
    log_warning("Keeping the old serving certificate", {{"err", complaint}});
  }
  SSL_CTX_up_ref(context_.get());
  return Owned<SSL_CTX>(context_.get());
}

std::vector<std::string> peer_certificates(const SSL* connection) {
  X509* leaf = SSL_get0_peer_certificate(connection);
  if (leaf == nullptr) return {};
  std::vector<std::string> certificates = {der_of(leaf)};
  const STACK_OF(X509)* issuers = SSL_get_peer_cert_chain(connection);
  for (int i = 0; i < sk_X509_num(issuers); ++i) certificates.push_back(der_of(sk_X509_value(issuers, i)));
  return certificates;
}

}  // namespace berth::server
