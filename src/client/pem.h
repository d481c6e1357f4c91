// Keys and certificates as kubeconfigs carry them.
#pragma once

#include "client/room.h"

#include <span>
#include <string>

namespace berth::client {

bool has_certificate(const std::string& pem);
// Whether the key is that of the first certificate.
bool is_key_pair(const std::string& certificate, const std::string& key);
// Their certificates as one PEM text, each once. Whatever else they hold is passed over, damaged blocks too.
std::string certificates_in(std::span<const std::string> texts);

}  // namespace berth::client
