// One named cluster, user or context of a kubeconfig, and what it means.
#pragma once

#include "base/document.h"
#include "client/credentials.h"
#include "client/endpoint.h"
#include "client/url.h"

namespace berth::client {

struct KubeconfigEntry {
  // Null for an entry that is absent, whose fields are all empty.
  Value fields;
  std::string file;

  std::string text(std::string_view key) const { return std::string(fields[key].text()); }
  // A field that names a file, resolved against the kubeconfig's own folder.
  std::string path(std::string_view key) const;
  // Points at the field, or at the entry if that is missing.
  tl::unexpected<Error> reject(std::string_view key, std::string cause) const;
};

// server, if not empty, replaces the entry's.
Result<Endpoint> read_cluster_entry(const KubeconfigEntry& cluster, std::string_view server,
                                    const Environment& environment);

// Adds the user's credentials and impersonation to the cluster's endpoint.
Result<Endpoint> read_user_entry(const KubeconfigEntry& user, const KubeconfigEntry& cluster,
                                 Endpoint endpoint, bool interactive);

}  // namespace berth::client
