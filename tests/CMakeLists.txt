find_package(GTest REQUIRED)
include(GoogleTest)

# Tests are not optimised: they compile in a third of the time, and the code under test still is.
add_compile_options(-O0)

# berth_test_library(NAME FOLDER ROOM...) makes the library berth_NAME from tests/FOLDER.
function(berth_test_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  berth_unite(sources tests ${name})
  list(TRANSFORM ARGN PREPEND berth_)
  add_library(berth_${name} STATIC ${sources})
  target_include_directories(berth_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(berth_${name} PUBLIC ${ARGN} GTest::gmock)
endfunction()

# berth_tests(FOLDER [ROOM...]) makes the program FOLDER_test from tests/FOLDER, on the room of that name and the others.
function(berth_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX ^live/sim/)
  berth_unite(sources tests ${folder}_test)
  list(TRANSFORM ARGN PREPEND berth_)
  add_executable(${folder}_test ${sources})
  target_include_directories(${folder}_test PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${folder}_test PRIVATE $<TARGET_NAME_IF_EXISTS:berth_${folder}> ${ARGN} GTest::gmock_main)
  # The sources are found through the working directory, so no path is compiled in.
  gtest_discover_tests(${folder}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} TEST_PREFIX ${folder}.
                       DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

berth_test_library(support support config)
berth_test_library(offline offline load support)
berth_test_library(sim live/sim live support)

berth_tests(base)
berth_tests(api input)
berth_tests(cel input)
berth_tests(input)
berth_tests(client)
berth_tests(server)
berth_tests(cluster support)
berth_tests(engine support)
berth_tests(plugins support)
berth_tests(config support)
berth_tests(admission load)
berth_tests(workloads load)
berth_tests(simulation offline)
berth_tests(analysis offline)
berth_tests(live sim)
berth_tests(webhook support)
berth_tests(verify)
berth_tests(report offline)
berth_tests(large_pods sim webhook offline analysis)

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
  target_include_directories(kernels PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(kernels PRIVATE berth_plugins benchmark::benchmark)
  set_target_properties(kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

# For scripts/fuzz.
if(BERTH_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_subdirectory(fuzz)
endif()
