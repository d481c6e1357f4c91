// Undoes gzip. libarchive would too, but without checking the CRC, so a damaged file would pass for whole.
#pragma once

#include "input/bytes/bytes.h"

namespace berth::input {

// name stands for the file in errors.
ByteReader gunzipped(ByteReader packed, std::string name);

}  // namespace berth::input
