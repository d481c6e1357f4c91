find_package(GTest REQUIRED)
include(GoogleTest)

# Tests are not optimised: they compile in a third of the time, and the code under test still is.
add_compile_options(-O0)

# berth_tests(ROOM [ROOMS ...]) makes the program ROOM_test from tests/ROOM.
function(berth_tests room)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ROOMS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${room}/*.cpp)
  list(FILTER sources EXCLUDE REGEX /live/sim/)
  if(NOT sources)
    return()
  endif()
  list(TRANSFORM arg_ROOMS PREPEND berth_)
  add_executable(${room}_test ${sources})
  target_include_directories(${room}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${room}_test PRIVATE $<TARGET_NAME_IF_EXISTS:berth_${room}> ${arg_ROOMS} GTest::gmock_main)
  # The sources are found through the working directory, so no path is compiled in.
  gtest_discover_tests(${room}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} TEST_PREFIX ${room}.
                       DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
if(support)
  add_library(berth_support STATIC ${support})
  target_include_directories(berth_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(berth_support PUBLIC berth_config berth_report GTest::gmock)
else()
  add_library(berth_support INTERFACE)
endif()

file(GLOB sim CONFIGURE_DEPENDS live/sim/*.cpp)
add_library(berth_sim STATIC ${sim})
target_link_libraries(berth_sim PUBLIC berth_live berth_support)

berth_tests(base)
berth_tests(api ROOMS input)
berth_tests(input)
berth_tests(client)
berth_tests(cluster ROOMS support)
berth_tests(admission)
berth_tests(engine ROOMS support)
berth_tests(plugins ROOMS support)
berth_tests(config ROOMS support)
berth_tests(analysis ROOMS support)
berth_tests(verify)
berth_tests(report ROOMS support)
berth_tests(server ROOMS client)
berth_tests(webhook ROOMS support)
berth_tests(live ROOMS sim)
berth_tests(large_pods ROOMS sim webhook)

# Two rooms that give one name to different things would link without complaint, and then misbehave.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/*.h)
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT all_headers.cxx CONTENT "${includes}")
add_library(all_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cxx)
target_link_libraries(all_headers PRIVATE berth_cli)

# The offline commands are tested through the program itself.
file(GLOB command_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/test_*.py)
list(TRANSFORM command_tests REPLACE "\\.py$" "")
if(BERTH_SANITIZE)
  # Such a build is never packaged.
  list(REMOVE_ITEM command_tests test_install)
endif()
foreach(name ${command_tests})
  add_test(NAME cli.${name} COMMAND python3 -B -m unittest ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT BERTH=$<TARGET_FILE:berth>)
endforeach()

# For scripts/bench.
find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(kernels benchmarks/kernels.cpp)
  target_compile_options(kernels PRIVATE $<$<CONFIG:Release>:-O2>)
  target_link_libraries(kernels PRIVATE berth_plugins benchmark::benchmark)
  set_target_properties(kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

# For scripts/fuzz.
if(BERTH_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_subdirectory(fuzz)
endif()
