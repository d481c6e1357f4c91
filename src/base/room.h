// This room includes no other.
#pragma once

namespace berth::base {}
