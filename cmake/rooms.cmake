# Most of a small file's compile time goes to the standard headers, so the sources of each room, and its tests, are
# compiled as one: about five times quicker. Two files of a room therefore cannot give the same name to different
# private things. Turn this off to get a compile command for each file, as editors like.
option(BERTH_UNITY "Compile the sources of each room as one" ON)

# Replaces the list of sources, named from the include path's FOLDER, with one generated source of that NAME.
# CMake's own unity files hold absolute paths, which would keep checkouts from sharing ccache's results.
function(berth_unite sources_variable folder name)
  set(lines ${${sources_variable}})
  if(NOT BERTH_UNITY)
    list(TRANSFORM lines PREPEND ${PROJECT_SOURCE_DIR}/${folder}/ OUTPUT_VARIABLE ${sources_variable})
    return(PROPAGATE ${sources_variable})
  endif()
  list(TRANSFORM lines REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN lines "" content)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/unity/${name}.cxx CONTENT "${content}")
  set(${sources_variable} ${PROJECT_BINARY_DIR}/unity/${name}.cxx PARENT_SCOPE)
endfunction()

# berth_room(NAME [LIBRARIES ...] [ALONE ...] [HOT]) makes the library berth_NAME from src/NAME, on the rooms of its room.h.
# ALONE names the sources that hold a heavy library, so that other edits do not compile it again.
# A HOT room holds loops over all nodes, which g++ vectorises only at -O3, and only if comparisons cannot trap.
function(berth_room name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "LIBRARIES;ALONE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/${name}/*.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${name}/room.h)
  file(STRINGS src/${name}/room.h rooms REGEX "^using namespace")
  string(REGEX MATCHALL "namespace [a-z]+" rooms "${rooms}")
  list(TRANSFORM rooms REPLACE "namespace " berth_)
  list(TRANSFORM arg_ALONE PREPEND ${name}/)
  list(REMOVE_ITEM sources ${name}/main.cpp ${arg_ALONE})
  list(TRANSFORM arg_ALONE PREPEND src/)
  berth_unite(sources src ${name})
  add_library(berth_${name} STATIC ${sources} ${arg_ALONE})
  target_include_directories(berth_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(berth_${name} PUBLIC ${rooms} ${arg_LIBRARIES})
  if(arg_HOT)
    target_compile_options(berth_${name} PRIVATE "$<$<CONFIG:Release>:-O3;-fno-trapping-math>")
    # A room is one file, in which g++ would stop inlining long before it reaches the smallest helpers.
    target_compile_options(berth_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=120>)
  endif()
endfunction()
