// The authorities that are trusted where a kubeconfig names none.
#pragma once

#include "client/url.h"

namespace berth::client {

// PEM, by Go's rules: the certificates of the file SSL_CERT_FILE and those of every file in the folders of
// SSL_CERT_DIR. Each variable replaces only its own default. Empty if neither is set, which leaves the
// system's. Fails if they lead to no certificate.
Result<std::string> authorities_from_environment(const Environment& environment);

}  // namespace berth::client
