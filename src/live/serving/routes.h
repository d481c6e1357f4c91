// What each path answers to a caller who has been let in, in kube-scheduler's words.
#pragma once

#include "live/serving/serving.h"
#include "server/message.h"

namespace berth::live {

inline constexpr std::string_view kPrometheusType = "text/plain; version=0.0.4; charset=utf-8";

HttpResponse route(const HttpRequest& request, const ServedContent& content, Metrics& metrics);

}  // namespace berth::live
