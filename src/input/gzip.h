// Undoes gzip, up to the limit on its growth.
#pragma once

#include <string>

#include "input/text_stream.h"

namespace berth {

// What is not gzip is passed on as it is. name stands for the file in errors.
ByteReader gunzipped(ByteReader packed, std::string name);

}  // namespace berth
