// Keys and certificates as kubeconfigs carry them.
#pragma once

#include <string>

namespace berth {

bool has_certificate(const std::string& pem);
// Whether the key is that of the first certificate.
bool is_key_pair(const std::string& certificate, const std::string& key);

}  // namespace berth
