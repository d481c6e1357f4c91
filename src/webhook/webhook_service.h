// The webhook as a process: HTTPS on one thread, the cache and the judging on the caller's.
#pragma once

#include "client/endpoint.h"
#include "server/listen_options.h"
#include "webhook/callers.h"
#include "webhook/judge.h"

namespace berth::webhook {

struct WebhookOptions {
  Endpoint api_server;
  ListenOptions listen;
  AdmissionSettings settings;
  WebhookRules rules;
  CallerFiles callers;
  // If given, the API server's release is followed. It gives the features and the profiles for one.
  std::function<std::pair<Features, std::vector<Profile>>(const ClusterRelease&)> follow;
};

// Serves /validate, /healthz and /readyz until SIGTERM or SIGINT.
Result<> serve_webhook(WebhookOptions options);

}  // namespace berth::webhook
