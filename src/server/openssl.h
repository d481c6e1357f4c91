// Ownership and PEM reading for OpenSSL's objects, for this room's own use.
#pragma once

#include "server/room.h"

#include <openssl/ssl.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace berth::server {

struct OpenSslFree {
  void operator()(BIO* bio) const { BIO_free(bio); }
  void operator()(EVP_PKEY* key) const { EVP_PKEY_free(key); }
  void operator()(SSL_CTX* context) const { SSL_CTX_free(context); }
  void operator()(X509* certificate) const { X509_free(certificate); }
  void operator()(X509_STORE* store) const { X509_STORE_free(store); }
  void operator()(X509_STORE_CTX* context) const { X509_STORE_CTX_free(context); }
  void operator()(STACK_OF(X509) * stack) const { sk_X509_pop_free(stack, X509_free); }
};

template <class T>
using Owned = std::unique_ptr<T, OpenSslFree>;

// Up to the first that cannot be read.
std::vector<Owned<X509>> read_certificates(std::string_view pem);
// Null if there is none, or if it needs a passphrase.
Owned<EVP_PKEY> read_private_key(std::string_view pem);

// The reason for this thread's last failure. Forgets all of them.
std::string take_openssl_error();

}  // namespace berth::server
