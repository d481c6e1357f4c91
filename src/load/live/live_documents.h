#pragma once

#include "client/endpoint.h"
#include "load/stored_documents.h"

namespace berth::load {

// Asks the API server for each wanted object, and for the definitions of custom kinds. It needs only the
// right to list. Without that right, an object of a kind that berth does not decode stays unknown. Secrets
// are never read.
Result<> fetch_stored_documents(const Endpoint& endpoint, StoredDocuments& documents,
                                ClusterSnapshot& snapshot);

}  // namespace berth::load
