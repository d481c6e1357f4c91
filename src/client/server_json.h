// Parses JSON that the API server sent.
#pragma once

#include "base/document.h"
#include "base/error.h"
#include "client/room.h"

namespace berth::client {

// Some fields hold any JSON that a tenant likes, and the server passes on more than our parser takes: deep
// nesting, huge numbers, broken Unicode. berth reads none of those, so they are blanked rather than allowed
// to cost us a whole list. The tree is valid until this thread's next call.
Result<Value> parse_server_json(std::string_view text);

}  // namespace berth::client
