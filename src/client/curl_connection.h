// A Connection on libcurl: many calls share one HTTP/2 connection, which is replaced when it goes silent.
#pragma once

#include "client/system_loop.h"

namespace berth::client {

std::unique_ptr<Connection> make_curl_connection(SystemLoop& loop, const Endpoint& endpoint);

}  // namespace berth::client
