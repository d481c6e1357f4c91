# berth_embed(TARGET HEADER FUNCTION FILE...) defines `std::string_view FUNCTION()`, which HEADER declares in its room, to
# return the files' text, one after another. The files are named from the project's root.
function(berth_embed target header function)
  string(REGEX REPLACE "/.*" "" room ${header})
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${PROJECT_SOURCE_DIR}/${file} content)
    string(APPEND text "\n${content}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/embedded/${function}.cxx)
  file(CONFIGURE OUTPUT ${source} @ONLY
       CONTENT "#include \"@header@\"\nstd::string_view berth::@room@::@function@() { return R\"embedded(@text@)embedded\"; }\n")
  target_sources(${target} PRIVATE ${source})
endfunction()
