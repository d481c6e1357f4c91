// The rooms that this one may include, and whose names it uses. tests/layout holds it to this list.
#pragma once

#include "admission/room.h"
#include "analysis/room.h"
#include "api/room.h"
#include "base/room.h"
#include "cel/room.h"
#include "client/room.h"
#include "cluster/room.h"
#include "config/room.h"
#include "engine/room.h"
#include "input/room.h"
#include "live/room.h"
#include "load/room.h"
#include "plugins/room.h"
#include "records/room.h"
#include "report/room.h"
#include "server/room.h"
#include "simulation/room.h"
#include "verify/room.h"
#include "webhook/room.h"
#include "workloads/room.h"

namespace berth::cli {

using namespace admission;
using namespace analysis;
using namespace api;
using namespace base;
using namespace cel;
using namespace client;
using namespace cluster;
using namespace config;
using namespace engine;
using namespace input;
using namespace live;
using namespace load;
using namespace plugins;
using namespace records;
using namespace report;
using namespace server;
using namespace simulation;
using namespace verify;
using namespace webhook;
using namespace workloads;

}  // namespace berth::cli
