# Compiler and linker settings that every target shares.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# A fused multiply-add rounds differently from Go's two steps, and scores must be kube-scheduler's integers.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
# Another compiler may warn of other things, and that must not stop a user's build.
option(BERTH_WERROR "Make warnings errors, as scripts/test does" OFF)
if(BERTH_WERROR)
  add_compile_options(-Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 reports these inside std::string and std::optional when it optimises correct code.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  # g++ counts a scoped enumerator as shadowing a type. clang checks for real shadowing.
  add_compile_options(-Wno-shadow)
  # It takes a source that a unity file includes for a header.
  add_compile_options(-Wno-subobject-linkage)
else()
  # clang reports libstdc++ 12's own std::stable_sort. g++ still reports our uses of deprecated names.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mpopcnt)
  # g++ would clear a struct with `rep stos`, which takes longer to start than memset takes to finish.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-mstringop-strategy=libcall>)
endif()

set(BERTH_SANITIZE "" CACHE STRING "The value of -fsanitize, if any")
if(BERTH_SANITIZE)
  add_compile_options(-fsanitize=${BERTH_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${BERTH_SANITIZE})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let checkouts in different folders share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
