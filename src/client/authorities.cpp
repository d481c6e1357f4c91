#include "client/authorities.h"

#include <filesystem>

#include "base/text.h"
#include "client/credentials.h"
#include "client/pem.h"

namespace berth::client {
namespace {

// Where Linux distributions keep theirs. Of the bundles, only the first that can be read counts.
constexpr std::string_view kSystemBundles =
    "/etc/ssl/certs/ca-certificates.crt:/etc/pki/tls/certs/ca-bundle.crt:/etc/ssl/ca-bundle.pem:"
    "/etc/pki/tls/cacert.pem:/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem:/etc/ssl/cert.pem";
constexpr std::string_view kSystemFolders = "/etc/ssl/certs:/etc/pki/tls/certs";

std::string read_bundle(const std::string& named) {
  if (!named.empty()) return read_small_file(named).value_or("");
  for (const std::string_view path : split(kSystemBundles, ':')) {
    if (auto text = read_small_file(std::string(path))) return std::move(*text);
  }
  return {};
}

}  // namespace

Result<std::string> authorities_from_environment(const Environment& environment) {
  const std::string file = environment("SSL_CERT_FILE");
  const std::string folders = environment("SSL_CERT_DIR");
  if (file.empty() && folders.empty()) return std::string();
  std::vector<std::string> texts{read_bundle(file)};
  for (const std::string_view folder :
       split(folders.empty() ? kSystemFolders : std::string_view(folders), ':')) {
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(folder, ignored), end; entry != end;
         entry.increment(ignored)) {
      if (entry->is_regular_file(ignored)) texts.push_back(read_small_file(entry->path()).value_or(""));
    }
  }
  std::string authorities = certificates_in(texts);
  if (authorities.empty()) return fail("SSL_CERT_FILE and SSL_CERT_DIR lead to no PEM certificate");
  return authorities;
}

}  // namespace berth::client
