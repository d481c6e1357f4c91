// Keys and certificates as kubeconfigs carry them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace berth {

std::string encode_base64(std::string_view bytes);
// Line breaks are ignored.
std::optional<std::string> decode_base64(std::string_view text);

bool has_certificate(const std::string& pem);
// Whether the key is that of the first certificate.
bool is_key_pair(const std::string& certificate, const std::string& key);

}  // namespace berth
