# The fuzz targets share the sanitize preset's rooms, so that nothing is compiled twice. Only the rooms that hold a
# parser report their coverage, and the three that do most of the work are optimised.
foreach(room base api cel input client admission load webhook)
  target_compile_options(berth_${room} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
foreach(room base api input)
  target_compile_options(berth_${room} PRIVATE -O1)
endforeach()

# berth_fuzzer(NAME ROOM...) makes the program NAME_fuzzer from NAME_fuzzer.cpp.
function(berth_fuzzer name)
  list(TRANSFORM ARGN PREPEND berth_)
  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE fuzz_support ${ARGN})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

add_library(fuzz_support STATIC EXCLUDE_FROM_ALL fuzz.cpp reading.cpp)
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_support PUBLIC berth_input)

berth_fuzzer(quantity api)
berth_fuzzer(selector api)
berth_fuzzer(cel cel)
berth_fuzzer(yaml input)
berth_fuzzer(json input)
berth_fuzzer(archive input)
berth_fuzzer(protobuf client cluster)
berth_fuzzer(template load)
berth_fuzzer(review webhook)
